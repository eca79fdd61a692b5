foreach(driver chebyshev cycles transfers)
  lobatto_add_test_driver(multigrid_${driver} ${driver}.cc LIBRARIES lobatto_test_support)
endforeach()
target_link_libraries(multigrid_transfers lobatto_internals)

lobatto_add_output_tests(multigrid_chebyshev FOLDER chebyshev)
lobatto_add_output_tests(multigrid_cycles FOLDER cycles EMULATED kernels)
lobatto_add_output_tests(multigrid_transfers FOLDER transfers)
