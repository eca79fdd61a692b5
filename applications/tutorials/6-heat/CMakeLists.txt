cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
if(NOT DEAL_II_WITH_P4EST)
  message(FATAL_ERROR "This tutorial's distributed mesh needs a deal.II with p4est.")
endif()
deal_ii_initialize_cached_variables()
project(heat CXX)
find_package(lobatto REQUIRED)

add_executable(heat heat.cc)
deal_ii_setup_target(heat)
target_link_libraries(heat lobatto::lobatto)
