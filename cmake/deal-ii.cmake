# What Lobatto needs of deal.II, and what it takes from it. Boost, MPI and LAPACK are those that
# deal.II was built with: a search of our own could find others, or none.

# Stops unless deal.II has all of `features`.
function(lobatto_require_features who_needs features remedy)
  foreach(feature ${features})
    string(TOUPPER "DEAL_II_WITH_${feature}" flag)
    if(NOT ${flag})
      message(FATAL_ERROR "${who_needs} a deal.II with ${feature}, and the one in ${DEAL_II_PATH} "
                          "has none. Build deal.II with -D${flag}=ON, or ${remedy}.")
    endif()
  endforeach()
endfunction()

lobatto_require_features("Lobatto needs" "MPI;Trilinos" "set DEAL_II_DIR to another")

# deal.II's CMake files leave out some of its options.
file(READ "${DEAL_II_PATH}/${DEAL_II_INCLUDE_RELDIR}/deal.II/base/config.h" config_header)

# These are optional from 9.8 on.
foreach(package Epetra ML)
  string(TOUPPER "DEAL_II_TRILINOS_WITH_${package}" flag)
  if(config_header MATCHES "#undef ${flag} " OR (DEFINED ${flag} AND NOT ${flag}))
    message(FATAL_ERROR "Lobatto needs a Trilinos with Epetra and ML, for its matrices and its "
                        "coarse solver, and that of the deal.II in ${DEAL_II_PATH} has no ${package}. "
                        "Build deal.II with a Trilinos before 17 that has both, or set DEAL_II_DIR "
                        "to another.")
  endif()
endforeach()

if(config_header MATCHES "#define [A-Z_]*LAPACK_WITH_64BIT_BLAS_INDICES")
  message(FATAL_ERROR "Lobatto needs a LAPACK with 32-bit indices, and the deal.II in "
                      "${DEAL_II_PATH} has one with 64. Set DEAL_II_DIR to another.")
endif()

# Whatever links deal.II has its LAPACK.
if(NOT DEAL_II_WITH_LAPACK)
  find_package(LAPACK REQUIRED)
  set(LOBATTO_OWN_LAPACK LAPACK::LAPACK)
endif()

# For files that are compiled without deal.II's flags. 9.4 has a list, and later versions targets,
# which its configuration may not have loaded yet.
if(NOT DEAL_II_TARGET_CONFIG_INCLUDED)
  include("${DEAL_II_TARGET_CONFIG}")
  set(DEAL_II_TARGET_CONFIG_INCLUDED TRUE)
endif()
list(GET DEAL_II_BUILD_TYPES 0 flavour)
set(LOBATTO_DEAL_II_INCLUDES ${DEAL_II_INCLUDE_DIRS}
    "$<TARGET_PROPERTY:${DEAL_II_TARGET_${flavour}},INTERFACE_INCLUDE_DIRECTORIES>")
