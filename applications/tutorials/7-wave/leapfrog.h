#pragma once

// This file is compiled for the CPU and the GPU, so it includes nothing.

/// One entry's share of a step: the velocity goes on by `kick`, and then the field by `drift`.
template <typename Number>
struct Leapfrog
{
  static void evaluate(Number &u, Number &velocity, const Number stiffness_times_u,
                       const Number inverse_mass, const Number kick, const Number drift)
  {
    velocity -= kick * inverse_mass * stiffness_times_u;
    u += drift * velocity;
  }
};
