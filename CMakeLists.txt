cmake_minimum_required(VERSION 3.18)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug or Release")
endif()

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(lobatto VERSION 0.1.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests" ON)
option(LOBATTO_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(LOBATTO_WITH_CUDA "Build the CUDA back end if the CUDA Toolkit is found" ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/lobatto-kernels.cmake)
include(cmake/lobatto-programs.cmake)

add_subdirectory(source)

file(GLOB applications CONFIGURE_DEPENDS applications/*/CMakeLists.txt)
foreach(application ${applications})
  get_filename_component(folder "${application}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
