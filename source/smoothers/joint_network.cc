// A line of fine cells ends at a hanging node, yet the functions that are constant along it go on
// through the coarse cells. Eliminated, such a line is an edge between two hanging nodes, with the
// energy c (δ · x)², where δ is the difference of their rows. Along each coarse line δ adds up to
// zero, so δ · x = Σ f_e Δx_e over that line's edges, with partial sums f. By Cauchy–Schwarz the
// energy is at most c Σ|f| · Σ |f_e| Δx_e², which is tridiagonal again. The sweeps still use the
// true rows, so only the mass matrix across the lines is approximated.

#include "smoothers/joint_network.h"

#include "algebra/components.h"

#include <array>
#include <cmath>

namespace lobatto::internal
{
namespace
{
using EdgePair = std::array<Index, 2>;

Index other_end(const Edge &edge, const Index node)
{
  return edge.a == node ? edge.b : edge.a;
}

bool is_between_free_nodes(const JointNetwork &network, const Edge &edge)
{
  return !network.rows.has(edge.a) && !network.rows.has(edge.b);
}

/// For each node its two strongest edges between free nodes, or `no_index`.
std::vector<EdgePair> strongest_edges(const JointNetwork &network)
{
  std::vector<EdgePair> best(network.size(), {{no_index, no_index}});
  for (Index e = 0; e < network.edges.size(); ++e)
    if (is_between_free_nodes(network, network.edges[e]))
      for (const Index node : {network.edges[e].a, network.edges[e].b}) {
        Index candidate = e;
        for (Index &known : best[node])
          if (candidate != no_index &&
              (known == no_index ||
               network.edges[known].conductance < network.edges[candidate].conductance))
            std::swap(known, candidate);
      }
  return best;
}

/// The master that a dependent node is nearest to, unless there is a tie.
Summand nearest_master(const Summands &row)
{
  Summand best{no_index, 0};
  double second = 0;
  for (const Summand master : row) {
    second = std::max(second, std::min(master.weight, best.weight));
    best = master.weight > best.weight ? master : best;
  }
  return second < best.weight - 1e-6 ? best : Summand{no_index, 0};
}

/// Where a coarse line meets fine cells and no fine line continues it, the nearest one stands in.
void bridge_gaps(JointNetwork &network)
{
  DisjointSets lines(network.size());
  std::vector<int> degrees(network.size());
  const auto connect = [&](const Edge &edge) {
    lines.join(edge.a, edge.b);
    ++degrees[edge.a];
    ++degrees[edge.b];
  };
  std::vector<std::pair<Size, Edge>> bridges;
  for (const Edge &edge : network.edges)
    if (is_between_free_nodes(network, edge))
      connect(edge);
    else if (const Summands row = network.rows.of(edge.a); network.rows.has(edge.b)) {
      const Summand a = nearest_master(row), b = nearest_master(network.rows.of(edge.b));
      if (a.dof != no_index && b.dof != no_index && std::abs(a.weight - b.weight) < 1e-6)
        bridges.push_back({row.size(), {a.dof, b.dof, 0.01 * edge.conductance}});
    }
  // Those on the edges of a coarse face come first: the others may span more than one gap.
  std::stable_sort(bridges.begin(), bridges.end(),
                   [](const auto &x, const auto &y) { return x.first < y.first; });
  for (const auto &[n_masters, edge] : bridges)
    if (degrees[edge.a] < 2 && degrees[edge.b] < 2 &&
        lines.first_of(edge.a) != lines.first_of(edge.b))
      connect(network.edges.emplace_back(edge));
}

/// The free nodes, line by line, and flows along the lines.
class LineFlows
{
public:
  explicit LineFlows(JointNetwork &joints) : network(joints), places(joints.size(), no_index)
  {
    const std::vector<EdgePair> edges = strongest_edges(network);
    for (const bool takes_rings : {false, true})
      for (Index start = 0; start < network.size(); ++start)
        if (places[start] == no_index && (takes_rings || edges[start][1] == no_index))
          trace(start, edges);
  }

  /// Finds the flow for an edge of dependent nodes. Returns whether the lines can carry it, but for
  /// what goes to fixed DoFs.
  bool plan(const Edge &edge)
  {
    delta.clear();
    for (const auto &[node, sign] : {std::pair(edge.a, 1.), std::pair(edge.b, -1.)}) {
      if (!network.rows.has(node))
        delta.push_back({places[node], sign});
      for (const Summand master : network.rows.of(node))
        delta.push_back({places[master.dof], sign * master.weight});
    }
    internal::simplify(delta, 1e-12);
    double left_over = 0, net = 0;
    for (Size k = 0; k < delta.size(); ++k)
      if (continues(k))
        delta[k + 1].weight += delta[k].weight;
      else {
        left_over += std::abs(delta[k].weight);
        net += delta[k].weight;
      }
    return left_over < 1e-6 || std::abs(net) > 1e-6;
  }

  /// Adds the planned flow.
  void add(const double conductance)
  {
    double total = 0;
    for (const Summand &flow : delta)
      total += std::abs(flow.weight);
    // Weights of both signs inflate the bound, but cancel in the true energy.
    total = std::min(total, 1.);
    for (Size k = 0; k < delta.size(); ++k) {
      const double share = conductance * total * std::abs(delta[k].weight);
      if (!continues(k)) {
        network.ground[stations[delta[k].dof].node] += share;
        continue;
      }
      // Scaling all edges of a path alike raises its conductance by the share. But where one
      // edge has nearly all the resistance, the others need not grow with it.
      const double n_edges = delta[k + 1].dof - delta[k].dof;
      double resistance = 0;
      for (Index place = delta[k].dof; place < delta[k + 1].dof; ++place)
        resistance += stations[place].resistance;
      for (Index place = delta[k].dof; place < delta[k + 1].dof; ++place)
        network.edges[stations[place].edge].conductance +=
            share * std::min(n_edges, resistance / stations[place].resistance);
    }
  }

private:
  struct Station
  {
    Index node, line;
    // Toward the next station, before any flow was added.
    Index edge;
    double resistance;
  };

  void trace(const Index start, const std::vector<EdgePair> &edges)
  {
    for (Index node = start, edge = no_index; node != no_index && places[node] == no_index;) {
      places[node] = static_cast<Index>(stations.size());
      edge = edges[node][edges[node][0] == edge ? 1 : 0];
      stations.push_back(
          {node, start, edge, edge != no_index ? 1 / network.edges[edge].conductance : 0});
      node = edge != no_index ? other_end(network.edges[edge], node) : no_index;
    }
  }

  bool continues(const Size k) const
  {
    return k + 1 < delta.size() && stations[delta[k].dof].line == stations[delta[k + 1].dof].line;
  }

  JointNetwork &network;
  std::vector<Index> places;
  std::vector<Station> stations;
  /// By place: the flow to the next entry on the same line, or else to ground.
  Combination delta;
};

/// Whether an edge has no free end that elimination could still remove.
bool is_closed(const JointNetwork &network, const Edge &edge)
{
  const Index free = network.rows.has(edge.a) ? edge.b : edge.a;
  const Summands row = network.rows.of(other_end(edge, free));
  return network.rows.has(free) || std::count(row.dofs, row.dofs + row.count, free) > 0;
}
} // namespace

void JointNetwork::add(const CondensedChain &chain)
{
  if (chain.edge.a != no_index)
    ground[chain.edge.a] += chain.ground_a;
  if (chain.edge.b != no_index)
    ground[chain.edge.b] += chain.ground_b;
  if (chain.edge.a != no_index && chain.edge.b != no_index)
    edges.push_back(chain.edge);
}

void JointNetwork::simplify()
{
  for (Edge &edge : edges)
    if (edge.a > edge.b)
      std::swap(edge.a, edge.b);
  std::sort(edges.begin(), edges.end(),
            [](const Edge &x, const Edge &y) { return std::pair(x.a, x.b) < std::pair(y.a, y.b); });
  std::vector<Edge> kept;
  for (const Edge &edge : edges)
    if (!kept.empty() && kept.back().a == edge.a && kept.back().b == edge.b)
      kept.back().conductance += edge.conductance;
    else if (edge.a != edge.b && std::isnormal(edge.conductance))
      kept.push_back(edge);
  edges = std::exchange(kept, {});

  const std::vector<EdgePair> best = strongest_edges(*this);
  for (Index e = 0; e < edges.size(); ++e) {
    const auto keeps = [&](const Index node) { return best[node][0] == e || best[node][1] == e; };
    if (!is_between_free_nodes(*this, edges[e]) || (keeps(edges[e].a) && keeps(edges[e].b)))
      kept.push_back(edges[e]);
    else
      for (const Index node : {edges[e].a, edges[e].b})
        ground[node] += edges[e].conductance;
  }
  edges = std::move(kept);
}

bool JointNetwork::route(const Urgency urgency)
{
  const auto is_free = [&](const Edge &edge) { return is_between_free_nodes(*this, edge); };
  if (std::all_of(edges.begin(), edges.end(), is_free))
    return false;
  bridge_gaps(*this);
  LineFlows flows(*this);
  bool has_moved = false;
  for (Edge &edge : edges) {
    if (is_free(edge) || (urgency != Urgency::all && !is_closed(*this, edge)))
      continue;
    if (flows.plan(edge) || urgency != Urgency::none) {
      flows.add(std::exchange(edge.conductance, 0));
      has_moved = true;
    }
  }
  edges.erase(std::remove_if(edges.begin(), edges.end(),
                             [](const Edge &edge) { return edge.conductance == 0; }),
              edges.end());
  return has_moved;
}

void JointNetwork::lump_ground(const Index node)
{
  for (const Summand master : rows.of(node))
    ground[master.dof] += master.weight * master.weight * ground[node];
  ground[node] = 0;
}
} // namespace lobatto::internal
