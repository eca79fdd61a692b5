if(TARGET lobatto-bench)
  lobatto_add_output_tests(lobatto-bench)
endif()
