#include "mesh/mesh.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
/// The first of `known` that is still in use and `suits`, or else what `make` returns.
template <typename T, typename Suits, typename Make>
std::shared_ptr<T> reuse_or_make(std::vector<std::weak_ptr<T>> &known, const Suits &suits,
                                 const Make &make)
{
  known.erase(std::remove_if(known.begin(), known.end(),
                             [](const std::weak_ptr<T> &entry) { return entry.expired(); }),
              known.end());
  for (const std::weak_ptr<T> &entry : known)
    if (std::shared_ptr<T> candidate = entry.lock(); candidate && suits(*candidate))
      return candidate;
  std::shared_ptr<T> made = make();
  known.push_back(made);
  return made;
}

// Neither a mapping nor the triangulation tells when it has changed, so all is compared.
bool are_equal(const Mesh &a, const Mesh &b)
{
  return a.user.watch.triangulation == b.user.watch.triangulation && a.device == b.device &&
         a.user.n_cell_indices == b.user.n_cell_indices &&
         a.user.cell_indices == b.user.cell_indices && a.user.material_ids == b.user.material_ids &&
         a.tree == b.tree && a.shapes.has_cells_of(b.shapes) && a.boundary == b.boundary;
}

bool coincide(const MultilinearMap &a, const MultilinearMap &b)
{
  double size = 0, distance = 0;
  for (int m = 0; m < 1 << a.dim; ++m)
    for (int e = 0; e < a.dim; ++e) {
      size = std::max(size, m > 0 ? std::abs(a(m, e)) : 0);
      distance = std::max(distance, std::abs(a(m, e) - b(m, e)));
    }
  constexpr double tolerance = 1e-6; // a copy may have been through a file
  return distance <= tolerance * size;
}
} // namespace

Mesh::Mesh(std::shared_ptr<Backend> device, Tree tree, CellShapes shapes, Boundary boundary,
           UserCells user)
    : device(std::move(device)), dim(shapes.dimension()), tree(std::move(tree)),
      shapes(std::move(shapes)), device_shapes(backend(), this->shapes),
      boundary(std::move(boundary)), user(std::move(user))
{
}

double Mesh::volume_at_centre(const Index cell) const
{
  const std::array<double, 3> centre = {{0.5, 0.5, 0.5}};
  std::array<double, 9> columns{}, adjugate{};
  shapes.map(cell).jacobian(centre.data(), columns.data());
  return std::abs(adjugate_of_columns(dim, columns.data(), adjugate.data()));
}

bool Mesh::has_equal_boxes() const
{
  const std::lock_guard lock(mutex);
  if (!boxes_are_equal)
    boxes_are_equal = shapes.are_equal_boxes(0, n_cells(), 1e-6);
  return *boxes_are_equal;
}

bool Mesh::serves(const Rule &rule) const
{
  return shapes.has_rule(rule) || !(shapes.has_curved_cells || boundary.has_stored_faces());
}

std::shared_ptr<const DeviceGeometry> Mesh::place_cells(const ElementKinds &kinds) const
{
  const std::lock_guard lock(mutex);
  return reuse_or_make(
      placements, [&](const DeviceGeometry &known) { return known.order.sorts(kinds); },
      [&] {
        return std::make_shared<const DeviceGeometry>(ElementOrder(backend(), dim, kinds),
                                                      &device_shapes);
      });
}

const unsigned long long *Mesh::cell_seeds() const
{
  const std::lock_guard lock(mutex);
  if (seeds.size() < n_cells())
    seeds = Buffer<unsigned long long>::in_pieces(
        backend(), n_cells(), 1,
        [&](const Size cell, unsigned long long *seed) { *seed = tree[cell].hash(); });
  return seeds.data();
}

bool have_same_cells(const Mesh &a, const Mesh &b)
{
  if (&a == &b)
    return true;
  if (a.dim != b.dim || a.user.cell_indices != b.user.cell_indices || !(a.tree == b.tree))
    return false;
  for (Index cell = 0;
       a.user.watch.triangulation != b.user.watch.triangulation && cell < a.n_cells(); ++cell)
    if (!coincide(a.shapes.map(cell), b.shapes.map(cell)))
      return false;
  return true;
}

std::shared_ptr<const Mesh> share_mesh(std::shared_ptr<const Mesh> fresh, const Rule &rule)
{
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const Mesh>> meshes;
  const std::lock_guard lock(mutex);
  return reuse_or_make(
      meshes,
      [&](const Mesh &known) {
        return known.is_current() && known.serves(rule) && are_equal(known, *fresh);
      },
      [&] { return fresh; });
}
} // namespace lobatto::internal
