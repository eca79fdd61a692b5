foreach(case copies equilibration solvers)
  lobatto_add_test_driver(sparse-${case}-test ${case}.cc LIBRARIES lobatto_emulation)
  lobatto_add_output_tests(sparse-${case}-test MATCHING ${case} EMULATED ${case})
endforeach()
