# `cpack` in the build folder makes a .deb for the distribution's deal.II.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lobatto developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A C++ library with its headers and CMake package, and the programs\nlobatto-solve and lobatto-bench.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libdeal.ii-dev (>= ${DEAL_II_VERSION})")
# dpkg finds NVRTC only if it came from a package. These are NVIDIA's and Debian's names for it.
if(LOBATTO_CUDA_VERSION MATCHES "^([0-9]+)\\.([0-9]+)")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "cuda-nvrtc-${CMAKE_MATCH_1}-${CMAKE_MATCH_2} | libnvrtc${CMAKE_MATCH_1}")
endif()
include(CPack)
