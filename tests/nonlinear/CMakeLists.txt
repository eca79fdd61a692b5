lobatto_add_drivers(point_functions.cc)

lobatto_add_output_tests(lobatto-tests:point_functions FOLDER point_functions SHARED EMULATED kernels
                         EACH_INSTRUCTION_SET kernels)
