#include "mesh_builder.h"

#include "cell_nodes.h"
#include "errors.h"
#include "face_table.h"

#include <algorithm>
#include <optional>

namespace solve
{
namespace
{
constexpr unsigned int no_vertex = -1;

Region united(const Region &a, const Region &b)
{
  Region result;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
  return result;
}

/// Lists each region once.
class RegionList
{
public:
  explicit RegionList(std::vector<Region> &regions) : regions(regions) {}

  unsigned int index_of(const Region &region)
  {
    const auto [entry, is_new] = indices.try_emplace(region, regions.size());
    if (is_new)
      regions.push_back(region);
    return entry->second;
  }

private:
  std::vector<Region> &regions;
  std::map<Region, unsigned int> indices;
};
} // namespace

MeshBuilder::MeshBuilder(const std::size_t file_size) : max_implied(4'000'000 + 4 * file_size) {}

unsigned int MeshBuilder::add_node(const Position &position)
{
  nodes.push_back(position);
  return nodes.size() - 1;
}

unsigned int MeshBuilder::add_group(const Group &group)
{
  groups.push_back(group);
  return groups.size() - 1;
}

unsigned int MeshBuilder::add_element(const ElementType &type,
                                      const std::vector<unsigned int> &nodes, const bool optional)
{
  elements.push_back({type, element_nodes.size(), optional});
  element_nodes.insert(element_nodes.end(), nodes.begin(), nodes.end());
  return elements.size() - 1;
}

void MeshBuilder::add_to_group(const unsigned int element, const unsigned int group)
{
  count_implied(1);
  memberships.emplace_back(element, group);
}

void MeshBuilder::count_implied(const std::size_t n_entries)
{
  n_implied += n_entries;
  if (n_implied > max_implied)
    fail("The groups and copies in the file have more than ", max_implied,
         " entries, which is the limit for a file of its size.");
}

MeshData MeshBuilder::finish(const unsigned int dimension, const Advice &advice)
{
  require_usable(dimension, advice);
  std::sort(memberships.begin(), memberships.end());
  memberships.erase(std::unique(memberships.begin(), memberships.end()), memberships.end());

  MeshData mesh;
  mesh.groups = groups;
  make_cells(mesh, dimension);
  mark_faces(mesh, dimension);
  return mesh;
}

void MeshBuilder::require_usable(const unsigned int dimension, const Advice &advice) const
{
  Survey survey;
  std::set<unsigned int> node_counts;
  for (const Element &element : elements) {
    survey.add(element.type.shape);
    if (element.type.shape.dimension == dimension)
      node_counts.insert(element.type.n_nodes);
    if (element.type.shape.dimension >= 2)
      for (unsigned int i = 0; i < element.type.n_nodes; ++i)
        survey.add(nodes[element_nodes[element.first_node + i]]);
  }
  survey.require_usable(dimension, advice);
  if (node_counts.size() > 1)
    fail("The mesh mixes cells of ", *node_counts.begin(), " and ", *node_counts.rbegin(),
         " nodes, whose faces need not fit. Give all cells one order.");
}

std::vector<unsigned int> MeshBuilder::corners_of(const Element &element) const
{
  const unsigned int *first = &element_nodes[element.first_node];
  return {first, first + element.type.shape.n_vertices};
}

Position MeshBuilder::centre_of(const Element &element) const
{
  Position centre{};
  for (const unsigned int corner : corners_of(element))
    centre = centre + 1. / element.type.shape.n_vertices * nodes[corner];
  return centre;
}

Region MeshBuilder::groups_of(const unsigned int element) const
{
  Region region;
  for (auto entry =
           std::lower_bound(memberships.begin(), memberships.end(), std::pair(element, 0U));
       entry != memberships.end() && entry->first == element; ++entry)
    region.push_back(entry->second);
  return region;
}

void MeshBuilder::add_cell(MeshData &mesh, const Element &element)
{
  const Shape &shape = element.type.shape;
  const unsigned int *cell_nodes = &element_nodes[element.first_node];
  std::vector<Position> positions(element.type.n_nodes);
  for (unsigned int i = 0; i < positions.size(); ++i)
    positions[i] = nodes[cell_nodes[i]];

  const double volume = signed_volume(positions, shape.dimension);
  if (!std::isnormal(volume))
    fail("The cell at ", to_text(centre_of(element), shape.dimension),
         std::isfinite(volume) ? " has no volume." : " is too large for double precision.");
  const bool mirror = volume < 0;

  MeshData::Cell &cell = mesh.cells.emplace_back();
  for (unsigned int v = 0; v < shape.n_vertices; ++v) {
    const unsigned int node = cell_nodes[node_at_corner(mirror ? v ^ 1 : v)];
    if (vertex_of_node[node] == no_vertex) {
      vertex_of_node[node] = mesh.vertices.size();
      mesh.vertices.push_back(nodes[node]);
    }
    cell.vertices[v] = vertex_of_node[node];
  }
  if (element.type.n_nodes > shape.n_vertices)
    for (const Position &position : quadratic_lattice(positions, shape.dimension, mirror))
      mesh.curved_nodes.push_back(position);
}

void MeshBuilder::make_cells(MeshData &mesh, const unsigned int dimension)
{
  vertex_of_node.assign(nodes.size(), no_vertex);
  std::map<std::vector<unsigned int>, unsigned int> cell_with_corners;
  std::vector<Region> groups_of_cell;
  for (unsigned int i = 0; i < elements.size(); ++i) {
    if (elements[i].type.shape.dimension != dimension)
      continue;
    const auto place = [&] { return to_text(centre_of(elements[i]), dimension); };
    std::vector<unsigned int> corners = corners_of(elements[i]);
    std::sort(corners.begin(), corners.end());
    if (std::adjacent_find(corners.begin(), corners.end()) != corners.end())
      fail("The cell at ", place(),
           " has one node at two corners. Collapsed cells are not supported.");

    const auto [entry, is_new] = cell_with_corners.try_emplace(corners, mesh.cells.size());
    if (is_new) {
      add_cell(mesh, elements[i]);
      groups_of_cell.push_back(groups_of(i));
      continue;
    }
    // Gmsh 2.2 lists a cell once for each of its groups.
    Region &region = groups_of_cell[entry->second];
    count_implied(region.size());
    const std::size_t n_before = region.size();
    region = united(region, groups_of(i));
    if (region.size() == n_before)
      fail("The cell at ", place(), " is listed twice.");
  }

  RegionList regions(mesh.cell_regions);
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
    mesh.cells[cell].region = regions.index_of(groups_of_cell[cell]);
}

void MeshBuilder::mark_faces(MeshData &mesh, const unsigned int dimension) const
{
  const FaceTable table(mesh, dimension);
  std::map<FaceKey, std::set<unsigned int>> groups_of_face;
  for (const FaceKey &face : table.boundary_faces())
    groups_of_face[face];

  std::set<FaceKey> listed;
  std::optional<Position> loose_face;
  for (unsigned int i = 0; i < elements.size(); ++i) {
    if (elements[i].type.shape.dimension + 1 != dimension)
      continue;
    std::vector<unsigned int> vertices = corners_of(elements[i]);
    for (unsigned int &vertex : vertices)
      vertex = vertex_of_node[vertex];
    const FaceKey key = face_key(vertices);
    const Region region = groups_of(i);
    if (const auto face = groups_of_face.find(key); face != groups_of_face.end()) {
      face->second.insert(region.begin(), region.end());
      listed.insert(key);
    } else if (!elements[i].is_optional) {
      for (const unsigned int group : region)
        mesh.groups[group].is_inner = true;
      if (!table.contains(key) && !loose_face)
        loose_face = centre_of(elements[i]);
    }
  }
  mesh.lists_whole_boundary = listed.size() == groups_of_face.size();
  if (loose_face)
    mesh.warnings.push_back(std::string("The file has ") + (dimension == 2 ? "lines" : "faces") +
                            " that belong to no cell, as at " + to_text(*loose_face, dimension) +
                            ". They are left out.");

  RegionList regions(mesh.face_regions);
  for (const auto &[face, region] : groups_of_face)
    mesh.boundary_faces[face] = regions.index_of({region.begin(), region.end()});
}
} // namespace solve
