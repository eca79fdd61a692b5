cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(trilinos CXX)
find_package(lobatto REQUIRED)

add_executable(trilinos trilinos.cc)
deal_ii_setup_target(trilinos)
target_link_libraries(trilinos lobatto::lobatto)
