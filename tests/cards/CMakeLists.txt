# Cards, drivers and MPI libraries that the machine does not have. No file here reads deal.II's headers.

set(sources launch_limits.cc main.cc message_buffers.cc sharing.cc)
if(LOBATTO_HAS_CUDA)
  find_package(CUDAToolkit QUIET)
  list(APPEND sources contexts.cc)

  # In a folder of its own, so that only a test that asks for it loads it.
  add_library(lobatto_fake_driver SHARED fake_driver.cc)
  set_target_properties(lobatto_fake_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fake-driver")
  target_include_directories(lobatto_fake_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(lobatto_fake_driver PRIVATE lobatto_internals)
  target_compile_options(lobatto_fake_driver PRIVATE -O0)
endif()

add_executable(card-tests ${sources})
lobatto_compile_together(card-tests cards ${sources})
target_include_directories(card-tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(card-tests PRIVATE -O0)
target_link_libraries(card-tests PRIVATE lobatto_internals lobatto ${CMAKE_DL_LIBS})

lobatto_add_output_tests(bash)
