lobatto_add_drivers(face_calls.cc face_products.cc face_solves.cc)

lobatto_add_output_tests(lobatto-tests:face_calls FOLDER calls SHARED)
lobatto_add_output_tests(lobatto-tests:face_products FOLDER products SHARED EMULATED kernels
                         EACH_INSTRUCTION_SET kernels)
lobatto_add_output_tests(lobatto-tests:face_solves FOLDER solves SHARED EMULATED kernels)
