#pragma once

// This file is compiled for the CPU and the GPU, so it includes nothing.

/// One entry's share of a stage: a forward Euler step, blended with the value at the step's start.
template <typename Number>
struct Stage
{
  static void evaluate(Number &u, const Number start, const Number rate, const Number share,
                       const Number dt)
  {
    u = start + share * (u - start + dt * rate);
  }
};
