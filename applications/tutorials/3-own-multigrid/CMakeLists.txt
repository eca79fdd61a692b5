cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(own_multigrid CXX)
find_package(lobatto REQUIRED)

add_executable(own_multigrid own_multigrid.cc)
deal_ii_setup_target(own_multigrid)
target_link_libraries(own_multigrid lobatto::lobatto)
