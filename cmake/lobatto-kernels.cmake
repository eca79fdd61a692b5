# How kernels are built: once for each instruction set of the CPU, and as text for the GPU.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(lobatto_default_sets "avx2;avx512")
endif()
set(LOBATTO_INSTRUCTION_SETS "${lobatto_default_sets}"
    CACHE STRING "CPU instruction sets to build besides the portable one: avx2, avx512")

# Adds `source` to `target` once for each instruction set. Further arguments are include folders.
function(lobatto_add_simd_source target source)
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME_WE)
  foreach(isa portable ${LOBATTO_INSTRUCTION_SETS})
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/${name}.${isa}.cc")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#define LOBATTO_ISA ${isa}\n#include \"${source}\"\n")
    set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target} PROPERTIES
      INCLUDE_DIRECTORIES "${ARGN}"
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

# lobatto_add_physics(<target> HEADER <file> NAME <struct template>...)
#
# Makes the named point functions of a header usable in `Physics::custom`: compiles them for the
# CPU, and embeds the header for the GPU.
function(lobatto_add_physics target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "NAME")
  if(NOT arg_HEADER OR NOT arg_NAME OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: lobatto_add_physics(<target> HEADER <file> NAME <struct template>...)")
  endif()
  get_filename_component(header "${arg_HEADER}" ABSOLUTE)
  if(NOT EXISTS "${header}")
    message(FATAL_ERROR "lobatto_add_physics: the header ${header} does not exist.")
  endif()
  get_property(kernel_root GLOBAL PROPERTY LOBATTO_KERNEL_ROOT)
  lobatto_quote_file(text "${header}")
  get_filename_component(header_name "${header}" NAME)

  set(loops "#include \"backend/cpu/point_loop.h\"\n#include \"${header}\"\n")
  set(registry "")
  foreach(isa ${LOBATTO_INSTRUCTION_SETS})
    string(TOUPPER ${isa} isa)
    string(APPEND registry "#undef LOBATTO_WITH_${isa}\n#define LOBATTO_WITH_${isa}\n")
  endforeach()
  string(APPEND registry "#include \"backend/cpu/instruction_set.h\"
#include \"backend/point_function.h\"
#include \"${header}\"
static const char *const header_text = ${text};\n")
  foreach(name ${arg_NAME})
    string(MAKE_C_IDENTIFIER "compile_${name}" compile)
    string(APPEND loops "namespace lobatto::internal::LOBATTO_ISA
{
CompiledPointFunction ${compile}() { return compile_point_function<::${name}>(); }
}\n")
    string(APPEND registry "namespace lobatto::internal
{
LOBATTO_FOR_EACH_ISA(CompiledPointFunction ${compile}();)
template <>
const PointFunction &point_function<::${name}>()
{
  static const PointFunction function{\"::${name}\", \"${header_name}\", header_text,
                                      LOBATTO_DISPATCH(${compile}())};
  return function;
}
}\n")
  endforeach()

  list(GET arg_NAME 0 first_name)
  string(MAKE_C_IDENTIFIER "${target}_${first_name}" stem)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/${stem}")
  lobatto_write_if_changed("${stem}_loops.simd.cc" "${loops}")
  lobatto_write_if_changed("${stem}.cc" "${registry}")
  lobatto_add_simd_source(${target} "${stem}_loops.simd.cc" "${kernel_root}")
  target_sources(${target} PRIVATE "${stem}.cc")
  set_source_files_properties("${stem}.cc" TARGET_DIRECTORY ${target} PROPERTIES
    INCLUDE_DIRECTORIES "${kernel_root}" COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
