#include "backend/point_function.h"

#include "backend/cuda/gpu.h"

#include <deque>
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
  const auto add_faces = [&](PointFunction &function, const CompiledPointFunction *compiled) {
    for (int dim = 1; dim <= 3; ++dim)
      function.on_face[dim - 1] =
          &add(function.name, adapted("OnFace", {function.kernel_text, std::to_string(dim)}),
               compiled[dim - 1]);
  };

  PointFunction &plain = add(name, name, variants.plain);
  PointFunction &derivative = add(name + std::string(" (its Jacobian)"),
                                  adapted("Derivative", {name}), variants.derivative);
  plain.derivative = &derivative;
  plain.new_state = &add(name, adapted("NewState", {name}), variants.new_state);
  add_faces(plain, variants.on_face);
  add_faces(derivative, variants.derivative_on_face);
  return plain;
}
} // namespace lobatto::internal
