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
struct ElementSpec
{
  const PointFunction *function;
  /// 1 to 3. The ends of a 1D mesh are 1D elements with one node.
  int dim;
  Geometry geometry;
  bool hanging;
  ElementTask task;
};

struct KroneckerSpec
{
  int dim;
  /// 1 for single cells.
  int cells_per_side;
  bool hanging;
  bool fused;
};

struct TransferSpec
{
  int dim;
  bool hanging;
  /// Adds to the coarse vector if set, and else to the fine one.
  bool transpose;
};

/// Queues the work on the device. The kernel is compiled when this object is made.
template <template <typename> class Work, typename Number>
using Launcher = std::function<void(const Work<Number> &)>;

template <typename Number>
Launcher<ElementWork, Number> element_kernel(Backend &backend, const ElementSpec &spec,
                                             const Basis &basis);

bool has_kronecker_kernel(Backend &backend, const Basis &basis);

/// Whether the Kronecker kernel has room for a brick with `side` nodes along each axis.
template <typename Number>
bool holds_brick(Backend &backend, int dim, int side);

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
