file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(lobatto-bench ${sources})
lobatto_setup_program(lobatto-bench)

# Peers, to be timed in the same run.
find_package(LAPACK REQUIRED)
target_link_libraries(lobatto-bench LAPACK::LAPACK)
if(LOBATTO_HAS_CUDA)
  find_package(CUDAToolkit QUIET)
endif()
if(TARGET CUDA::cusparse AND EXISTS "${CUDAToolkit_INCLUDE_DIRS}/cusparse.h")
  target_link_libraries(lobatto-bench CUDA::cusparse CUDA::cudart)
  set_source_files_properties(cusparse_product.cc PROPERTIES
                              COMPILE_DEFINITIONS LOBATTO_BENCH_WITH_CUSPARSE)
endif()
