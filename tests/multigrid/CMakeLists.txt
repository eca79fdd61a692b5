lobatto_add_drivers(chebyshev.cc cycles.cc hard_inputs.cc hard_problems.cc level_spaces.cc
                    scarce_memory.cc transfers.cc)

foreach(driver chebyshev hard_inputs level_spaces scarce_memory)
  lobatto_add_output_tests(lobatto-tests:${driver} FOLDER ${driver} SHARED)
endforeach()
foreach(driver cycles hard_problems transfers)
  lobatto_add_output_tests(lobatto-tests:${driver} FOLDER ${driver} SHARED
                           EMULATED kernels EACH_INSTRUCTION_SET kernels)
endforeach()
