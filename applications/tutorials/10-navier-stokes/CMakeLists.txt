cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(cavity CXX)
find_package(lobatto REQUIRED)

add_executable(cavity cavity.cc)
deal_ii_setup_target(cavity)
target_link_libraries(cavity lobatto::lobatto)
lobatto_add_physics(cavity HEADER navier_stokes.h NAME NavierStokes DIMENSIONS 2)
