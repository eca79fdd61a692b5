// Follows the chapter "File formats" of Gmsh's reference manual. No count in the file reserves
// memory, and each pass of a loop reads something, so a wrong count runs into the end of the file.

#include "gmsh_reader.h"

#include "files.h"
#include "gmsh_values.h"
#include "mesh_builder.h"

#include <unordered_map>

namespace solve
{
namespace
{
const ElementType &gmsh_element_type(const long number)
{
  using namespace shapes;
  static const std::map<long, ElementType> types = {
      {1, {line, 2}},           {2, {triangle, 3}},      {3, {quadrilateral, 4}},
      {4, {tetrahedron, 4}},    {5, {hexahedron, 8}},    {6, {prism, 6}},
      {7, {pyramid, 5}},        {8, {line, 3}},          {9, {triangle, 6}},
      {10, {quadrilateral, 9}}, {11, {tetrahedron, 10}}, {12, {hexahedron, 27}},
      {13, {prism, 18}},        {14, {pyramid, 14}},     {15, {point, 1}},
      {16, {quadrilateral, 8}}, {17, {hexahedron, 20}},  {18, {prism, 15}},
      {19, {pyramid, 13}}};
  const auto type = types.find(number);
  if (type == types.end())
    fail("The file has the element type ", number,
         ". Only quadrilaterals and hexahedra of first "
         "and second order are supported. In Gmsh, set Mesh.ElementOrder = 2.");
  return type->second;
}

class GmshReader
{
public:
  explicit GmshReader(const std::string_view text) : words(text), values(words), mesh(text.size())
  {
  }

  MeshData read(const unsigned int dimension)
  {
    words.skip_past("$MeshFormat");
    read_format();
    while (!words.is_at_end())
      if (const std::string_view word = words.next(); word[0] == '$')
        read_section(std::string(word.substr(1)));
    if (!has_elements)
      fail("The file ends early, or was saved before the geometry was meshed.");
    return mesh.finish(dimension,
                       {" In Gmsh, set Mesh.RecombineAll = 1 and Mesh.SubdivisionAlgorithm = 1.",
                        " In Gmsh, set Mesh.SubdivisionAlgorithm = 2.",
                        " If there are physical groups, Gmsh saves only their elements: put the "
                        "cells into one too."});
  }

private:
  /// A dimension and a tag, which name an entity or a physical group.
  using Key = std::pair<long, long>;

  void read_format()
  {
    const auto version = words.number<double>();
    if ((version < 2 || version > 2.2) && version != 4.1)
      fail("The Gmsh format is ", version, ". Save the mesh in format 2.2 or 4.1.");
    is_legacy = version < 3;
    const bool is_binary = words.number() != 0;
    const long data_size = words.number();
    if (is_binary)
      values.switch_to_binary(data_size);
    words.expect("$EndMeshFormat");
  }

  void read_section(const std::string &name)
  {
    if (name == "PhysicalNames")
      read_names();
    else if (name == "Entities" && !is_legacy)
      read_entities();
    else if (name == "PartitionedEntities")
      fail("The mesh is partitioned. Save it in one piece.");
    else if (name == "Nodes" || name == "ParametricNodes")
      is_legacy ? read_legacy_nodes(name != "Nodes") : read_nodes();
    else if (name == "Elements") {
      is_legacy ? read_legacy_elements() : read_elements();
      has_elements = true;
    } else if (name.rfind("End", 0) == 0)
      fail("The file has ", excerpt("$" + name), " without the start of that section.");
    else {
      words.skip_text_past("$End" + name);
      return;
    }
    words.expect("$End" + name);
  }

  /// The sign of a physical tag is the orientation of an entity in the group.
  unsigned int group(const long dimension, const long tag)
  {
    const auto [entry, is_new] = groups.try_emplace({dimension, std::abs(tag)});
    if (is_new)
      entry->second = mesh.add_group({static_cast<unsigned int>(std::abs(tag)), ""});
    return entry->second;
  }

  /// They are text in binary files too.
  void read_names()
  {
    words.number();
    while (words.peek()[0] != '$') {
      const long dimension = words.number();
      const long tag = words.number<std::int32_t>();
      mesh.name_group(group(dimension, tag), std::string(unquoted(words.rest_of_line())));
    }
  }

  /// The head of a section. For nodes and elements, the first is the number of blocks.
  std::array<std::uint64_t, 4> read_four_sizes()
  {
    values.start_block();
    return {{values.size(), values.size(), values.size(), values.size()}};
  }

  void read_entities()
  {
    if (has_elements)
      fail("The file has $Entities after $Elements.");
    const auto counts = read_four_sizes();
    for (long dimension = 0; dimension < 4; ++dimension)
      for (auto n_entities = counts[dimension]; n_entities > 0; --n_entities) {
        std::vector<unsigned int> &entity_groups = entities[{dimension, values.integer()}];
        values.skip_reals(dimension == 0 ? 3 : 6);
        for (auto n_tags = values.size(); n_tags > 0; --n_tags)
          if (const long tag = values.integer(); tag != 0)
            entity_groups.push_back(group(dimension, tag));
        for (auto n_bounds = dimension == 0 ? 0 : values.size(); n_bounds > 0; --n_bounds)
          values.integer();
      }
  }

  void read_node(const std::uint64_t tag)
  {
    const Position position = values.position();
    const auto [entry, is_new] = nodes.try_emplace(tag);
    if (is_new)
      entry->second = mesh.add_node(position);
    else if (mesh.node(entry->second) != position)
      fail("The node ", tag, " is listed twice, in different places.");
  }

  void read_nodes()
  {
    for (auto n_blocks = read_four_sizes()[0]; n_blocks > 0; --n_blocks) {
      const long dimension = values.integer();
      values.integer();
      const long n_parameters = values.integer() != 0 ? dimension : 0;
      std::vector<std::uint64_t> tags;
      for (auto n_nodes = values.size(); n_nodes > 0; --n_nodes)
        tags.push_back(values.size());
      for (const std::uint64_t tag : tags) {
        read_node(tag);
        values.skip_reals(n_parameters);
      }
    }
  }

  void read_legacy_nodes(const bool are_parametric)
  {
    long n_nodes = words.number();
    for (values.start_block(); n_nodes > 0; --n_nodes) {
      read_node(read_tag());
      if (are_parametric) {
        const long dimension = values.integer();
        values.integer();
        values.skip_reals(dimension < 3 ? dimension : 0);
      }
    }
  }

  std::uint64_t read_tag() { return is_legacy ? values.integer() : values.size(); }

  unsigned int read_element(const ElementType &type, const std::uint64_t element_tag)
  {
    std::vector<unsigned int> indices(type.n_nodes);
    for (unsigned int &index : indices) {
      const std::uint64_t tag = read_tag();
      const auto node = nodes.find(tag);
      if (node == nodes.end()) {
        words.require_more();
        fail("The element ", element_tag, " names the node ", tag,
             ", which the file does not have.");
      }
      index = node->second;
    }
    return mesh.add_element(type, indices);
  }

  void read_elements()
  {
    for (auto n_blocks = read_four_sizes()[0]; n_blocks > 0; --n_blocks) {
      const Key entity{values.integer(), values.integer()};
      const ElementType &type = gmsh_element_type(values.integer());
      const std::vector<unsigned int> &entity_groups = entities[entity];
      for (auto n_elements = values.size(); n_elements > 0; --n_elements) {
        const unsigned int element = read_element(type, values.size());
        for (const unsigned int entity_group : entity_groups)
          mesh.add_to_group(element, entity_group);
      }
    }
  }

  /// The first tag is the physical one.
  void read_legacy_element(const long element_tag, const ElementType &type, const long n_tags)
  {
    const long physical_tag = n_tags > 0 ? values.integer() : 0;
    for (long i = 1; i < n_tags; ++i)
      values.integer();
    const unsigned int element = read_element(type, element_tag);
    if (physical_tag != 0)
      mesh.add_to_group(element, group(type.shape.dimension, physical_tag));
  }

  /// In binary, elements with one type and number of tags follow a common head.
  void read_legacy_elements()
  {
    long n_left = words.number();
    values.start_block();
    while (n_left > 0)
      if (values.is_binary()) {
        const ElementType &type = gmsh_element_type(values.integer());
        const long n_following = values.integer();
        const long n_tags = values.integer();
        for (long i = 0; i < n_following; ++i, --n_left)
          read_legacy_element(values.integer(), type, n_tags);
      } else {
        const long element_tag = values.integer();
        const ElementType &type = gmsh_element_type(values.integer());
        read_legacy_element(element_tag, type, values.integer());
        --n_left;
      }
  }

  Words words;
  GmshValues values;
  MeshBuilder mesh;
  bool is_legacy = false;
  bool has_elements = false;
  std::unordered_map<std::uint64_t, unsigned int> nodes;
  std::map<Key, unsigned int> groups;
  /// With their groups.
  std::map<Key, std::vector<unsigned int>> entities;
};
} // namespace

MeshData read_gmsh(const std::string &bytes, const unsigned int dimension)
{
  // The number 1 in the head of a binary file has bytes of zero, which no UTF-8 text has.
  if (bytes.find("$MeshFormat") != std::string::npos && bytes.find('\0') != std::string::npos) {
    if (bytes.find("$MeshFormat\r") != std::string::npos)
      fail("The binary file is damaged: an editor or a transfer has changed its line ends.");
    return GmshReader(bytes).read(dimension);
  }
  const std::string text = to_clean_text(bytes);
  if (text.find("$MeshFormat") == std::string::npos)
    fail("The file has no $MeshFormat. Save it from Gmsh, in format 2.2 or 4.1.");
  return GmshReader(text).read(dimension);
}
} // namespace solve
