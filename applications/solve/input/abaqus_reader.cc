// From the parts that a file places to one mesh, with its sets and surfaces as groups.

#include "abaqus_reader.h"

#include "abaqus_elements.h"
#include "abaqus_model.h"
#include "errors.h"
#include "text.h"

namespace solve
{
namespace abaqus
{
namespace
{
/// All digits of a name such as SS12 or Surf-12, as for deal.II's own reader.
unsigned int surface_number(const std::string &name)
{
  std::string digits;
  std::copy_if(name.begin(), name.end(), std::back_inserter(digits),
               [](const unsigned char character) { return std::isdigit(character) != 0; });
  return to_number<int>(digits).value_or(0);
}

/// What follows the first hyphen of a name such as Material-12.
unsigned int material_number(const std::string &name)
{
  unsigned int number = 0;
  if (const std::size_t hyphen = name.find('-'); hyphen != std::string::npos)
    std::from_chars(name.data() + hyphen + 1, name.data() + name.size(), number);
  return number;
}

class Assembler
{
public:
  Assembler(const Model &model, MeshBuilder &mesh)
      : model(model), parts(model.placed_parts()), mesh(mesh)
  {
  }

  /// Returns a warning, or an empty text.
  std::string assemble()
  {
    for (const Part &part : parts)
      place(part);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      add_sets(part);
      for (const Block *section : parts[part].sections)
        add_section(*section, part);
      for (const Block *surface : parts[part].surfaces)
        add_surface(*surface, part);
    }
    for (const auto &by_label : elements)
      for (const auto &[label, element] : by_label)
        if (element.number != 0)
          mesh.add_to_group(element.index, group(element.number, ""));
    return missing_set;
  }

private:
  struct PlacedElement
  {
    unsigned int index;
    const Part::Element *source;
    std::vector<unsigned int> nodes;
    /// The material id.
    unsigned int number;
  };

  void place(const Part &part)
  {
    std::map<long, unsigned int> nodes;
    for (const auto &[label, local] : part.nodes) {
      const Position position = part.placement.to_global(local);
      if (!std::isfinite(length_of(position)))
        fail("The node ", label, " is too far out for double precision.");
      nodes[label] = mesh.add_node(position);
    }
    auto &by_label = elements.emplace_back();
    for (const Part::Element &element : part.elements) {
      std::vector<unsigned int> indices;
      for (const long label : element.nodes) {
        if (nodes.count(label) == 0)
          fail("Line ", element.line, " names the node ", label, ", which the file does not have.");
        indices.push_back(nodes[label]);
      }
      by_label.insert(
          {element.label,
           {mesh.add_element(element.type, indices), &element, indices, element.block_number}});
    }
  }

  /// As in Abaqus, a set may have labels that no element has.
  template <typename Ranges>
  std::vector<PlacedElement *> find(const Ranges &list, const std::size_t part)
  {
    std::vector<PlacedElement *> found;
    for (const Part::Members &range : list) {
      auto &by_label =
          elements[range.instance.empty() ? part : model.index_of_instance(range.instance)];
      mesh.count_implied(1);
      for (auto entry = by_label.lower_bound(range.first);
           entry != by_label.end() && entry->first <= range.last; ++entry) {
        mesh.count_implied(1);
        if ((entry->first - range.first) % range.step == 0)
          found.push_back(&entry->second);
        if (const auto next = std::next(entry);
            next != by_label.end() && next->first == entry->first)
          fail("The lines ", entry->second.source->line, " and ", next->second.source->line,
               " give two elements the label ", entry->first, ", which a set or surface names.");
      }
    }
    return found;
  }

  unsigned int group(const unsigned int number, const std::string &name)
  {
    mesh.count_implied(name.size());
    const auto [entry, is_new] = groups.try_emplace({number, name});
    if (is_new)
      entry->second = mesh.add_group({number, name});
    return entry->second;
  }

  /// A part's set has its name in all instances, and the name Instance.Set in each.
  std::vector<unsigned int> groups_named(const std::string &name, const unsigned int number,
                                         const std::size_t part)
  {
    if (part == 0)
      return {group(number, name)};
    return {group(number, name), group(number, parts[part].name + "." + name)};
  }

  void add_sets(const std::size_t part)
  {
    for (const auto &[key, set] : parts[part].sets)
      if (!set.is_internal)
        for (const unsigned int named : groups_named(set.name, 0, part))
          for (const PlacedElement *element : find(set.members, part))
            mesh.add_to_group(element->index, named);
  }

  void add_section(const Block &block, const std::size_t part)
  {
    if (!block.has("MATERIAL") || !block.has("ELSET"))
      return;
    const std::string &material = block.value_of("MATERIAL");
    const std::string &set = block.value_of("ELSET");
    const auto members = parts[part].sets.find(upper_case(set));
    if (members == parts[part].sets.end()) {
      if (missing_set.empty())
        missing_set = "Line " + std::to_string(block.line) + " gives a material to the set " +
                      excerpt(set) + ", which the file does not have.";
      return;
    }
    // The numbers are those of deal.II's own reader, for which a block keeps its own.
    const unsigned int number = block.keyword == "SOLIDSECTION" ? material_number(material) : 0;
    const bool is_block = members->first.rfind("EB", 0) == 0;
    const unsigned int named = group(0, material);
    for (PlacedElement *element : find(members->second.members, part)) {
      mesh.add_to_group(element->index, named);
      if (number != 0 && !(is_block && element->source->block_number != 0))
        element->number = number;
    }
  }

  void add_surface(const Block &block, const std::size_t part)
  {
    const bool has_elements = !block.has("TYPE") || upper_case(block.value_of("TYPE")) == "ELEMENT";
    if (!has_elements || block.has("COMBINE") || block.has("CROP"))
      return;
    const std::string &name = block.value_of("NAME");
    const std::vector<unsigned int> named = groups_named(name, surface_number(name), part);
    for (const DataLine &line : block.data) {
      const std::vector<std::string_view> fields = line.fields();
      const std::string side = upper_case(fields.size() > 1 ? fields[1] : "");
      const auto members = model.members_named(fields[0], parts[part], line.number);
      const std::vector<PlacedElement *> found = find(members, part);
      if (found.empty() && to_number<int>(fields[0]))
        fail("Line ", line.number, " names the element ", fields[0],
             ", which the file does not have.");
      for (const PlacedElement *element : found)
        for (const unsigned int face : add_faces(*element, side, line))
          for (const unsigned int surface : named)
            mesh.add_to_group(face, surface);
    }
  }

  /// With no side given, the surface has those on the boundary.
  std::vector<unsigned int> add_faces(const PlacedElement &element, const std::string &side,
                                      const DataLine &line)
  {
    if (side == "SPOS" || side == "SNEG")
      return {element.index};
    const Shape &shape = element.source->type.shape;
    const auto &faces = faces_of(shape);
    const ElementType type =
        shape.dimension == 3 ? ElementType{shapes::quadrilateral, 4} : ElementType{shapes::line, 2};
    std::vector<unsigned int> added;
    for (std::size_t face = 0; face < faces.size(); ++face)
      if (side.empty() || to_number<std::size_t>(side.substr(1)) == face + 1) {
        std::vector<unsigned int> corners = faces[face];
        for (unsigned int &corner : corners)
          corner = element.nodes[corner];
        added.push_back(mesh.add_element(type, corners, side.empty()));
      }
    if (added.empty() && !faces.empty())
      fail("Line ", line.number, " has ", excerpt(side), " in place of a face from S1 to S",
           faces.size(), ".");
    return added;
  }

  const Model &model;
  const std::deque<Part> &parts;
  MeshBuilder &mesh;
  /// Of each placed part, by label.
  std::vector<std::multimap<long, PlacedElement>> elements;
  std::map<std::pair<unsigned int, std::string>, unsigned int> groups;
  std::string missing_set;
};
} // namespace
} // namespace abaqus

MeshData read_abaqus(const std::string &text, const unsigned int dimension)
{
  const std::vector<abaqus::Block> blocks = abaqus::split_into_blocks(text);
  MeshBuilder builder(text.size());
  const abaqus::Model model(blocks, builder);
  const auto &warnings = model.warnings();
  try {
    const std::string missing_set = abaqus::Assembler(model, builder).assemble();
    MeshData mesh = builder.finish(dimension, {});
    // Gmsh saves the centres of arcs as nodes. A cut would bare faces that the file does not list.
    if (!model.sign_of_cut().empty() && !mesh.lists_whole_boundary)
      fail(model.sign_of_cut());
    for (const auto &[keyword, warning] : warnings)
      mesh.warnings.push_back(warning);
    if (!missing_set.empty())
      mesh.warnings.push_back(missing_set);
    return mesh;
  } catch (const std::runtime_error &error) {
    // What is missing may be in the other file.
    fail(error.what(), warnings.count("INCLUDE") > 0 ? " " + warnings.at("INCLUDE") : "");
  }
}
} // namespace solve
