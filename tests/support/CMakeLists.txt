# What the drivers of the operator and multigrid suites share: cases, references and verdicts.

add_library(lobatto_test_support STATIC
            discretization.cc driver.cc meshes.cc problem.cc report.cc settings.cc)
lobatto_setup_program(lobatto_test_support)
target_include_directories(lobatto_test_support PUBLIC ..)
target_link_libraries(lobatto_test_support lobatto_emulation)
lobatto_add_physics(lobatto_test_support HEADER physics.h NAME Advection Coupled Nonlinear)

# The drivers have no hot loops, and compile much faster without optimisation.
target_compile_options(lobatto_test_support PRIVATE -O1 INTERFACE -O0)
