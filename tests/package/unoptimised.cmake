# Included into the projects that these tests build, whose speed does not matter. deal.II's flags come
# after the project's own, so they are the ones to change.
string(APPEND DEAL_II_CXX_FLAGS_DEBUG " -g0")
string(APPEND DEAL_II_CXX_FLAGS_RELEASE " -O0 -g0")
