# Builds test programs and registers their cases, with ctest and in the list for tests/run-detached.

# lobatto_add_test_driver(<target> <source>... [LIBRARIES <library>...])
#
# A program that uses deal.II and Lobatto's public headers.
function(lobatto_add_test_driver target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
  lobatto_setup_program(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} ${arg_LIBRARIES})
endfunction()

# lobatto_add_output_tests(<target> [FOLDER <folder>] [MATCHING <glob>] [EMULATED <case>...])
#
# One test for each <case>.output and <case>.mpirun=N.output in the folder (default: this one) whose
# case matches the glob (default: all). The cases after EMULATED also run on the emulated GPU.
function(lobatto_add_output_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;MATCHING" EMULATED)
  get_filename_component(folder "./${arg_FOLDER}" ABSOLUTE)
  if(NOT arg_MATCHING)
    set(arg_MATCHING "*")
  endif()
  file(GLOB expected_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tests"
       "${folder}/${arg_MATCHING}.output" "${folder}/${arg_MATCHING}.mpirun=*.output")
  list(REMOVE_DUPLICATES expected_files)
  if(NOT expected_files)
    message(WARNING "${folder} has no expected output for ${target}")
  endif()

  file(GLOB inputs "${folder}/${arg_MATCHING}.prm")
  foreach(input ${inputs})
    get_filename_component(case "${input}" NAME_WE)
    if(NOT "${expected_files}" MATCHES "/${case}\\.")
      message(FATAL_ERROR "${input} has no expected output, so it would never run")
    endif()
  endforeach()

  set(unseen ${arg_EMULATED})
  foreach(expected ${expected_files})
    string(REGEX REPLACE "\\.output$" "" name "${expected}")
    set(ranks 1)
    if(name MATCHES "\\.mpirun=([0-9]+)$")
      set(ranks ${CMAKE_MATCH_1})
    endif()
    lobatto_register_test("${name}" ${target} ${ranks} native "${expected}")

    get_filename_component(case "${expected}" NAME_WE)
    if(case IN_LIST arg_EMULATED)
      list(REMOVE_ITEM unseen "${case}")
      lobatto_register_test("${name}.emulated" ${target} ${ranks} emulated "${expected}")
    endif()
  endforeach()
  if(unseen)
    message(FATAL_ERROR "${folder} has no expected output for the EMULATED cases ${unseen}")
  endif()
endfunction()

# lobatto_add_program_test(<target> [RANKS <n>...] [EMULATED])
#
# A program that checks itself, such as one of GoogleTest: status 0 passes, and 77 skips.
function(lobatto_add_program_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg EMULATED "" RANKS)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/tests" "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT arg_RANKS)
    set(arg_RANKS 1)
  endif()
  foreach(ranks ${arg_RANKS})
    string(REGEX REPLACE "\\.mpirun=1$" "" name "${folder}/${target}.mpirun=${ranks}")
    lobatto_register_test("${name}" ${target} ${ranks} native -)
    if(arg_EMULATED)
      lobatto_register_test("${name}.emulated" ${target} ${ranks} emulated -)
    endif()
  endforeach()
endfunction()

# The arguments after `name` are those of run-case.
function(lobatto_register_test name target ranks device expected)
  add_test(NAME "${name}" COMMAND "${PROJECT_SOURCE_DIR}/tests/runner/run-case"
           "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" ${target} ${ranks} ${device} "${expected}")
  set_tests_properties("${name}" PROPERTIES SKIP_RETURN_CODE 77 LABELS ${device} TIMEOUT 600
                       PROCESSORS ${ranks})
  set_property(GLOBAL APPEND_STRING PROPERTY LOBATTO_TEST_LIST
               "${name} ${target} ${ranks} ${device} ${expected}\n")
endfunction()

function(lobatto_write_test_list)
  get_property(list GLOBAL PROPERTY LOBATTO_TEST_LIST)
  file(WRITE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tests.list" "${list}")
endfunction()
