# The tutorials, built here against this tree. tests/package builds one as its own project.

set(tutorials "${PROJECT_SOURCE_DIR}/applications/tutorials")
file(GLOB sources CONFIGURE_DEPENDS "${tutorials}/*/*.cc")
foreach(source ${sources})
  get_filename_component(name "${source}" NAME_WE)
  lobatto_add_test_driver(tutorial-${name} "${source}")
  lobatto_add_output_tests(tutorial-${name} MATCHING ${name})
endforeach()
lobatto_add_output_tests(tutorial-vortex MATCHING vortex_degrees)
lobatto_add_physics(tutorial-newton-objects HEADER "${tutorials}/4-newton/stiffening.h" NAME Stiffening)
lobatto_add_entry_function(tutorial-wave-objects HEADER "${tutorials}/7-wave/leapfrog.h" NAME Leapfrog)
lobatto_add_physics(tutorial-finite_strain-objects HEADER "${tutorials}/8-finite-strain/neo_hooke.h"
                    NAME NeoHooke DIMENSIONS 2)
lobatto_add_physics(tutorial-finite_strain-objects HEADER "${tutorials}/8-finite-strain/bending_force.h"
                    NAME BendingForce DIMENSIONS 2)
lobatto_add_physics(tutorial-cavity-objects HEADER "${tutorials}/10-navier-stokes/navier_stokes.h"
                    NAME NavierStokes DIMENSIONS 2)
lobatto_add_physics(tutorial-vortex-objects HEADER "${tutorials}/12-euler/euler.h"
                    NAME EulerCells EulerFaces DIMENSIONS 2)
lobatto_add_entry_function(tutorial-vortex-objects HEADER "${tutorials}/12-euler/stage.h" NAME Stage)
