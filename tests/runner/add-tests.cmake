# Builds test programs and registers their cases, with ctest and in the list for tests/run-detached.

# The widest is what every other test runs on a CPU.
set(LOBATTO_NARROWER_SETS portable ${LOBATTO_INSTRUCTION_SETS})
list(POP_BACK LOBATTO_NARROWER_SETS)

# For each number of ranks, the ways in which they share devices.
set(LOBATTO_CREWS_OF_2 2)
set(LOBATTO_CREWS_OF_3 3 1+2)
set(LOBATTO_CREWS_OF_4 3+1)
set(LOBATTO_CREWS_OF_5 2+3)
set(LOBATTO_CREWS_OF_6 3+2+1)
set(LOBATTO_CREWS_OF_7 2+1+3+1)

# lobatto_add_test_driver(<target> <source>... [LIBRARIES <library>...])
#
# A program of its own that uses deal.II and Lobatto. It has no hot loops, and compiles much faster
# without optimisation.
function(lobatto_add_test_driver target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  lobatto_add_program(${target} SOURCES ${arg_UNPARSED_ARGUMENTS} OPTIONS -O0
                      INCLUDES "${PROJECT_SOURCE_DIR}/tests" LIBRARIES ${arg_LIBRARIES})
endfunction()

# lobatto_add_drivers(<source>...)
#
# Files that each define a `Driver` of the program lobatto-tests, in a namespace of their own.
function(lobatto_add_drivers)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
  set_property(GLOBAL APPEND PROPERTY LOBATTO_DRIVER_SOURCES ${ARGN})
endfunction()

# lobatto_add_output_tests(<program>[:<argument>] [FOLDER <folder>] [MATCHING <glob>] [SHARED]
#                          [EMULATED <case>...] [EACH_INSTRUCTION_SET <case>...])
#
# One test for each <case>.output and <case>.mpirun=N.output in the folder (default: this one) whose
# case matches the glob (default: all). The cases after EMULATED also run on the emulated GPU, and
# those after EACH_INSTRUCTION_SET, on one rank, with the CPU's narrower instruction sets. With
# SHARED, each test on several ranks runs again with ranks that share their device.
function(lobatto_add_output_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg SHARED "FOLDER;MATCHING" "EMULATED;EACH_INSTRUCTION_SET")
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
  foreach(case ${arg_EACH_INSTRUCTION_SET})
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}/tests" "${folder}/${case}")
    foreach(set ${LOBATTO_NARROWER_SETS})
      lobatto_register_test("${name}.${set}" ${target} 1 ${set} "${name}.output")
    endforeach()
  endforeach()
  foreach(expected ${expected_files})
    string(REGEX REPLACE "\\.output$" "" name "${expected}")
    set(ranks 1)
    if(name MATCHES "\\.mpirun=([0-9]+)$")
      set(ranks ${CMAKE_MATCH_1})
    endif()
    lobatto_register_test("${name}" ${target} ${ranks} native "${expected}")

    set(splits "")
    if(arg_SHARED)
      set(splits ${LOBATTO_CREWS_OF_${ranks}})
    endif()
    foreach(crews ${splits})
      lobatto_register_test("${name}.crews=${crews}" ${target} ${ranks} native/${crews} "${expected}")
    endforeach()

    get_filename_component(case "${expected}" NAME_WE)
    if(case IN_LIST arg_EMULATED)
      list(REMOVE_ITEM unseen "${case}")
      lobatto_register_test("${name}.emulated" ${target} ${ranks} emulated "${expected}")
      foreach(crews ${splits})
        lobatto_register_test("${name}.crews=${crews}.emulated" ${target} ${ranks} emulated/${crews} "${expected}")
      endforeach()
    endif()
  endforeach()
  if(unseen)
    message(FATAL_ERROR "${folder} has no expected output for the EMULATED cases ${unseen}")
  endif()
endfunction()

# lobatto_add_program_test(<program>[:<argument>] [NAME <name>] [DEVICES <device>...])
#
# A program that checks itself, such as one of GoogleTest: status 0 passes, and 77 skips.
function(lobatto_add_program_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NAME DEVICES)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/tests" "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT arg_NAME)
    set(arg_NAME ${target})
  endif()
  if(NOT arg_DEVICES)
    set(arg_DEVICES native)
  endif()
  foreach(device ${arg_DEVICES})
    string(REGEX REPLACE "\\.native$" "" name "${folder}/${arg_NAME}.${device}")
    lobatto_register_test("${name}" ${target} 1 ${device} -)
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
