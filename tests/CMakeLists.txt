# doc/testing.md has the conventions.

include(runner/add-tests.cmake)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

# All drivers are one program and one translation unit. The optimised support comes first, so that
# the linker takes its copies of deal.II's inline functions.
get_property(drivers GLOBAL PROPERTY LOBATTO_DRIVER_SOURCES)
lobatto_add_test_driver(lobatto-tests ${drivers} LIBRARIES lobatto_emulation)
target_include_directories(lobatto-tests-objects PRIVATE "${PROJECT_SOURCE_DIR}/applications/tutorials")
get_target_property(objects lobatto-tests SOURCES)
set_target_properties(lobatto-tests PROPERTIES SOURCES "$<TARGET_OBJECTS:lobatto_test_support>;${objects}")

lobatto_write_test_list()
