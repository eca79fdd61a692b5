#include "backend/point_function.h"

#include "backend/cuda/gpu.h"
#include "base/fail.h"

#include <array>
#include <deque>
#include <map>
#include <mutex>

namespace lobatto::internal
{
const PointFunction &register_point_function(const char *name, const char *file, const char *text,
                                             const CompiledVariants &variants)
{
  static std::mutex mutex;
  static auto *const functions = new std::deque<PointFunction>;
  static auto *const strings = new std::deque<std::string>;
  const std::lock_guard lock(mutex);

  const auto add = [&](const std::string &title, const std::string &kernel_text,
                       const CompiledPointFunction &compiled) -> PointFunction & {
    return functions->emplace_back(PointFunction{strings->emplace_back(title).c_str(),
                                                 strings->emplace_back(kernel_text).c_str(), file,
                                                 text, compiled});
  };
  const auto adapted = [](const char *adapter, const std::vector<std::string> &arguments) {
    return instantiation_name(adapter, arguments) + "::At";
  };
  PointFunction &plain = add(name, name, variants.plain);
  PointFunction &derivative = add(name + std::string(" (its Jacobian)"),
                                  adapted("Derivative", {name}), variants.derivative);
  plain.derivative = &derivative;
  plain.new_state = &add(name, adapted("NewState", {name}), variants.new_state);
  for (int dim = 1; dim <= 3; ++dim) {
    const bool is_two_sided = plain.traits(dim).on_faces;
    const std::string number = std::to_string(dim),
                      on_face = adapted(is_two_sided ? "AcrossFace" : "OnFace", {name, number});
    plain.on_face[dim - 1] = &add(name, on_face, variants.on_face[dim - 1]);
    derivative.on_face[dim - 1] =
        &add(derivative.name,
             is_two_sided ? adapted("Derivative", {on_face})
                          : adapted("OnFace", {derivative.kernel_text, number}),
             variants.derivative_on_face[dim - 1]);
  }
  return plain;
}

const PointFunction &view_of(const PointFunction &function, const int dim, const ViewShape view)
{
  struct Entry
  {
    std::string name, kernel_text;
    PointFunction function;
  };
  using Key = std::tuple<const PointFunction *, int, ViewKind, int, int>;
  static std::mutex mutex;
  static auto *const views = new std::map<Key, Entry>;
  const PointTraits traits = traits_of_view(function.traits(dim), view, dim);
  require(traits.n_inputs <= max_inputs, "The physics ", function.name,
          " has too many coefficients to be stabilised or preconditioned.");
  const std::lock_guard lock(mutex);

  Entry &entry = (*views)[{&function, dim, view.kind, view.first, view.count}];
  if (entry.name.empty()) {
    constexpr std::array<const char *, 7> titles = {{"", " (a block)", " (transposed)",
                                                     " (its Schur complement)", " (stabilised)",
                                                     " (with grad-div)", " (its scales)"}};
    entry.name = function.name + std::string(titles.at(Size(view.kind)));
    entry.kernel_text =
        instantiation_name("View", {function.kernel_text, std::to_string(int(view.kind)),
                                    std::to_string(view.first), std::to_string(view.count)}) +
        "::At";
    entry.function = {
        entry.name.c_str(), entry.kernel_text.c_str(), function.file, function.text, {}};
    entry.function.cpu.traits[dim - 1] = traits;
    entry.function.view = view;
    entry.function.inner = &function;
  }
  return entry.function;
}
} // namespace lobatto::internal
