#pragma once

namespace lobatto::internal
{
/// Each file `*.simd.cc` is compiled once for each of these that the build lists, with the macro
/// LOBATTO_ISA set to its name. Such a file keeps all its code in the namespace of that name and
/// calls no inline function from outside it, lest the linker pick a copy that the CPU cannot run.
enum class InstructionSet { portable, avx2, avx512 };

/// The widest set that is built and that this CPU has, capped by the environment variable
/// LOBATTO_SIMD.
InstructionSet instruction_set();

constexpr int vector_bytes(const InstructionSet set)
{
  return 16 << static_cast<int>(set);
}
} // namespace lobatto::internal

#ifdef LOBATTO_WITH_AVX2
#define LOBATTO_AVX2_OR_PORTABLE avx2
#else
#define LOBATTO_AVX2_OR_PORTABLE portable
#endif
#ifdef LOBATTO_WITH_AVX512
#define LOBATTO_AVX512_OR_PORTABLE avx512
#else
#define LOBATTO_AVX512_OR_PORTABLE portable
#endif

/// Repeats a declaration in the namespace of each instruction set.
#define LOBATTO_FOR_EACH_ISA(...)                                                                  \
  namespace portable                                                                               \
  {                                                                                                \
  __VA_ARGS__                                                                                      \
  }                                                                                                \
  namespace avx2                                                                                   \
  {                                                                                                \
  __VA_ARGS__                                                                                      \
  }                                                                                                \
  namespace avx512                                                                                 \
  {                                                                                                \
  __VA_ARGS__                                                                                      \
  }

/// Evaluates a call in the namespace of `instruction_set()`.
#define LOBATTO_DISPATCH(...)                                                                      \
  (instruction_set() == InstructionSet::avx512 ? LOBATTO_AVX512_OR_PORTABLE::__VA_ARGS__           \
   : instruction_set() == InstructionSet::avx2 ? LOBATTO_AVX2_OR_PORTABLE::__VA_ARGS__             \
                                               : portable::__VA_ARGS__)
