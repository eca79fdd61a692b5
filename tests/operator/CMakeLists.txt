lobatto_add_test_driver(operator_products products.cc random_case.cc LIBRARIES lobatto_test_support)
lobatto_add_output_tests(operator_products FOLDER products
                         EMULATED kernels_cartesian kernels_general kernels_quadratures)

foreach(driver convergence errors linear_algebra)
  lobatto_add_test_driver(operator_${driver} ${driver}.cc LIBRARIES lobatto_test_support)
endforeach()
lobatto_add_physics(operator_errors HEADER broken_physics.h NAME Broken)
lobatto_add_output_tests(operator_convergence FOLDER convergence)
lobatto_add_output_tests(operator_errors FOLDER errors)
lobatto_add_output_tests(operator_linear_algebra FOLDER linear_algebra)
