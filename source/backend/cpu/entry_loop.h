#pragma once

// The loop that is compiled for each entry function.

#include "backend/cpu/simd.h"
#include "backend/entry_function.h"

namespace lobatto::internal::LOBATTO_ISA
{
/// For the `count` entries from `first` on. Lanes beyond them repeat the first.
template <template <typename> class Function, typename Number>
LOBATTO_INLINE void apply_to_pack(const EntryArguments<Number> &arguments, const Size first,
                                  const Size count)
{
  using Parameters = EntryParameters<decltype(Function<Pack<Number>>::evaluate)>;
  Pack<Number> values[Parameters::count];
  for (int k = 0; k < Parameters::count; ++k) {
    const Number *vector = arguments.vectors[k];
    values[k] = vector != nullptr ? vector[first] : arguments.constants[k];
    if (vector != nullptr)
      __builtin_memcpy(&values[k].all, vector + first, count * sizeof(Number));
  }
  Parameters::template call<Function<Pack<Number>>>(values);
  for (int k = 0; k < Parameters::count; ++k)
    if ((Parameters::written() >> k & 1U) != 0)
      __builtin_memcpy(arguments.vectors[k] + first, &values[k].all, count * sizeof(Number));
}

template <template <typename> class Function, typename Number>
[[gnu::flatten]] void entry_loop(const EntryArguments<Number> &given, const Size n)
{
  constexpr Size lanes = Pack<Number>::lanes;
  const EntryArguments<Number> arguments = given; // a copy that no store can alias
  for (Size first = 0; first + lanes <= n; first += lanes)
    apply_to_pack<Function>(arguments, first, lanes);
  if (n % lanes > 0)
    apply_to_pack<Function>(arguments, n - n % lanes, n % lanes);
}

template <template <typename> class Function>
CompiledEntryFunction compile_entry_function()
{
  using Parameters = EntryParameters<decltype(Function<Pack<double>>::evaluate)>;
  return {Parameters::count, Parameters::written(), entry_loop<Function, float>,
          entry_loop<Function, double>};
}
} // namespace lobatto::internal::LOBATTO_ISA
