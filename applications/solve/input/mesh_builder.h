#pragma once

#include "mesh_data.h"
#include "survey.h"

namespace solve
{
struct ElementType
{
  Shape shape;
  unsigned int n_nodes;
};

/// Collects the nodes, elements and groups of a file, and makes a mesh of them. Elements of the
/// highest dimension become cells, and those of the next one mark faces.
class MeshBuilder
{
public:
  explicit MeshBuilder(std::size_t file_size);

  /// These return the index of what they add.
  unsigned int add_node(const Position &position);
  unsigned int add_group(const Group &group);
  /// The nodes are in Gmsh's order. An `optional` face is dropped unless it is on the boundary.
  unsigned int add_element(const ElementType &type, const std::vector<unsigned int> &nodes,
                           bool optional = false);

  void add_to_group(unsigned int element, unsigned int group);
  void name_group(unsigned int group, const std::string &name) { groups[group].name = name; }
  const Position &node(const unsigned int index) const { return nodes[index]; }

  /// Counts entries that the file implies and does not list, and throws if they are too many.
  void count_implied(std::size_t n_entries);

  MeshData finish(unsigned int dimension, const Advice &advice);

private:
  struct Element
  {
    ElementType type;
    std::size_t first_node;
    bool is_optional;
  };

  void require_usable(unsigned int dimension, const Advice &advice) const;
  std::vector<unsigned int> corners_of(const Element &element) const;
  Position centre_of(const Element &element) const;
  Region groups_of(unsigned int element) const;
  void add_cell(MeshData &mesh, const Element &element);
  void make_cells(MeshData &mesh, unsigned int dimension);
  void mark_faces(MeshData &mesh, unsigned int dimension) const;

  std::vector<Position> nodes;
  std::vector<Element> elements;
  std::vector<unsigned int> element_nodes;
  std::vector<Group> groups;
  /// Pairs of an element and a group.
  std::vector<std::pair<unsigned int, unsigned int>> memberships;
  std::vector<unsigned int> vertex_of_node;
  std::size_t max_implied, n_implied = 0;
};
} // namespace solve
