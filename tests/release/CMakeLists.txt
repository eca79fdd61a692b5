# Each subfolder holds a release as its users wrote against it, and is never edited.

lobatto_add_test_driver(release_0_1 0.1/program.cc)
include(0.1/physics.cmake)
lobatto_add_output_tests(release_0_1 MATCHING program_0_1)

lobatto_add_output_tests(release_0_1 MATCHING unedited)
if(TARGET lobatto-solve)
  lobatto_add_output_tests(lobatto-solve MATCHING solve_*)
endif()
if(TARGET lobatto-bench)
  lobatto_add_output_tests(lobatto-bench MATCHING bench_*)
endif()
