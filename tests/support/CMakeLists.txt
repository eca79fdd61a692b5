# What the drivers of lobatto-tests share: cases, references, verdicts, and `main`.

set(sources discretization.cc driver.cc meshes.cc problem.cc report.cc settings.cc)
# The references have hot loops.
lobatto_add_objects(lobatto_test_support SOURCES ${sources} OPTIONS -O1 INCLUDES ..)
lobatto_add_physics(lobatto_test_support HEADER physics.h
                    NAME Advection Coupled Nonlinear OwnHelmholtz FalseHelmholtz OwnElasticity)
lobatto_add_physics(lobatto_test_support HEADER broken_physics.h NAME Broken)
