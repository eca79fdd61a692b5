# A GPU that runs the kernels' text on the host, for machines that have none.

# Beside the Boost headers that deal.II uses, if it is there.
set(boost_headers ${DEAL_II_INCLUDE_DIRS})
if(TARGET dealii::interface_boost)
  get_target_property(boost_headers dealii::interface_boost INTERFACE_INCLUDE_DIRECTORIES)
endif()
list(TRANSFORM boost_headers APPEND /.. OUTPUT_VARIABLE boost_prefixes)
find_library(LOBATTO_BOOST_CONTEXT NAMES libboost_context.a boost_context NAMES_PER_DIR
             HINTS ${boost_prefixes} PATH_SUFFIXES lib lib64 REQUIRED)

lobatto_quote_file(running_thread "${CMAKE_CURRENT_SOURCE_DIR}/running_thread.h")
lobatto_quote_file(cuda_words "${CMAKE_CURRENT_SOURCE_DIR}/cuda_words.cuh")
set(emulation_sources "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/emulation_sources.cc")
lobatto_write_if_changed("${emulation_sources}" "#include \"host_compiler.h\"
const std::vector<lobatto::internal::SourceFile> &lobatto::testing::emulation_sources()
{
  static const std::vector<internal::SourceFile> files = {
    {\"running_thread.h\", ${running_thread}}, {\"cuda_words.cuh\", ${cuda_words}}};
  return files;
}\n")

set(sources block_scheduler.cc device_under_test.cc emulated_gpu.cc host_compiler.cc "${emulation_sources}")
add_library(lobatto_emulation STATIC ${sources})
lobatto_compile_together(lobatto_emulation emulation ${sources})
set_target_properties(lobatto_emulation PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(lobatto_emulation PUBLIC .)
target_compile_options(lobatto_emulation PRIVATE -O2)
target_compile_definitions(lobatto_emulation PRIVATE LOBATTO_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
                           $<$<BOOL:${LOBATTO_HAS_CUDA}>:LOBATTO_HAS_CUDA>)
target_link_libraries(lobatto_emulation
                      PRIVATE lobatto_internals ${LOBATTO_BOOST_CONTEXT} ${CMAKE_DL_LIBS}
                      INTERFACE lobatto)
