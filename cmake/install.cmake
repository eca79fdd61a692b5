# What `cmake --install` copies. No installed file holds the prefix, so it can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Below share/, which CMake searches whatever a system calls its library folder.
set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/lobatto")
set(kernel_folder "${CMAKE_INSTALL_DATADIR}/lobatto/kernels")

# The Debug and Release flavours have files of their own, named as deal.II's, and share a prefix.
set_target_properties(lobatto PROPERTIES
  DEBUG_POSTFIX .g SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lobatto EXPORT lobatto INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT lobatto NAMESPACE lobatto:: FILE targets.cmake
        DESTINATION "${package_folder}/${CMAKE_BUILD_TYPE}")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/package/build.cmake" CONTENT [[
set(lobatto_deal_ii_version "@DEAL_II_VERSION@")
set(LOBATTO_INSTRUCTION_SETS "@LOBATTO_INSTRUCTION_SETS@" CACHE INTERNAL "As Lobatto was built")
]] @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/build.cmake"
        DESTINATION "${package_folder}/${CMAKE_BUILD_TYPE}")

configure_package_config_file(cmake/lobatto-config.cmake.in package/lobatto-config.cmake
                              INSTALL_DESTINATION "${package_folder}" PATH_VARS kernel_folder)
write_basic_package_version_file(package/lobatto-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/lobatto-config.cmake"
              "${PROJECT_BINARY_DIR}/package/lobatto-config-version.cmake"
              cmake/lobatto-kernels.cmake
        DESTINATION "${package_folder}")

install(DIRECTORY include/lobatto TYPE INCLUDE)
# `lobatto_add_physics` compiles a user's physics with these.
install(FILES source/backend/point_function.h source/backend/entry_function.h
        DESTINATION "${kernel_folder}/backend")
install(DIRECTORY source/backend/portable source/backend/cpu DESTINATION "${kernel_folder}/backend"
        FILES_MATCHING PATTERN "*.h")
# In a project that fetches Lobatto, the folder for documents is that project's own.
if(is_top_level)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY doc TYPE DOC)
  install(DIRECTORY applications/examples applications/tutorials
          DESTINATION "${CMAKE_INSTALL_DOCDIR}/applications")
endif()

file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
foreach(program lobatto-solve lobatto-bench)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES
      INSTALL_RPATH "$ORIGIN/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program})
  endif()
endforeach()
