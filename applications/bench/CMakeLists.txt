# Peers, to be timed in the same run.
if(LOBATTO_HAS_CUDA)
  find_package(CUDAToolkit QUIET)
endif()
if(TARGET CUDA::cusparse AND EXISTS "${CUDAToolkit_INCLUDE_DIRS}/cusparse.h")
  set(cusparse CUDA::cusparse CUDA::cudart)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
lobatto_add_program(lobatto-bench SOURCES ${sources} OPTIONS -O1 LIBRARIES ${LOBATTO_OWN_LAPACK} ${cusparse})
set(tutorials "${PROJECT_SOURCE_DIR}/applications/tutorials")
target_include_directories(lobatto-bench-objects PRIVATE "${tutorials}")
lobatto_add_entry_function(lobatto-bench-objects HEADER "${tutorials}/7-wave/leapfrog.h" NAME Leapfrog)
lobatto_add_physics(lobatto-bench-objects HEADER "${tutorials}/8-finite-strain/neo_hooke.h" NAME NeoHooke
                    DIMENSIONS 2 3)
lobatto_add_physics(lobatto-bench-objects HEADER "${tutorials}/12-euler/euler.h"
                    NAME EulerCells EulerFaces EulerOutflow DIMENSIONS 2 3)
lobatto_add_entry_function(lobatto-bench-objects HEADER "${tutorials}/12-euler/stage.h" NAME Stage)
if(cusparse)
  target_compile_definitions(lobatto-bench-objects PRIVATE LOBATTO_BENCH_WITH_CUSPARSE)
endif()
