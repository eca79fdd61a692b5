file(GLOB sources CONFIGURE_DEPENDS *.cc)
# Its loops are deal.II's and Lobatto's, so more optimisation would only cost time to compile.
lobatto_add_program(lobatto-solve SOURCES ${sources} OPTIONS -O1)
target_compile_definitions(lobatto-solve-objects PRIVATE LOBATTO_VERSION="${PROJECT_VERSION}")
