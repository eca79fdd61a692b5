#pragma once

// What `for_each_kernel` needs to run a user's entry function.

#include "backend/cuda/kernels/loops.cuh"
#include "backend/cuda/kernels/scalar_functions.cuh"
#include "backend/portable/entry_function.h"
