#pragma once

// A user's function of the entries of vectors.

#include "backend/portable/basics.h"

namespace lobatto::internal
{
constexpr int max_entry_arguments = 16;

template <typename Number>
struct EntryArguments
{
  /// Null for a constant.
  Number *vectors[max_entry_arguments];
  Number constants[max_entry_arguments];
};

template <typename Parameter>
constexpr bool is_written = false;
template <typename Value>
constexpr bool is_written<Value &> = true; // NOLINT(misc-definitions-in-headers)
template <typename Value>
constexpr bool is_written<const Value &> = false; // NOLINT(misc-definitions-in-headers)

template <typename Signature>
struct EntryParameters;

template <typename... Parameters>
struct EntryParameters<void(Parameters...)>
{
  static constexpr int count = sizeof...(Parameters);
  static_assert(count <= max_entry_arguments, "An entry function has at most 16 parameters.");

  /// A bit for each reference that is not const.
  static constexpr unsigned int written()
  {
    unsigned int bits = 0, bit = 1;
    ((bits |= is_written<Parameters> ? bit : 0, bit *= 2), ...);
    return bits;
  }

  template <typename Function, typename Value, typename... Taken>
  static LOBATTO_INLINE void call(Value (&values)[count], Taken &...taken)
  {
    if constexpr (sizeof...(Taken) == count)
      Function::evaluate(taken...);
    else
      call<Function>(values, taken..., values[sizeof...(Taken)]);
  }
};

/// The body of a `for_each`. It has no members of its own, so the host needs only the arguments.
template <template <typename> class Function, typename Number>
struct OnEachEntry : EntryArguments<Number>
{
  LOBATTO_INLINE void operator()(const Size i) const
  {
    using Parameters = EntryParameters<decltype(Function<Number>::evaluate)>;
    Number values[Parameters::count];
    LOBATTO_UNROLL
    for (int k = 0; k < Parameters::count; ++k)
      values[k] = this->vectors[k] != nullptr ? this->vectors[k][i] : this->constants[k];
    Parameters::template call<Function<Number>>(values);
    LOBATTO_UNROLL
    for (int k = 0; k < Parameters::count; ++k)
      if ((Parameters::written() >> k & 1U) != 0)
        this->vectors[k][i] = values[k];
  }
};
} // namespace lobatto::internal
