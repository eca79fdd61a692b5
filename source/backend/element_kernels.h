#pragma once

// The kernels that work element by element. Each back end implements all three.

#include "backend/backend.h"
#include "backend/point_function.h"
#include "backend/portable/kernel_arguments.h"
#include "backend/portable/point_layout.h"
#include "base/basis.h"

#include <functional>

namespace lobatto::internal
{
/// How the general kernel takes bricks.
struct BlockSpec
{
  /// The cells along a side of what it takes at a time, and of the brick that this is part of.
  int cells_per_side = 1, whole_side = 1;
  /// Those cells share one geometry.
  bool one_map = false;
};

struct ElementSpec
{
  const PointFunction *function;
  /// 1 to 3. The ends of a 1D mesh are 1D elements with one node.
  int dim;
  Geometry geometry;
  bool hanging;
  ElementTask task;
  /// For `Geometry::polynomial`.
  int mapping_degree = 0;
  /// Some coefficient may vary within an element.
  bool by_point = true;
  BlockSpec block = {};
  /// Each list names consecutive positions that no other names, and only its first index is read.
  /// The results are stored to the destination's `exclusive`, or else added to `shared`.
  bool consecutive = false;
  /// Bits for those of the first inputs that are known to be constant, or to vary by point but not
  /// by component. A GPU's kernel then need not ask.
  unsigned int constant_inputs = 0, point_inputs = 0;
};

struct KroneckerSpec
{
  int dim;
  /// 1 for single cells.
  int cells_per_side;
  bool hanging;
  bool fused;
  /// Each cell of a brick has its own factors.
  bool by_cell = false;
};

struct TransferSpec
{
  int dim;
  bool hanging;
  /// Adds to the coarse vector if set, and else to the fine one.
  bool transpose;
  /// More than 1 for bricks, which only a GPU takes.
  int cells_per_side = 1;
};

/// Queues the work on the device. The kernel is compiled when this object is made.
template <template <typename> class Work, typename Number>
using Launcher = std::function<void(const Work<Number> &)>;

/// The function has the components of all `fields`, or it is scalar. Several fields have neither
/// hanging nodes nor bricks, and only scalar physics has a diagonal on them.
template <typename Number>
Launcher<ElementWork, Number> element_kernel(Backend &backend, const ElementSpec &spec,
                                             const Fields &fields);

template <typename Number>
Launcher<ElementWork, Number> element_kernel(Backend &backend, const ElementSpec &spec,
                                             const Basis &basis)
{
  return element_kernel<Number>(backend, spec, Fields{{basis}});
}

/// Whether curved cells of a mapping of this degree are faster as `Geometry::polynomial`.
bool recomputes_jacobians(Backend &backend, int dim, int mapping_degree, int n_points_1d);

/// The largest `BlockSpec::cells_per_side` for the rest of `spec`. 1 if single cells are best.
template <typename Number>
int block_side(Backend &backend, ElementSpec spec, const Basis &basis);

/// The most intervals between nodes, along a side, that it can give.
constexpr int max_block_intervals = 8;

bool has_kronecker_kernel(Backend &backend, const Basis &basis);

/// Whether the Kronecker kernel can take such bricks.
template <typename Number>
bool holds_brick(Backend &backend, const KroneckerSpec &spec, const Basis &basis);

template <typename Number>
Launcher<KroneckerWork, Number> kronecker_kernel(Backend &backend, const KroneckerSpec &spec,
                                                 const Basis &basis);

/// `matrix` is [fine node][coarse node].
template <typename Number>
Launcher<TransferWork, Number> transfer_kernel(Backend &backend, const TransferSpec &spec,
                                               const Matrix &matrix);

/// Launches of element kernels start at multiples of this, and their arrays are padded to one.
Index element_alignment(Backend &backend);

template <typename Number>
PointLayout point_layout(Backend &backend, int dim, int n_points_1d);
} // namespace lobatto::internal
