#include "backend/cpu/instruction_set.h"

#include "base/fail.h"

#include <algorithm>
#include <cstdlib>
#include <string>

namespace lobatto::internal
{
namespace
{
InstructionSet widest_allowed()
{
  const char *setting = std::getenv("LOBATTO_SIMD");
  const std::string name = setting != nullptr ? setting : "";
  if (name == "portable")
    return InstructionSet::portable;
  if (name == "avx2")
    return InstructionSet::avx2;
  require(name.empty() || name == "avx512", "LOBATTO_SIMD is \"", name,
          "\", but must be portable, avx2 or avx512.");
  return InstructionSet::avx512;
}

InstructionSet detect()
{
  [[maybe_unused]] const InstructionSet limit = widest_allowed();
#ifdef LOBATTO_WITH_AVX512
  if (limit >= InstructionSet::avx512 && __builtin_cpu_supports("avx512f") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return InstructionSet::avx512;
#endif
#ifdef LOBATTO_WITH_AVX2
  if (limit >= InstructionSet::avx2 && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma"))
    return InstructionSet::avx2;
#endif
  return InstructionSet::portable;
}
} // namespace

InstructionSet instruction_set()
{
  static const InstructionSet set = detect();
  return set;
}
} // namespace lobatto::internal
