# The parts of lobatto-solve that need no deal.II, in one GoogleTest program that starts at once.

if(NOT TARGET lobatto-solve)
  return()
endif()
find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(mesh-files-test ${sources})
lobatto_compile_together(mesh-files-test tests ${sources})
target_compile_options(mesh-files-test PRIVATE -O0)
target_link_libraries(mesh-files-test lobatto-solve-input GTest::GTest GTest::Main)
lobatto_add_program_test(mesh-files-test)
