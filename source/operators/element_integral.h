#pragma once

#include "operators/form.h"
#include "space/element_set.h"
#include "space/halo.h"

#include <map>
#include <vector>

namespace lobatto::internal
{
/// A point function on cells or faces, through the general kernel. Nothing here communicates.
template <typename Number>
class ElementIntegral
{
public:
  /// Unless it is `integrated`, the result stays at the points.
  ElementIntegral(std::shared_ptr<const ElementSet> elements, const PointFunction &function,
                  const std::vector<CoefficientEntry<Number>> &coefficients,
                  bool integrated = true);

  /// Allocates only for many coefficients, or for those that vary by cell. They must vary as
  /// the first ones did, unless those were none.
  void set_coefficients(const std::vector<CoefficientEntry<Number>> &coefficients);

  Size n_batches() const { return elements->order.batches.size(); }

  /// The work for a range of a batch, but for its source and destination.
  ElementWork<Number> work(Size batch, ElementRange range) const;

  ElementSpec spec(Size batch, ElementTask task) const;

  /// Otherwise the diagonal takes products with unit vectors.
  bool has_diagonal_kernel(const Size batch) const
  {
    return elements->order.batches[batch].ties == Ties::none &&
           (elements->fields.size() == 1 || function.traits(elements->order.dim).n_components == 1);
  }

  /// Asks for the kernel on first use.
  const Launcher<ElementWork, Number> &launcher(Size batch, ElementTask task);

  /// Runs a batch's elements of `part`. `complete(work, place)` fills in the rest of the work whose
  /// first element is at `place`.
  template <typename Complete>
  void run(const Size batch, const ElementTask task, const Part part, const Complete &complete)
  {
    const Batch &kind = elements->order.batches[batch];
    const ElementRange range = range_of(kind, part, element_alignment(elements->order.backend));
    if (range.count == 0)
      return;
    ElementWork<Number> element_work = work(batch, range);
    complete(element_work, Size(kind.first) + range.offset);
    launcher(batch, task)(element_work);
  }

  /// The same for all elements.
  template <typename Complete>
  void run(const ElementTask task, const Complete &complete)
  {
    for (Size batch = 0; batch < n_batches(); ++batch)
      run(batch, task, Part::whole, complete);
  }

  /// Stores the function's results for a field as it is stored. The arrays of their entries start
  /// at `results`.
  void store_at_points(const LocalVector<const Number> &field, Number *results, bool weighted);

  const std::shared_ptr<const ElementSet> elements;
  double time = 0;

private:
  /// Bit k stands for near input k.
  struct InputKinds
  {
    unsigned int constant = 0, by_point = 0;
  };

  /// Of the coefficients that are set.
  InputKinds kinds_of_inputs(const std::vector<CoefficientEntry<Number>> &coefficients) const;

  const PointFunction &function;
  std::vector<const BatchGeometry<Number> *> geometries;
  std::map<std::pair<Size, ElementTask>, Launcher<ElementWork, Number>> launchers;

  // What the kernels count on.
  bool may_vary_by_point = true;
  InputKinds known_inputs;
  std::vector<CoefficientView<Number>> views;
  Buffer<CoefficientView<Number>> far_views;
  // What the views point to.
  std::vector<Buffer<Number>> by_element;
  std::vector<std::shared_ptr<const PointArray<Number>>> by_point;
};
} // namespace lobatto::internal
