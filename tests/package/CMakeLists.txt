# These need CMake and the build tree, so tests/run-detached does not list them.

function(lobatto_add_package_test name)
  add_test(NAME package/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../runner/run-case"
           "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" - 1 native package/${name}.output)
  set_tests_properties(package/${name} PROPERTIES LABELS package TIMEOUT 1200 SKIP_RETURN_CODE 77
    ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};BUILD_TYPE=${CMAKE_BUILD_TYPE};DEAL_II_DIR=${deal.II_DIR};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endfunction()

if(TARGET lobatto-solve)
  lobatto_add_package_test(installed)
  lobatto_add_package_test(debian)
endif()
lobatto_add_package_test(configuration)
lobatto_add_package_test(limits)
