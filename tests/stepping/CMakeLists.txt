lobatto_add_drivers(fields.cc inactive_cells.cc integrators.cc traffic.cc)

lobatto_add_output_tests(lobatto-tests:fields FOLDER fields SHARED EMULATED kernels
                         EACH_INSTRUCTION_SET kernels)
lobatto_add_output_tests(lobatto-tests:inactive_cells FOLDER inactive_cells SHARED EMULATED kernels)
lobatto_add_output_tests(lobatto-tests:integrators MATCHING integrators SHARED)
lobatto_add_output_tests(lobatto-tests:traffic MATCHING traffic)
