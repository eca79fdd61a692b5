file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(lobatto-solve ${sources})
lobatto_setup_program(lobatto-solve)
set_property(SOURCE main.cc PROPERTY COMPILE_DEFINITIONS LOBATTO_VERSION="${PROJECT_VERSION}")
