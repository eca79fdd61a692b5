# What the drivers of lobatto-tests share: cases, references, verdicts, and `main`.

set(sources discretization.cc driver.cc meshes.cc problem.cc report.cc settings.cc)
# The references have hot loops.
lobatto_add_objects(lobatto_test_support SOURCES ${sources} OPTIONS -O1 INCLUDES ..)
lobatto_add_physics(lobatto_test_support HEADER physics.h
                    NAME Advection Coupled Nonlinear OwnHelmholtz FalseHelmholtz OwnElasticity)
lobatto_add_physics(lobatto_test_support HEADER broken_physics.h NAME Broken)
lobatto_add_physics(lobatto_test_support HEADER nonlinear_physics.h
                    NAME Catalogue TensorCatalogue Radiation InflowWithSkin GivenFlux)
lobatto_add_physics(lobatto_test_support HEADER nonlinear_physics.h
                    NAME FullTangent Plasticity FollowerPressure DIMENSIONS 2 3)
lobatto_add_physics(lobatto_test_support HEADER nonlinear_physics.h NAME InPlane DIMENSIONS 2)
lobatto_add_physics(lobatto_test_support HEADER coupled_physics.h NAME Carousel StabilisedStokes DIMENSIONS 2 3)
lobatto_add_physics(lobatto_test_support HEADER coupled_physics.h NAME SecretStokes DIMENSIONS 2)
lobatto_add_physics(lobatto_test_support HEADER face_physics.h NAME Tangle Limiter)
lobatto_add_entry_function(lobatto_test_support HEADER nonlinear_physics.h NAME ClampAndSwap)

# The tutorials' steps are tested on the emulated GPU too.
set(tutorials "${PROJECT_SOURCE_DIR}/applications/tutorials")
lobatto_add_physics(lobatto_test_support HEADER "${tutorials}/4-newton/stiffening.h" NAME Stiffening)
lobatto_add_entry_function(lobatto_test_support HEADER "${tutorials}/7-wave/leapfrog.h" NAME Leapfrog)
lobatto_add_physics(lobatto_test_support HEADER "${tutorials}/8-finite-strain/neo_hooke.h"
                    NAME NeoHooke DIMENSIONS 2 3)
lobatto_add_physics(lobatto_test_support HEADER "${tutorials}/8-finite-strain/bending_force.h"
                    NAME BendingForce DIMENSIONS 2)
lobatto_add_physics(lobatto_test_support HEADER "${tutorials}/10-navier-stokes/navier_stokes.h"
                    NAME NavierStokes DIMENSIONS 2 3)
