#include "abaqus_part.h"

#include "abaqus_elements.h"
#include "errors.h"
#include "text.h"

namespace solve::abaqus
{
namespace
{
unsigned int block_number_in(const std::string &set_name)
{
  unsigned int number = 0;
  if (upper_case(set_name).rfind("EB", 0) == 0)
    std::from_chars(set_name.data() + 2, set_name.data() + set_name.size(), number);
  return number;
}
} // namespace

void Part::read_nodes(const Block &block, const Frame &frame)
{
  if (block.has("SYSTEM") && upper_case(block.value_of("SYSTEM")) != "R")
    fail("Line ", block.line,
         " gives nodes in cylindrical or spherical coordinates, which are "
         "not supported.");
  for (const DataLine &line : block.data) {
    const long label = line.to_label(line.fields().front());
    const Position position = frame.to_global(line.position_at(1));
    if (nodes.try_emplace(label, position).first->second != position)
      fail("Line ", line.number, " gives the node ", label, " a second place.");
  }
}

void Part::read_elements(const Block &block)
{
  const ElementType type = element_type_of(block);
  Set *set = block.has("ELSET") ? &set_named(block.value_of("ELSET")) : nullptr;
  const unsigned int block_number = set != nullptr ? block_number_in(set->name) : 0;

  std::vector<long> labels;
  for (const DataLine &line : block.data) {
    for (const std::string_view field : line.fields())
      labels.push_back(line.to_label(field));
    const bool is_last = &line == &block.data.back();
    if (labels.size() <= type.n_nodes && line.text.back() == ',' && !is_last)
      continue;
    if (labels.size() != type.n_nodes + 1)
      fail("Line ", line.number, " ends an element of ", labels.size() - 1,
           " nodes, but its type has ", type.n_nodes, ".",
           is_last && labels.size() <= type.n_nodes ? " Is the file cut off?" : "");
    elements.push_back({labels[0], line.number, type,
                        in_gmsh_order({labels.begin() + 1, labels.end()}, type), block_number});
    if (set != nullptr)
      set->members.insert({"", labels[0], labels[0], 1});
    labels.clear();
  }
}

Part::Set &Part::set_named(const std::string &set_name)
{
  return sets.try_emplace(upper_case(set_name), Set{set_name, false, {}}).first->second;
}

std::size_t Part::n_entries() const
{
  std::size_t count = nodes.size() + elements.size() + sections.size();
  for (const auto &[key, set] : sets)
    count += key.size() + set.members.size();
  for (const Block *surface : surfaces)
    count += 1 + surface->data.size();
  return count;
}
} // namespace solve::abaqus
