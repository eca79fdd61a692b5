# Peers, to be timed in the same run.
if(LOBATTO_HAS_CUDA)
  find_package(CUDAToolkit QUIET)
endif()
if(TARGET CUDA::cusparse AND EXISTS "${CUDAToolkit_INCLUDE_DIRS}/cusparse.h")
  set(cusparse CUDA::cusparse CUDA::cudart)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
lobatto_add_program(lobatto-bench SOURCES ${sources} OPTIONS -O1 LIBRARIES ${LOBATTO_OWN_LAPACK} ${cusparse})
if(cusparse)
  target_compile_definitions(lobatto-bench-objects PRIVATE LOBATTO_BENCH_WITH_CUSPARSE)
endif()
