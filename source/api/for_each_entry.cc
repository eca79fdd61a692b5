#include <lobatto/for_each_entry.h>

#include "api/arguments.h"
#include "backend/entry_function.h"

namespace lobatto
{
using namespace internal;

template <typename Number>
void EntryArgument<Number>::apply(const EntryFunction &function,
                                  const std::initializer_list<EntryArgument> arguments)
{
  require(arguments.size() == Size(function.cpu.n_parameters), "The entry function ", function.name,
          " takes ", function.cpu.n_parameters, " arguments, but got ", arguments.size(), ".");
  const VectorLayout &layout = layout_of(*arguments.begin()->vector);
  EntryArguments<Number> plain{};
  for (Size k = 0; k < arguments.size(); ++k) {
    const EntryArgument &argument = arguments.begin()[k];
    require(argument.may_change || (function.cpu.written >> k & 1U) == 0, "The entry function ",
            function.name, " writes argument ", k + 1, ", which is a number or a const vector.");
    plain.constants[k] = static_cast<Number>(argument.constant);
    if (argument.vector == nullptr)
      continue;
    require_layout(*argument.vector, layout, "other vector");
    plain.vectors[k] = const_cast<Number *>(argument.vector->data());
  }
  // Only the leader would hear of an error in the function's text.
  layout.communicator.agree_if_shared(
      [&] { run_entry_function(layout.backend(), layout.n_owned, function, plain); });
}

template class EntryArgument<float>;
template class EntryArgument<double>;
} // namespace lobatto
