lobatto_add_drivers(mixed_calls.cc mixed_products.cc mixed_solves.cc)

lobatto_add_output_tests(lobatto-tests:mixed_calls FOLDER calls SHARED)
lobatto_add_output_tests(lobatto-tests:mixed_products FOLDER products SHARED EMULATED kernels
                         EACH_INSTRUCTION_SET kernels)
lobatto_add_output_tests(lobatto-tests:mixed_solves FOLDER solves SHARED EMULATED kernels)
