#include "mesh/device_shapes.h"

#include "backend/elementwise/on_demand/curved_entries.h"
#include "backend/loops.h"
#include "base/phases.h"
#include "mesh/shape_sampler.h"

namespace lobatto::internal
{
void DeviceShapes::use(const Rule &rule, const std::function<void(const ShapesView &)> &work) const
{
  const PhaseScope phase(Phase::geometry);
  const std::lock_guard lock(mutex);
  std::shared_ptr<const Records> records = kept;
  if (!records)
    records = std::make_shared<Records>(
        Records{{backend, shapes.kinds}, {backend, shapes.starts}, {backend, shapes.records}});
  if (shapes.is_polynomial() && shapes.has_curved_cells)
    kept = records;
  const Matrix values = lagrange_values(shapes.nodes, rule.points),
               derivatives = lagrange_derivatives(shapes.nodes, rule.points);
  work({shapes.dimension(), records->kinds.data(), records->starts.data(), records->numbers.data(),
        values.n_columns, values.n_rows, OnDevice(backend, values.entries).data(),
        OnDevice(backend, derivatives.entries).data()});
}

void DeviceShapes::require_positive_curved_cells(const Rule &rule) const
{
  if (!shapes.has_curved_cells)
    return;
  Index first = no_index;
  use(rule, [&](const ShapesView &view) {
    const OnDevice<Index> found(backend, &first, 1);
    const Index n_lines = power(view.n_points, view.dim - 1);
    for_each(backend, Size(shapes.size()) * n_lines, FindInvertedCell{view, n_lines, found.data()});
    found.download();
  });
  // The host has the last word, in case round-off made the difference.
  ShapeSampler sampler(shapes, rule);
  for (Index cell = first; cell < shapes.size(); ++cell)
    sampler.require_positive(cell);
}
} // namespace lobatto::internal
