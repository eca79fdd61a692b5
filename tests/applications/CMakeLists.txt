if(TARGET lobatto-solve)
  lobatto_add_output_tests(lobatto-solve)
endif()
