cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(penalty CXX)
find_package(lobatto REQUIRED)

add_executable(penalty penalty.cc)
deal_ii_setup_target(penalty)
target_link_libraries(penalty lobatto::lobatto)
