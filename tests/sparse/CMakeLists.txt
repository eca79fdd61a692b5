foreach(case copies equilibration solvers)
  lobatto_add_drivers(${case}.cc)
  lobatto_add_output_tests(lobatto-tests:sparse_${case} MATCHING ${case} SHARED EMULATED ${case})
endforeach()
