cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(finite_strain CXX)
find_package(lobatto REQUIRED)

add_executable(finite_strain finite_strain.cc)
deal_ii_setup_target(finite_strain)
target_link_libraries(finite_strain lobatto::lobatto)
lobatto_add_physics(finite_strain HEADER neo_hooke.h NAME NeoHooke DIMENSIONS 2)
lobatto_add_physics(finite_strain HEADER bending_force.h NAME BendingForce DIMENSIONS 2)
