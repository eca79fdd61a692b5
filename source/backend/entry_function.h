#pragma once

#include "backend/portable/entry_function.h"

namespace lobatto::internal
{
class Backend;

/// An entry function, compiled for one instruction set.
struct CompiledEntryFunction
{
  int n_parameters;
  /// A bit for each parameter.
  unsigned int written;
  void (*float_loop)(const EntryArguments<float> &, Size);
  void (*double_loop)(const EntryArguments<double> &, Size);
};

/// What the CMake function `lobatto_add_entry_function` makes of a header.
struct EntryFunction
{
  /// The struct template, fully qualified.
  const char *name;
  /// The header's path and text, for the GPU.
  const char *file;
  const char *text;
  CompiledEntryFunction cpu;
};

template <template <typename> class Function>
const EntryFunction &entry_function();

template <typename Number>
void run_entry_function(Backend &backend, Size n, const EntryFunction &function,
                        const EntryArguments<Number> &arguments);
} // namespace lobatto::internal
