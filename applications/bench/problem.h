#pragma once

#include "mesh.h"

#include <lobatto/physics.h>
#include <lobatto/space.h>

#include <deal.II/lac/la_parallel_vector.h>

#include <functional>
#include <set>

namespace bench
{
using HostVector = dealii::LinearAlgebra::distributed::Vector<double>;

/// A field at a quadrature point. Components and directions that it lacks are zero.
struct Sample
{
  dealii::Tensor<1, 3> value;
  dealii::Tensor<2, 3> gradient;
  double pressure = 0;
};

struct QuadraturePoint
{
  /// Times the Jacobian determinant.
  double weight;
  /// At the point, and at its cell's centre.
  double varying_coefficient, cell_coefficient;
};

/// One quadrature point's term of a bilinear form a(u, v).
using Form = std::function<double(const Sample &u, const Sample &v, const QuadraturePoint &point)>;

/// deal.II's side of a benchmark, in any dimension: a mesh, DoFs, and constraints for hanging nodes
/// and a Dirichlet boundary. All calls are collective.
class Problem
{
public:
  /// A scalar problem.
  static std::unique_ptr<Problem> make(const MeshChoice &choice);

  Problem() = default;
  Problem(const Problem &) = delete;
  Problem &operator=(const Problem &) = delete;
  virtual ~Problem() = default;

  /// The problem with one component for each direction, on the same mesh. Built on first use.
  virtual Problem &vector_valued() = 0;

  /// The same with a pressure of one degree less.
  virtual Problem &with_pressure() = 0;

  /// With copies of `FE_DGQ` and no constraints, on the same mesh.
  virtual std::unique_ptr<Problem> discontinuous(unsigned int n_components) const = 0;

  /// Those of all ranks.
  virtual std::set<unsigned int> boundary_ids() const = 0;

  virtual lobatto::Space make_space(const lobatto::Device &device,
                                    const dealii::Quadrature<1> &quadrature) const = 0;

  /// A smooth function of the position.
  virtual lobatto::Coefficient varying_coefficient() const = 0;

  enum class Material {
    uniform,
    /// `varying_coefficient` at each cell's centre.
    bump_by_cell,
    /// 1e4 along x, or along (1, 0.58, 0.29), and 1 across.
    strong_along_x,
    strong_and_skew,
    /// 1e6 in 3^dim balls, judged at each cell's centre or at each point.
    inclusions_by_cell,
    inclusions_by_point,
    /// From 100 in four balls to 0.01 around them, at each cell's centre.
    sinkers
  };

  virtual lobatto::Coefficient coefficient(Material material) const = 0;

  /// Smooth, with an entry for each component.
  virtual lobatto::Coefficient source() const = 0;

  /// For a flow: the weight of the `sinkers`, or else a force that stirs.
  virtual lobatto::Coefficient force(Material material) const = 0;

  /// Component c is `offsets[c]` plus `slopes[c]` times the sum of the coordinates.
  virtual lobatto::Coefficient ramp(const std::vector<double> &offsets,
                                    const std::vector<double> &slopes) const = 0;

  enum class Field {
    /// Random everywhere.
    input,
    /// Random, of mean zero, on the free DoFs.
    right_hand_side,
    /// Random on a scattered sample of the free DoFs, so that `energy` has few cells to visit.
    probe
  };

  virtual HostVector vector(Field field) const = 0;

  /// The position, for a problem with one component for each direction.
  virtual HostVector positions() const = 0;

  /// a(input, probe) by `FEValues`. If `constrained`, both fields obey the constraints.
  virtual double energy(const Form &form, const dealii::Quadrature<1> &quadrature,
                        bool constrained) = 0;

  /// The Laplacian with values on the whole boundary, for a discontinuous problem.
  lobatto::Physics interior_penalty() const;

  /// Throws if the space has curved cells, which the check of `kernel` cannot take.
  static void require_straight_cells(const lobatto::Space &space, const std::string &kernel);

  MeshChoice choice;
  std::size_t n_cells = 0, n_dofs = 0;
  /// What deal.II took for the mesh, the DoFs and the constraints.
  double mesh_seconds = 0, dof_seconds = 0;
};
} // namespace bench
