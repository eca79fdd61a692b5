#pragma once

#include "mesh/boundary.h"
#include "mesh/device_geometry.h"
#include "mesh/tree.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace lobatto::internal
{
/// Tells when a user's triangulation is refined or cleared.
struct TriangulationWatch
{
  /// Only compared, never followed.
  const void *triangulation = nullptr;
  std::shared_ptr<std::atomic<bool>> changed;
  /// Ends the watch when it is destroyed.
  std::shared_ptr<void> connection;
};

/// What ties a mesh to a user's triangulation. Meshes that multigrid derives have none of it, and
/// that of a crew's leader only the watch.
struct UserCells
{
  TriangulationWatch watch;

  // By cell.
  std::vector<unsigned int> material_ids;
  /// `active_cell_index()`, or `index()` on a level; all are below `n_cell_indices`.
  std::vector<unsigned int> cell_indices;
  unsigned int n_cell_indices = 0;
};

/// One rank's cells, with no DoFs on them. Spaces of any degree share it, and with it the geometry
/// on the device. Nothing here communicates.
class Mesh
{
public:
  Mesh(std::shared_ptr<Backend> device, Tree tree, CellShapes shapes, Boundary boundary = {},
       UserCells user = {});

  Backend &backend() const { return *device; }
  Index n_cells() const { return static_cast<Index>(tree.size()); }

  bool is_current() const { return !user.watch.changed || !*user.watch.changed; }

  /// The Jacobian determinant there, of the map through the cell's vertices.
  double volume_at_centre(Index cell) const;

  /// Whether all cells are boxes with the widths of the first. Found on first use.
  bool has_equal_boxes() const;

  /// Whether the geometry is known at this rule's points. That of straight cells always is.
  bool serves(const Rule &rule) const;

  /// The cells on the device, sorted by their kinds. Spaces that find the same kinds share them.
  std::shared_ptr<const DeviceGeometry> place_cells(const ElementKinds &kinds) const;

  /// By cell: a hash of its position in the tree. Uploaded on first use.
  const unsigned long long *cell_seeds() const;

  const std::shared_ptr<Backend> device;
  const int dim;
  /// Depth first.
  const Tree tree;
  const CellShapes shapes;
  const DeviceShapes device_shapes;
  const Boundary boundary;
  const UserCells user;

private:
  mutable std::mutex mutex;
  mutable std::vector<std::weak_ptr<const DeviceGeometry>> placements;
  mutable Buffer<unsigned long long> seeds;
  mutable std::optional<bool> boxes_are_equal;
};

/// Whether these are the same cells of one triangulation, however they are mapped, or of copies of
/// one.
bool have_same_cells(const Mesh &a, const Mesh &b);

/// A mesh in use that equals `fresh`, comes from the same triangulation and serves `rule`; or else
/// `fresh` itself.
std::shared_ptr<const Mesh> share_mesh(std::shared_ptr<const Mesh> fresh, const Rule &rule);
} // namespace lobatto::internal
