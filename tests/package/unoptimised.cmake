# Included into the projects that these tests build, whose speed does not matter.
add_compile_options(-O0 -g0)
