cmake_minimum_required(VERSION 3.18)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug or Release")
endif()

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(lobatto VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Matrix-free operators and multigrid for deal.II on GPUs and CPUs")

include(cmake/deal-ii.cmake)

# A project that fetches Lobatto gets the library alone.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level)
  option(BUILD_TESTING "Build the tests and the tutorials" ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
option(LOBATTO_BUILD_APPLICATIONS "Build lobatto-solve and lobatto-bench" ${is_top_level})
option(LOBATTO_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(LOBATTO_UNITY_BUILD "Compile many files as one, which is much faster for a whole build" ON)
option(LOBATTO_WITH_CUDA "Build the CUDA back end if the CUDA Toolkit is found" ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set_property(GLOBAL PROPERTY LOBATTO_KERNEL_ROOT "${PROJECT_SOURCE_DIR}/source")

include(cmake/lobatto-kernels.cmake)
include(cmake/lobatto-programs.cmake)

add_subdirectory(source)

if(LOBATTO_BUILD_APPLICATIONS)
  lobatto_require_features("lobatto-solve and lobatto-bench need" "p4est;muParser"
                           "build Lobatto with -DLOBATTO_BUILD_APPLICATIONS=OFF")
  file(GLOB applications CONFIGURE_DEPENDS applications/*/CMakeLists.txt)
  foreach(application ${applications})
    get_filename_component(folder "${application}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()
endif()

include(cmake/install.cmake)

if(is_top_level)
  include(cmake/debian-package.cmake)
  include(cmake/reference.cmake)
  if(BUILD_TESTING)
    lobatto_require_features("Lobatto's tests need" p4est "build Lobatto with -DBUILD_TESTING=OFF")
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
