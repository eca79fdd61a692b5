# How kernels are built: once for each instruction set of the CPU, and as text for the GPU.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(lobatto_default_sets "avx2;avx512")
endif()
set(LOBATTO_INSTRUCTION_SETS "${lobatto_default_sets}"
    CACHE STRING "CPU instruction sets to build besides the portable one: avx2, avx512")

# Adds `source` to `target` once for each instruction set.
function(lobatto_add_simd_source target source)
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME_WE)
  foreach(isa portable ${LOBATTO_INSTRUCTION_SETS})
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/${name}.${isa}.cc")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#define LOBATTO_ISA ${isa}\n#include \"${source}\"\n")
    set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS "-O3;-fno-unroll-loops;-fno-unroll-all-loops;-ffp-contract=fast;-fno-math-errno;-Wno-psabi;${flags_${isa}}")
    target_sources(${target} PRIVATE "${wrapper}")
  endforeach()
endfunction()

# Sets `result` to the text of `file` as a C++ string literal, and configures again when it changes.
function(lobatto_quote_file result file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  set(${result} "R\"lobatto_text(${text})lobatto_text\"" PARENT_SCOPE)
endfunction()

# Writes `text` unless the file has it already, which keeps what was built from it.
function(lobatto_write_if_changed file text)
  file(WRITE "${file}.new" "${text}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${file}.new" "${file}")
endfunction()
