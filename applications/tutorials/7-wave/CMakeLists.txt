cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(wave CXX)
find_package(lobatto REQUIRED)

add_executable(wave wave.cc)
deal_ii_setup_target(wave)
target_link_libraries(wave lobatto::lobatto)
lobatto_add_entry_function(wave HEADER leapfrog.h NAME Leapfrog)
