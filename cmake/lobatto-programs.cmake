# How the project's own applications and tests are compiled.

# `target` uses deal.II and Lobatto. deal.II's macro makes later calls of `target_link_libraries`
# on it take the plain signature.
function(lobatto_setup_program target)
  deal_ii_setup_target(${target})
  target_link_libraries(${target} lobatto::lobatto)
  # Debug information and unrolling cost much time to compile, and the hot loops are elsewhere.
  target_compile_options(${target} PRIVATE
    $<$<CONFIG:Release>:-g0> -fno-unroll-loops -fno-unroll-all-loops
    $<$<BOOL:${LOBATTO_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
