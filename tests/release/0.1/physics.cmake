lobatto_add_physics(release_0_1 HEADER "${CMAKE_CURRENT_LIST_DIR}/point_functions.h"
                    NAME Transport Divergence Reaction)
