cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(newton CXX)
find_package(lobatto REQUIRED)

add_executable(newton newton.cc)
deal_ii_setup_target(newton)
target_link_libraries(newton lobatto::lobatto)
lobatto_add_physics(newton HEADER stiffening.h NAME Stiffening)
