#pragma once

#include <lobatto/vector.h>

#include <initializer_list>

namespace lobatto
{
/// A vector or a number, as `for_each_entry` hands it on.
template <typename Number>
class EntryArgument
{
public:
  EntryArgument(Vector<Number> &vector) : vector(&vector), may_change(true) {}
  EntryArgument(const Vector<Number> &vector) : vector(&vector) {}
  EntryArgument(const double constant) : constant(constant) {}

private:
  template <template <typename> class Function, typename Other, typename... Others>
  friend void for_each_entry(Vector<Other> &first, Others &&...others);

  static void apply(const internal::EntryFunction &function,
                    std::initializer_list<EntryArgument> arguments);

  const Vector<Number> *vector = nullptr;
  bool may_change = false;
  double constant = 0;
};

/// Calls `Function<…>::evaluate` for each entry, in one pass over the device's memory.
///
/// The function is compiled by the CMake function `lobatto_add_entry_function`. The arguments are
/// vectors of the same DoFs, or numbers. A vector is written if its parameter is a reference that
/// is not const. Collective on a shared device.
template <template <typename> class Function, typename Number, typename... Others>
void for_each_entry(Vector<Number> &first, Others &&...others)
{
  EntryArgument<Number>::apply(internal::entry_function<Function>(),
                               {EntryArgument<Number>(first), EntryArgument<Number>(others)...});
}
} // namespace lobatto
