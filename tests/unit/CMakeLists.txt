# One GoogleTest program, for what needs no mesh.

find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
lobatto_add_test_driver(unit-tests ${sources}
                        LIBRARIES lobatto_emulation GTest::GTest GTest::Main ${LOBATTO_OWN_LAPACK})
lobatto_add_program_test(unit-tests)
lobatto_add_program_test(unit-tests:--gtest_filter=Bisection.*/cpu NAME bisection
                         DEVICES ${LOBATTO_NARROWER_SETS})
