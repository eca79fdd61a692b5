lobatto_add_drivers(convergence.cc crews.cc errors.cc linear_algebra.cc products.cc random_case.cc sharing.cc)

lobatto_add_output_tests(lobatto-tests:products FOLDER products SHARED
                         EMULATED kernels_bricks kernels_cartesian kernels_general
                                  kernels_quadratures kernels_random
                         EACH_INSTRUCTION_SET instruction_sets)
foreach(driver convergence errors linear_algebra sharing)
  lobatto_add_output_tests(lobatto-tests:${driver} FOLDER ${driver} SHARED)
endforeach()
lobatto_add_output_tests(lobatto-tests:crews FOLDER crews SHARED EMULATED calls)
