#include "rigid_motions.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace solve
{
namespace
{
/// The test of linked bodies is dense. More than this many are not tested for their hinges.
constexpr std::size_t max_hinged_bodies = 100;

class DisjointSets
{
public:
  explicit DisjointSets(const std::size_t size) : parents(size)
  {
    std::iota(parents.begin(), parents.end(), 0);
  }

  /// The lowest member of the set.
  unsigned int first_of(unsigned int member)
  {
    while (parents[member] != member)
      member = parents[member] = parents[parents[member]];
    return member;
  }

  void join(const unsigned int a, const unsigned int b)
  {
    const unsigned int first = first_of(a), second = first_of(b);
    parents[std::max(first, second)] = std::min(first, second);
  }

private:
  std::vector<unsigned int> parents;
};

using CellVertices = std::vector<std::vector<unsigned int>>;

DisjointSets join_at_vertices(const CellVertices &cells, const std::size_t n_vertices)
{
  DisjointSets sets(cells.size());
  std::vector<std::optional<unsigned int>> first_cell(n_vertices);
  for (unsigned int cell = 0; cell < cells.size(); ++cell)
    for (const unsigned int vertex : cells[cell]) {
      first_cell[vertex] = first_cell[vertex].value_or(cell);
      sets.join(cell, *first_cell[vertex]);
    }
  return sets;
}

DisjointSets join_at_faces(const CellVertices &cells, const unsigned int dimension)
{
  std::vector<std::pair<std::array<unsigned int, 4>, unsigned int>> faces;
  for (unsigned int cell = 0; cell < cells.size(); ++cell)
    for (unsigned int face = 0; face < 2 * dimension; ++face) {
      std::array<unsigned int, 4> key{};
      for (unsigned int v = 0, n = 0; v < 1U << dimension; ++v)
        if ((v >> face / 2 & 1) == face % 2)
          key.at(n++) = cells[cell][v];
      std::sort(key.begin(), key.end());
      faces.emplace_back(key, cell);
    }
  std::sort(faces.begin(), faces.end());
  DisjointSets sets(cells.size());
  for (std::size_t i = 1; i < faces.size(); ++i)
    if (faces[i].first == faces[i - 1].first)
      sets.join(faces[i].second, faces[i - 1].second);
  return sets;
}

DisjointSets find_bodies(const CellVertices &cells, const std::size_t n_vertices,
                         const unsigned int dimension, const bool may_rotate)
{
  DisjointSets connected = join_at_vertices(cells, n_vertices);
  if (!may_rotate)
    return connected;
  DisjointSets bodies = join_at_faces(cells, dimension);
  std::vector<std::size_t> n_bodies(cells.size());
  for (unsigned int cell = 0; cell < cells.size(); ++cell)
    n_bodies[connected.first_of(cell)] += bodies.first_of(cell) == cell ? 1 : 0;
  for (unsigned int cell = 0; cell < cells.size(); ++cell)
    if (n_bodies[connected.first_of(cell)] > max_hinged_bodies)
      bodies.join(cell, connected.first_of(cell));
  return bodies;
}

/// Eliminates in a positive semidefinite n × n matrix until a pivot is zero on the scale of its
/// block. Returns the null vector, which ends with a 1 at that pivot, or nothing.
std::vector<double> first_null_vector(std::vector<double> matrix, const std::size_t n,
                                      const std::size_t block_size)
{
  const auto at = [&](const std::size_t i, const std::size_t j) -> double & {
    return matrix[i * n + j];
  };
  std::vector<double> traces(n / block_size);
  for (std::size_t i = 0; i < n; ++i)
    traces[i / block_size] += at(i, i);

  for (std::size_t k = 0; k < n; ++k) {
    if (at(k, k) <= 1e-13 * traces[k / block_size]) {
      std::vector<double> vector(k + 1, 1);
      for (std::size_t i = k; i-- > 0;)
        vector[i] =
            -std::inner_product(&vector[i + 1], &vector[k] + 1, &at(i, i + 1), 0.) / at(i, i);
      return vector;
    }
    for (std::size_t i = k + 1; i < n; ++i)
      if (const double factor = at(k, i) / at(k, k); factor != 0)
        for (std::size_t j = i; j < n; ++j)
          at(i, j) -= factor * at(k, j);
  }
  return {};
}

/// Drops what is round-off on this scale.
Position without_noise(Position position, const double scale)
{
  for (double &coordinate : position)
    coordinate = std::abs(coordinate) < 1e-7 * scale ? 0 : coordinate;
  return position;
}
} // namespace

std::string to_text(const FreeMotion &motion, const unsigned int dimension,
                    const unsigned int n_components)
{
  const std::string part = "A part is not held: the one at " + to_text(motion.place, dimension);
  if (n_components == 1)
    return part + " has no Dirichlet or Robin condition and no reaction, so its values are not "
                  "determined.";
  if (motion.shift)
    return (motion.is_whole_mesh ? "Nothing holds the body" : part + " can move") +
           " in the direction " + "xyz"[*motion.shift] +
           ". Each component needs a Dirichlet or Robin condition.";
  return (motion.is_whole_mesh ? "The body" : part) + " can rotate about the " +
         (dimension == 2 ? "point " : "axis along " + to_text(motion.axis, 3) + " through ") +
         to_text(motion.pivot, dimension) + ". Fix more components, so that it cannot.";
}

RigidMotions::RigidMotions(const std::vector<Position> &vertices, const CellVertices &cells,
                           const unsigned int dimension, const unsigned int n_components)
    : n_components(n_components), n_modes(n_components * (n_components + 1) / 2),
      body_of_cell(cells.size())
{
  DisjointSets sets = find_bodies(cells, vertices.size(), dimension, n_components > 1);
  std::vector<double> n_cells;
  std::vector<std::optional<unsigned int>> first_cell(vertices.size());
  for (unsigned int cell = 0; cell < cells.size(); ++cell) {
    Position centre{};
    for (const unsigned int vertex : cells[cell])
      centre = centre + 1. / (1 << dimension) * vertices[vertex];
    if (sets.first_of(cell) == cell) {
      body_of_cell[cell] = bodies.size();
      bodies.push_back({centre, centre, 0});
      n_cells.push_back(0);
    }
    const unsigned int index = body_of_cell[cell] = body_of_cell[sets.first_of(cell)];
    Body &body = bodies[index];
    body.centre = body.centre + 1 / ++n_cells[index] * (centre - body.centre);
    for (const unsigned int vertex : cells[cell]) {
      body.size = std::max(body.size, length_of(vertices[vertex] - body.place));
      first_cell[vertex] = first_cell[vertex].value_or(cell);
      if (body_of_cell[*first_cell[vertex]] != index)
        tie(cell, vertices[vertex], *first_cell[vertex], vertices[vertex]);
    }
  }
  sums.resize(bodies.size() * n_modes * n_modes);
}

/// The shifts, and then the rotations about z, y and x.
std::array<double, 6> RigidMotions::modes_at(const unsigned int body, const Position &point,
                                             const unsigned int component) const
{
  Position direction{};
  direction[component] = 1;
  const Position torque = cross(1 / bodies[body].size * (point - bodies[body].centre), direction);
  std::array<double, 6> values{};
  values[component] = 1;
  for (unsigned int mode = n_components; mode < n_modes; ++mode)
    values[mode] = torque[2 - (mode - n_components)];
  return values;
}

void RigidMotions::hold(const unsigned int cell, const Position &point,
                        const unsigned int component)
{
  const std::size_t body = body_of_cell[cell];
  const std::array<double, 6> values = modes_at(body, point, component);
  for (unsigned int i = 0; i < n_modes; ++i)
    for (unsigned int j = 0; j < n_modes; ++j)
      sums[(body * n_modes + i) * n_modes + j] += values[i] * values[j];
}

void RigidMotions::tie(const unsigned int cell, const Position &point,
                       const unsigned int other_cell, const Position &other_point)
{
  ties.push_back({{{body_of_cell[cell], body_of_cell[other_cell]}}, {{point, other_point}}});
}

bool RigidMotions::is_known_to_be_held(const unsigned int cell) const
{
  return n_modes == 1 && sums[body_of_cell[cell]] > 0;
}

std::vector<double> RigidMotions::supports() const
{
  return {sums.begin(), sums.end()};
}

std::vector<double> RigidMotions::gram_matrix(const std::vector<unsigned int> &linked,
                                              const std::vector<const Tie *> &links,
                                              const std::vector<double> &all_supports) const
{
  const std::size_t m = n_modes, n = linked.size() * m;
  std::vector<long double> matrix(n * n);
  for (std::size_t block = 0; block < linked.size(); ++block)
    for (std::size_t i = 0; i < m; ++i)
      std::copy_n(&all_supports[(linked[block] * m + i) * m], m,
                  &matrix[(block * m + i) * n + block * m]);

  for (const Tie *link : links)
    for (unsigned int component = 0; component < n_components; ++component) {
      std::map<std::size_t, double> difference;
      for (const unsigned int side : {0, 1}) {
        const unsigned int body = link->bodies[side];
        const std::size_t block =
            std::lower_bound(linked.begin(), linked.end(), body) - linked.begin();
        const std::array<double, 6> values = modes_at(body, link->points[side], component);
        for (std::size_t i = 0; i < m; ++i)
          difference[block * m + i] += side == 0 ? values[i] : -values[i];
      }
      for (const auto &[i, a] : difference)
        for (const auto &[j, b] : difference)
          matrix[i * n + j] += a * b;
    }
  return {matrix.begin(), matrix.end()};
}

FreeMotion RigidMotions::describe(const unsigned int body, const unsigned int last_mode,
                                  const double *weights) const
{
  FreeMotion motion{bodies.size() == 1, bodies[body].place, std::nullopt, {}, {}};
  if (last_mode < n_components) {
    motion.shift = last_mode;
    return motion;
  }
  Position shift{}, spin{};
  for (unsigned int mode = 0; mode <= last_mode; ++mode)
    (mode < n_components ? shift[mode] : spin[2 - (mode - n_components)]) = weights[mode];
  const double size = bodies[body].size;
  motion.pivot =
      without_noise(bodies[body].centre + size / dot(spin, spin) * cross(spin, shift), size);
  motion.axis = without_noise(1 / length_of(spin) * spin, 1);
  return motion;
}

std::optional<FreeMotion>
RigidMotions::find_free_motion(const std::vector<double> &all_supports) const
{
  DisjointSets sets(bodies.size());
  for (const Tie &link : ties)
    sets.join(link.bodies[0], link.bodies[1]);
  std::map<unsigned int, std::vector<unsigned int>> linked;
  std::map<unsigned int, std::vector<const Tie *>> links;
  for (unsigned int body = 0; body < bodies.size(); ++body)
    linked[sets.first_of(body)].push_back(body);
  for (const Tie &link : ties)
    links[sets.first_of(link.bodies[0])].push_back(&link);

  for (const auto &[first, members] : linked) {
    const std::vector<double> null_vector = first_null_vector(
        gram_matrix(members, links[first], all_supports), members.size() * n_modes, n_modes);
    if (null_vector.empty())
      continue;
    const std::size_t block = (null_vector.size() - 1) / n_modes;
    FreeMotion motion =
        describe(members[block], (null_vector.size() - 1) % n_modes, &null_vector[block * n_modes]);
    motion.is_whole_mesh = motion.is_whole_mesh || (linked.size() == 1 && n_modes == 1);
    return motion;
  }
  return std::nullopt;
}
} // namespace solve
