# The library. What includes no deal.II header is optimised in every build type.

if(LOBATTO_WITH_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

file(GLOB backend_sources CONFIGURE_DEPENDS base/*.cc backend/*.cc backend/cpu/*.cc backend/cuda/*.cc)
file(GLOB simd_sources CONFIGURE_DEPENDS backend/cpu/*.simd.cc)
list(FILTER backend_sources EXCLUDE REGEX "\\.simd\\.cc$")
if(LOBATTO_WITH_CUDA AND TARGET CUDA::nvrtc)
  message(STATUS "Lobatto: building the CPU and CUDA back ends (CUDA ${CUDAToolkit_VERSION})")
  list(FILTER backend_sources EXCLUDE REGEX "/without_cuda\\.cc$")
  set(cuda_libraries CUDA::nvrtc ${CMAKE_DL_LIBS})
  set(LOBATTO_HAS_CUDA ON PARENT_SCOPE)
  set(LOBATTO_CUDA_VERSION ${CUDAToolkit_VERSION} PARENT_SCOPE)
else()
  message(STATUS "Lobatto: no CUDA Toolkit (12 or later) is used; building the CPU back end alone")
  list(FILTER backend_sources EXCLUDE REGEX "/(compile_queue|compiler|cuda_backend|driver|survey)\\.cc$")
endif()

file(GLOB kernel_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     backend/portable/*.h backend/elementwise/*.h backend/elementwise/on_demand/*.h
     backend/cuda/kernels/*.cuh)
set(kernel_table "")
foreach(file ${kernel_files})
  lobatto_quote_file(text "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  string(APPEND kernel_table "{\"${file}\", ${text}},\n")
endforeach()
lobatto_quote_file(text "${PROJECT_SOURCE_DIR}/include/lobatto/point_tensors.h")
string(APPEND kernel_table "{\"lobatto/point_tensors.h\", ${text}},\n")
set(embedded_sources "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/embedded_sources.cc")
lobatto_write_if_changed("${embedded_sources}" "#include \"backend/cuda/gpu.h\"
const std::vector<lobatto::internal::SourceFile> &lobatto::internal::embedded_sources()
{
  static const std::vector<SourceFile> files = {\n${kernel_table}};
  return files;
}\n")

# What every file of the library, and every test of its internals, is compiled with.
add_library(lobatto_internals INTERFACE)
target_include_directories(lobatto_internals INTERFACE . ../include)
target_compile_features(lobatto_internals INTERFACE cxx_std_17)
target_compile_options(lobatto_internals INTERFACE -Wall -Wextra -Wno-unknown-pragmas
                       $<$<BOOL:${LOBATTO_WARNINGS_AS_ERRORS}>:-Werror>)
target_include_directories(lobatto_internals SYSTEM INTERFACE ${LOBATTO_DEAL_II_INCLUDES})
target_compile_definitions(lobatto_internals INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
foreach(isa ${LOBATTO_INSTRUCTION_SETS})
  string(TOUPPER ${isa} isa)
  target_compile_definitions(lobatto_internals INTERFACE LOBATTO_WITH_${isa})
endforeach()

# The files that face deal.II.
file(GLOB api_sources CONFIGURE_DEPENDS deal_ii/*.cc trilinos/*.cc api/*.cc)
lobatto_add_objects(lobatto_api SOURCES ${api_sources})
set_target_properties(lobatto_api PROPERTIES POSITION_INDEPENDENT_CODE ON)

# All below them works on plain arrays.
file(GLOB algebra_sources CONFIGURE_DEPENDS physics/*.cc algebra/*.cc sparse/*.cc solvers/*.cc)
file(GLOB space_sources CONFIGURE_DEPENDS mesh/*.cc space/*.cc operators/*.cc)
file(GLOB multigrid_sources CONFIGURE_DEPENDS smoothers/*.cc multigrid/*.cc coupled/*.cc)
add_library(lobatto_core OBJECT
            ${multigrid_sources} ${space_sources} ${backend_sources} ${algebra_sources}
            "${embedded_sources}")
lobatto_compile_together(lobatto_core multigrid ${multigrid_sources})
lobatto_compile_together(lobatto_core spaces ${space_sources})
lobatto_compile_together(lobatto_core algebra ${backend_sources} ${algebra_sources} "${embedded_sources}")
set_target_properties(lobatto_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(lobatto_core PRIVATE -O3 -fno-semantic-interposition)
target_link_libraries(lobatto_core PRIVATE lobatto_internals ${cuda_libraries})
foreach(source ${simd_sources})
  lobatto_add_simd_source(lobatto_core "${source}")
endforeach()
set_property(GLOBAL PROPERTY LOBATTO_KERNEL_ROOT "${CMAKE_CURRENT_SOURCE_DIR}")
set(built_in_physics Laplace TensorLaplace Mass Helmholtz TensorHelmholtz Elasticity
    Stokes MixedElasticity ConvectionDiffusion Source Flux)
list(TRANSFORM built_in_physics PREPEND lobatto::physics::)
lobatto_add_physics(lobatto_core HEADER physics/built_in.h NAME ${built_in_physics})
lobatto_add_physics(lobatto_core HEADER physics/face_terms.h DIMENSIONS 1 2
                    NAME lobatto::physics::InteriorPenalty lobatto::physics::PenaltyAndUpwind)

add_library(lobatto SHARED $<TARGET_OBJECTS:lobatto_api> $<TARGET_OBJECTS:lobatto_core>)
add_library(lobatto::lobatto ALIAS lobatto)
deal_ii_setup_target(lobatto)
target_compile_features(lobatto PUBLIC cxx_std_17)
target_include_directories(lobatto PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
# deal.II's macro uses the plain signature, which would hand these on to users.
set_property(TARGET lobatto APPEND PROPERTY LINK_LIBRARIES
             lobatto_internals rt ${LOBATTO_OWN_LAPACK} ${cuda_libraries})
