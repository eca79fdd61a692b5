# How kernels are built: once for each instruction set of the CPU, and as text for the GPU.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(lobatto_default_sets "avx2;avx512")
endif()
set(LOBATTO_INSTRUCTION_SETS "${lobatto_default_sets}"
    CACHE STRING "CPU instruction sets to build besides the portable one: avx2, avx512")

# Adds `source` to `target` once for each instruction set. It takes INCLUDES and OPTIONS.
function(lobatto_add_simd_source target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "INCLUDES;OPTIONS")
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 turns a branch around vector arithmetic into a mask that holds for the first lane alone.
    list(APPEND flags_avx512 -fno-tree-loop-if-convert)
  endif()
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME_WE)
  foreach(isa portable ${LOBATTO_INSTRUCTION_SETS})
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/${name}.${isa}.cc")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#define LOBATTO_ISA ${isa}\n#include \"${source}\"\n")
    set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target} PROPERTIES
      INCLUDE_DIRECTORIES "${arg_INCLUDES}"
      COMPILE_OPTIONS "-O3;-fno-unroll-loops;-fno-unroll-all-loops;-ffp-contract=fast;-fno-math-errno;-Wno-psabi;${flags_${isa}};${arg_OPTIONS}")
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

# Compiles struct templates of a user's header for the CPU, and embeds the header for the GPU. `kind`
# is point or entry. In `compile` and `describe`, C++ text, @name@ stands for a template, and
# @arguments@ for its name, its header and its compiled loops.
function(lobatto_add_functions caller target header names kind compiled_type compile describe)
  get_filename_component(header "${header}" ABSOLUTE)
  if(NOT EXISTS "${header}")
    message(FATAL_ERROR "${caller}: the header ${header} does not exist.")
  endif()
  get_property(kernel_root GLOBAL PROPERTY LOBATTO_KERNEL_ROOT)
  lobatto_quote_file(text "${header}")
  get_filename_component(header_name "${header}" NAME)

  set(loops "#include \"backend/cpu/${kind}_loop.h\"\n#include \"${header}\"\n")
  set(registry "")
  foreach(isa ${LOBATTO_INSTRUCTION_SETS})
    string(TOUPPER ${isa} isa)
    string(APPEND registry "#undef LOBATTO_WITH_${isa}\n#define LOBATTO_WITH_${isa}\n")
  endforeach()
  string(APPEND registry "#include \"backend/cpu/instruction_set.h\"
#include \"backend/${kind}_function.h\"
#include \"${header}\"
static const char *const header_text = ${text};\n")
  foreach(name ${names})
    string(MAKE_C_IDENTIFIER "compile_${name}" compiler)
    set(arguments "\"::${name}\", \"${header_name}\", header_text, LOBATTO_DISPATCH(${compiler}())")
    string(CONFIGURE "${compile}" compile_text @ONLY)
    string(CONFIGURE "${describe}" describe_text @ONLY)
    string(APPEND loops "namespace lobatto::internal::LOBATTO_ISA
{
${compiled_type} ${compiler}() { return ${compile_text}; }
}\n")
    string(APPEND registry "namespace lobatto::internal
{
LOBATTO_FOR_EACH_ISA(${compiled_type} ${compiler}();)
template <>
${describe_text}
}\n")
  endforeach()

  list(GET names 0 first_name)
  string(MAKE_C_IDENTIFIER "${target}_${first_name}" stem)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/lobatto-generated/${stem}")
  lobatto_write_if_changed("${stem}_loops.simd.cc" "${loops}")
  lobatto_write_if_changed("${stem}.cc" "${registry}")
  # With its default limits GCC leaves tensors of dual numbers in memory, at ten times the cost.
  # GCC 12's modref pass drops a function's stores if all copy one member of the point to another.
  lobatto_add_simd_source(${target} "${stem}_loops.simd.cc" INCLUDES "${kernel_root}" OPTIONS
    $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=8192>
    $<$<CXX_COMPILER_ID:GNU>:--param=max-completely-peeled-insns=4000>
    $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,11>>:-fno-ipa-modref>)
  target_sources(${target} PRIVATE "${stem}.cc")
  set_source_files_properties("${stem}.cc" TARGET_DIRECTORY ${target} PROPERTIES
    INCLUDE_DIRECTORIES "${kernel_root}" COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# lobatto_add_physics(<target> HEADER <file> NAME <struct template>... [DIMENSIONS <1|2|3>...])
#
# Makes the named point functions of a header usable in `Physics`, in all dimensions or in those given.
function(lobatto_add_physics target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "NAME;DIMENSIONS")
  if(NOT DEFINED arg_DIMENSIONS)
    set(arg_DIMENSIONS 1 2 3)
  endif()
  list(JOIN arg_DIMENSIONS ", " dimensions)
  if(NOT arg_HEADER OR NOT arg_NAME OR arg_UNPARSED_ARGUMENTS OR NOT dimensions MATCHES "^[123](, [123])*$")
    message(FATAL_ERROR "Usage: lobatto_add_physics(<target> HEADER <file> NAME <struct template>... "
                        "[DIMENSIONS <1|2|3>...])")
  endif()
  lobatto_add_functions(lobatto_add_physics ${target} "${arg_HEADER}" "${arg_NAME}" point CompiledVariants
    "compile_point_function<::@name@, ${dimensions}>()"
    [[const PointFunction &point_function<::@name@>()
{
  static const PointFunction &function = register_point_function(@arguments@);
  return function;
}]])
endfunction()

# lobatto_add_entry_function(<target> HEADER <file> NAME <struct template>...)
#
# Makes the named functions of a header usable in `for_each_entry`.
function(lobatto_add_entry_function target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "NAME")
  if(NOT arg_HEADER OR NOT arg_NAME OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: lobatto_add_entry_function(<target> HEADER <file> NAME <struct template>...)")
  endif()
  lobatto_add_functions(lobatto_add_entry_function ${target} "${arg_HEADER}" "${arg_NAME}" entry
    CompiledEntryFunction "compile_entry_function<::@name@>()"
    [[const EntryFunction &entry_function<::@name@>()
{
  static const EntryFunction function{@arguments@};
  return function;
}]])
endfunction()
