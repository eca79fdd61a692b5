cmake_minimum_required(VERSION 3.18)

find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
deal_ii_initialize_cached_variables()
project(vortex CXX)
find_package(lobatto REQUIRED)

add_executable(vortex vortex.cc)
deal_ii_setup_target(vortex)
target_link_libraries(vortex lobatto::lobatto)
lobatto_add_physics(vortex HEADER euler.h NAME EulerCells EulerFaces DIMENSIONS 2)
lobatto_add_entry_function(vortex HEADER stage.h NAME Stage)
