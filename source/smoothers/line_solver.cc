// Lines are cut at their joints: DoFs that ranks share, hanging nodes and their masters. The pieces
// are eliminated on the device, and what they leave on the joints is solved by the joints' homes.

#include "backend/elementwise/band_entries.h"
#include "backend/elementwise/on_demand/network_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "smoothers/inner_preconditioners.h"
#include "smoothers/joint_homes.h"
#include "smoothers/joint_solver.h"

namespace lobatto::internal
{
namespace
{
/// The three tables of `BuildNetwork`, one after the other.
std::vector<double> interval_tables(const Basis &basis)
{
  const int n = basis.n_nodes();
  const Matrix mass = basis.mass(), stiffness = basis.stiffness();
  std::vector<double> tables(Size(3) * n);
  for (int i = 0; i < n; ++i) {
    tables[i] = mass(i, i);
    tables[n + i] = stiffness(i, i);
    tables[2 * n + i] = i + 1 < n ? 1 / (basis.nodes[i + 1] - basis.nodes[i]) : 0;
  }
  return tables;
}

DeviceNetwork network_of_cells(const FunctionSpace &space, const CellEnergies &energies)
{
  Backend &backend = space.backend();
  const Size n = space.numbering.dofs.size(), n_nodes = space.basis.n_nodes();
  DeviceNetwork network{Buffer<Index>::zeros(backend, 2 * n), Buffer<double>::zeros(backend, 2 * n),
                        Buffer<double>::zeros(backend, n)};
  for_each(backend, n, Fill<Index>{network.links.data(), no_index});
  const DeviceSubstitutions constraints(backend, space.numbering.constraints);
  const Buffer<double> tables(backend, interval_tables(space.basis));
  for (const bool weighs : {false, true})
    for_rows(backend, space.mesh->n_cells(),
             BuildNetwork{weighs, energies.view(), space.numbering.cell_dofs.data(),
                          constraints.view(), network.view(), tables.data(),
                          tables.data() + n_nodes, tables.data() + 2 * n_nodes});
  return network;
}

/// Collective.
DofSet joints_of(const Numbering &numbering)
{
  DofSet joints(numbering.dofs.size());
  for (Index ghost = numbering.dofs.n_owned(); ghost < numbering.dofs.size(); ++ghost)
    joints.insert(ghost);
  numbering.dofs.flag_at_owners(joints);
  const SubstitutionsView constraints = numbering.constraints.view();
  numbering.constraints.combined().for_each([&](const Index dof) {
    if (constraints.direct_index(dof) != needs_combination)
      return;
    joints.insert(dof);
    for (const Summand master : constraints.of(dof))
      joints.insert(master.dof);
  });
  return joints;
}

/// Its nodes are `members`, which are the counted `joints`.
JointNetwork network_of_joints(const Numbering &numbering, const NetworkView &network,
                               const DofSet &joints, const std::vector<Index> &members,
                               const std::vector<CondensedChain> &chains)
{
  Backend &backend = *numbering.backend;
  Buffer<NetworkNode> on_device(backend, members.size());
  for_each(backend, members.size(),
           ReadNetworkNodes{network, OnDevice(backend, members).data(), on_device.data()});
  const std::vector<NetworkNode> nodes = on_device.download();

  const DofSetView numbers = joints.view();
  const auto number = [&](const Index dof) { return dof != no_index ? numbers.number(dof) : dof; };
  // Each edge is taken from its later end. A hanging node has all of its edges.
  const auto order = [&](const Index dof) {
    return std::pair(numbering.constraints.has(dof), dof);
  };
  JointNetwork result;
  for (Index k = 0; k < members.size(); ++k) {
    result.ground.push_back(nodes[k].ground);
    for (int side = 0; side < 2; ++side)
      if (const Index other = nodes[k].neighbours[side];
          joints.contains(other) && order(other) < order(members[k]))
        result.edges.push_back({k, number(other), nodes[k].conductances[side]});
    if (const Summands row = numbering.constraints.of(members[k]);
        numbering.constraints.direct_index(members[k]) == needs_combination)
      result.rows.set(k, row.size(), [&](const Size m) {
        return Summand{number(row[m].dof), row[m].weight};
      });
  }
  for (CondensedChain chain : chains) {
    chain.edge = {number(chain.edge.a), number(chain.edge.b), chain.edge.conductance};
    result.add(chain);
  }

  // A hanging node on no line would only tie its masters to one home.
  std::vector<bool> is_linked(result.size());
  for (const CondensedChain &chain : chains)
    for (const Index end : {chain.edge.a, chain.edge.b})
      if (end != no_index)
        is_linked[number(end)] = true;
  for (const Edge &edge : result.edges)
    is_linked[edge.a] = is_linked[edge.b] = true;
  for (const Index node : result.rows.present().all())
    if (!is_linked[node]) {
      result.lump_ground(node);
      result.rows.erase(node);
    }
  return result;
}

template <typename Number>
class LineSolver final : public ScaledMap<Number>
{
public:
  LineSolver(MatrixFreeOperator<Number> &matrix, const CellEnergies &energies,
             const DiagonalMap<Number> &jacobi)
      : ScaledMap<Number>(matrix.range), space(*matrix.space), backend(space.backend()),
        scales(space.layout()->template allocate<Number>())
  {
    const Communicator &ranks = space.communicator();
    const Numbering &numbering = space.numbering;
    const Index *positions = space.restriction.positions().data();
    DofSet joints = joints_of(numbering);
    const bool has_boundary_terms = !matrix.form().boundary.empty();
    if (has_boundary_terms)
      matrix.compute_boundary_diagonal(scales.data());

    std::vector<Index> members;
    const JointNetwork own = ranks.agree_on([&] {
      DeviceNetwork network = network_of_cells(space, energies);
      for_each(backend, has_boundary_terms ? space.n_owned() : 0,
               AddToGround<Number>{network.ground.data(), scales.data(), positions});
      std::vector<CondensedChain> condensed;
      pieces.emplace(backend, network.view(), joints, positions, false, condensed);
      joints.count();
      members = joints.all();
      for_each(backend, space.n_owned(),
               ScaleOffLines<Number>{network.view(), DeviceDofSet(backend, joints).view,
                                     DeviceDofSet(backend, numbering.constraints.present()).view,
                                     positions, jacobi.entries.data(), scales.data()});
      return network_of_joints(numbering, network.view(), joints, members, condensed);
    });
    JointHomes homes(backend, numbering.dofs, members, own);
    ranks.agree([&] { connect(joints, members, std::move(homes)); });
    this->before = scales.data();
  }

  const Number *multiply_core(Number *x) override
  {
    Number *at_home = joint_values.data(), *abroad = at_home + n_at_home;
    joint_values.set_zero();
    for_each(backend, joint_places.size(),
             MoveEntries<Number, Number>{at_home, joint_places.data(), x, joint_positions.data()});
    pieces->forward(x, at_home);
    exchange->start_export(abroad);
    exchange->finish_export(at_home);
    joint_solver->solve(at_home);
    exchange->start_import(at_home);
    exchange->finish_import(abroad);
    pieces->backward(x, at_home);
    for_each(backend, joint_places.size(),
             MoveEntries<Number, Number>{x, joint_positions.data(), at_home, joint_places.data()});
    return x;
  }

private:
  void connect(const DofSet &joints, const std::vector<Index> &members, JointHomes homes)
  {
    pieces->place_joints([&](const Index dof) { return homes.places[joints.view().number(dof)]; });
    std::vector<Index> dofs, places;
    for (Size k = 0; k < members.size() && members[k] < space.n_owned(); ++k)
      if (!space.numbering.constraints.has(members[k])) {
        dofs.push_back(members[k]);
        places.push_back(homes.places[k]);
      }
    joint_positions = {backend, entries_at(backend, space.restriction.positions().data(), dofs)};
    joint_places = {backend, places};
    n_at_home = homes.network.size();
    plan = std::move(homes.plan);
    joint_values = Buffer<Number>(backend, n_at_home + plan.n_ghosts);
    exchange.emplace(backend, space.communicator(), plan);
    joint_solver.emplace(backend, std::move(homes.network));
  }

  const FunctionSpace &space;
  Backend &backend;
  Buffer<Number> scales;
  std::optional<Chains<Number>> pieces;

  /// The joints that are at home here, then those of this rank that are not.
  Buffer<Number> joint_values;
  Index n_at_home = 0;
  // Of the free, owned joints: in a vector, and in `joint_values`.
  Buffer<Index> joint_positions, joint_places;
  GhostPlan plan;
  std::optional<GhostExchange<Number>> exchange;
  std::optional<JointSolver<Number>> joint_solver;
};
} // namespace

template <typename Number>
std::unique_ptr<LinearMap<Number>> make_line_solver(MatrixFreeOperator<Number> &matrix,
                                                    const CellEnergies &energies,
                                                    const DiagonalMap<Number> &jacobi)
{
  return std::make_unique<LineSolver<Number>>(matrix, energies, jacobi);
}

template std::unique_ptr<LinearMap<float>>
make_line_solver(MatrixFreeOperator<float> &, const CellEnergies &, const DiagonalMap<float> &);
template std::unique_ptr<LinearMap<double>>
make_line_solver(MatrixFreeOperator<double> &, const CellEnergies &, const DiagonalMap<double> &);
} // namespace lobatto::internal
