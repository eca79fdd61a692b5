# Each file is a GoogleTest program that needs no mesh.

find_package(GTest REQUIRED)
find_package(LAPACK REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
foreach(source ${sources})
  get_filename_component(name "${source}" NAME_WE)
  string(REPLACE "_" "-" target "${name}-test")
  lobatto_add_test_driver(${target} "${source}"
                          LIBRARIES lobatto_emulation GTest::GTest GTest::Main LAPACK::LAPACK)
  lobatto_add_program_test(${target})
endforeach()
foreach(target basis-test kernel-cache-test)
  target_link_libraries(${target} lobatto_internals)
endforeach()
