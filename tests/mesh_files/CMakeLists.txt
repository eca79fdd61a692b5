# The parts of lobatto-solve that need no deal.II, in one GoogleTest program that starts at once.

if(NOT TARGET lobatto-solve)
  return()
endif()
find_package(GTest REQUIRED)

set(program "${PROJECT_SOURCE_DIR}/applications/solve")
set(parts abaqus_elements abaqus_frames abaqus_model abaqus_part abaqus_reader abaqus_syntax
          cell_nodes face_table files generator_arguments gmsh_reader mesh_builder mesh_checks
          mesh_contents rigid_motions sections survey vtk_file)
list(TRANSFORM parts REPLACE ".+" "${program}/\\0.cc")
file(GLOB tests CONFIGURE_DEPENDS *.cc)

add_executable(mesh-files-test ${parts} ${tests})
set_target_properties(mesh-files-test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(mesh-files-test PRIVATE cxx_std_17)
target_compile_options(mesh-files-test PRIVATE -O0 -Wall -Wextra
                       $<$<BOOL:${LOBATTO_WARNINGS_AS_ERRORS}>:-Werror>)
target_include_directories(mesh-files-test PRIVATE "${program}")
target_link_libraries(mesh-files-test GTest::GTest GTest::Main)
lobatto_add_program_test(mesh-files-test)
