# What reads and checks the input needs no deal.II. So it is a unit of its own, which compiles beside
# the other, and which tests/mesh_files links too.
file(GLOB input_sources CONFIGURE_DEPENDS input/*.cc)
add_library(lobatto-solve-input OBJECT ${input_sources})
lobatto_compile_together(lobatto-solve-input input ${input_sources})
target_include_directories(lobatto-solve-input PUBLIC .)
target_compile_features(lobatto-solve-input PUBLIC cxx_std_17)
target_compile_options(lobatto-solve-input PRIVATE -O1
                       PUBLIC -Wall -Wextra $<$<BOOL:${LOBATTO_WARNINGS_AS_ERRORS}>:-Werror>)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
# Its loops are deal.II's and Lobatto's, so more optimisation would only cost time to compile.
lobatto_add_program(lobatto-solve SOURCES ${sources} OPTIONS -O1 INCLUDES .)
target_compile_definitions(lobatto-solve-objects PRIVATE LOBATTO_VERSION="${PROJECT_VERSION}")
target_sources(lobatto-solve PRIVATE $<TARGET_OBJECTS:lobatto-solve-input>)
