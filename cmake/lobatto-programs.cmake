# How the project's own library, applications and tests are compiled.

# Puts these sources of `target` into one translation unit. Most of the time for a file goes into
# headers, above all deal.II's, and a unit reads them once.
function(lobatto_compile_together target group)
  if(LOBATTO_UNITY_BUILD AND ARGC GREATER 3)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
    # GCC takes the included files for headers, where unnamed namespaces are suspect.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

# lobatto_add_objects(<target> SOURCES <source>... [OPTIONS <flag>...] [INCLUDES <folder>...])
#
# Files that use deal.II, as one unit. They wait for no library, so all cores are busy from the
# start.
function(lobatto_add_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;INCLUDES")
  add_library(${target} OBJECT ${arg_SOURCES})
  lobatto_compile_together(${target} deal_ii ${arg_SOURCES})
  deal_ii_setup_target(${target})
  # deal.II's macro uses the plain signature of `target_link_libraries`, in some versions.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES lobatto_internals)
  target_include_directories(${target} PRIVATE ${arg_INCLUDES})
  # Debug information and unrolling cost much time to compile, and the hot loops are elsewhere.
  target_compile_options(${target} PRIVATE
    $<$<CONFIG:Release>:-g0> -fno-unroll-loops -fno-unroll-all-loops ${arg_OPTIONS})
endfunction()

# lobatto_add_program(<target> [LIBRARIES <library>...] <the arguments of lobatto_add_objects>)
#
# A program that uses deal.II and Lobatto. Its files are compiled by <target>-objects.
function(lobatto_add_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;INCLUDES;LIBRARIES")
  lobatto_add_objects(${target}-objects
                      SOURCES ${arg_SOURCES} OPTIONS ${arg_OPTIONS} INCLUDES ${arg_INCLUDES})
  foreach(library ${arg_LIBRARIES})
    get_target_property(is_imported ${library} IMPORTED)
    if(is_imported) # for its headers
      set_property(TARGET ${target}-objects APPEND PROPERTY LINK_LIBRARIES ${library})
    endif()
  endforeach()
  add_executable(${target} $<TARGET_OBJECTS:${target}-objects>)
  deal_ii_setup_target(${target})
  target_link_libraries(${target} lobatto::lobatto ${arg_LIBRARIES})
endfunction()
