cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(stokes CXX)
find_package(lobatto REQUIRED)

add_executable(stokes stokes.cc)
deal_ii_setup_target(stokes)
target_link_libraries(stokes lobatto::lobatto)
