#pragma once

#include "support/settings.h"

namespace lobatto::testing
{
/// A valid operator case that depends on the seed alone, small enough to assemble in a moment.
Settings random_case(int seed);

/// The same with a mesh that is refined far enough for bricks, and too large to assemble.
Settings random_refined_case(int seed);

/// The same for a mixed space, and the physics of tests/coupled.
Settings random_mixed_case(int seed);

/// The same for a discontinuous space, and the physics of tests/discontinuous.
Settings random_discontinuous_case(int seed);
} // namespace lobatto::testing
