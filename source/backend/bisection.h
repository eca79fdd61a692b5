#pragma once

#include "backend/cpu/instruction_set.h"
#include "backend/cuda/gpu.h"
#include "backend/portable/sturm_sequence.h"

namespace lobatto::internal
{
// Each does a task whose pointers are to the host's memory.

LOBATTO_FOR_EACH_ISA(void bisect(const BisectionTask &task);)

void bisect(Gpu &gpu, const BisectionTask &task);
} // namespace lobatto::internal
