#include "abaqus_model.h"

#include "errors.h"
#include "text.h"

namespace solve::abaqus
{
namespace
{
Part::Members generated_range(const DataLine &line, const std::string &instance)
{
  const std::vector<std::string_view> fields = line.fields();
  const Part::Members range{instance, line.to_label(fields[0]),
                            line.to_label(fields.size() > 1 ? fields[1] : ""),
                            fields.size() > 2 ? line.to_label(fields[2]) : 1};
  if (range.last < range.first || range.step < 1)
    fail("Line ", line.number, " needs a first label, a last one, and a positive step.");
  return range;
}

void refuse_generated_mesh(const Block &block)
{
  for (const char *keyword : {"NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY", "IMPORT"})
    if (block.keyword == keyword)
      fail("Line ", block.line, " has *", keyword,
           ", which is not supported. Export the mesh with all nodes and elements listed.");
  for (const char *keyword : {"NODE", "ELEMENT", "ELSET", "SURFACE"})
    if (block.keyword == keyword && block.has("INPUT"))
      fail("Line ", block.line, " takes its data from another file. Put them in its place.");
}
} // namespace

Model::Model(const std::vector<Block> &blocks, MeshBuilder &mesh) : mesh(mesh)
{
  for (const Block &block : blocks) {
    refuse_generated_mesh(block);
    read_block(block);
  }
  if (!blocks.empty())
    look_for_cut(blocks.back());
  if (instances.empty())
    for (auto &[key, part] : parts) {
      instances[key] = placed.size();
      placed.push_back(std::move(part));
    }
}

void Model::read_block(const Block &block)
{
  const std::string &keyword = block.keyword;
  if (keyword == "NODE")
    current->read_nodes(block, node_frame);
  else if (keyword == "ELEMENT") {
    current->read_elements(block);
    if (upper_case(block.value_of("TYPE")).find("AX") != std::string::npos)
      omissions.try_emplace(keyword, "Line " + std::to_string(block.line) +
                                         " has axisymmetric elements, which are taken as plane.");
  } else if (keyword == "ELSET")
    read_set(block);
  else if (keyword == "SURFACE")
    current->surfaces.push_back(&block);
  else if (keyword == "SOLIDSECTION" || keyword == "SHELLSECTION" || keyword == "MEMBRANESECTION")
    current->sections.push_back(&block);
  else if (keyword == "SYSTEM")
    node_frame = frame_of_system(block);
  else if (keyword == "ASSEMBLY" || keyword == "ENDASSEMBLY")
    is_in_assembly = keyword == "ASSEMBLY";
  else if (keyword == "PART")
    start_part(block);
  else if (keyword == "INSTANCE")
    start_instance(block);
  else if (keyword == "ENDPART" || keyword == "ENDINSTANCE") {
    current = &placed.front();
    node_frame = {};
  } else if (keyword == "INCLUDE")
    omissions.try_emplace(keyword, "Line " + std::to_string(block.line) +
                                       " has *Include, whose file is not read.");
}

void Model::start_part(const Block &block)
{
  const std::string name = block.has("NAME") ? block.options.at("NAME") : "";
  const auto [entry, is_new] = parts.try_emplace(upper_case(name));
  if (!is_new)
    fail("Line ", block.line, " starts a second part named ", excerpt(name), ".");
  current = &entry->second;
  current->name = name;
}

void Model::start_instance(const Block &block)
{
  const std::string &name = block.value_of("NAME");
  const auto part = parts.find(upper_case(block.value_of("PART")));
  if (part == parts.end())
    fail("Line ", block.line, " has an instance of ", excerpt(block.value_of("PART")),
         ", but the file has no such part before it.");
  if (!instances.try_emplace(upper_case(name), placed.size()).second)
    fail("Line ", block.line, " starts a second instance named ", excerpt(name), ".");
  mesh.count_implied(part->second.n_entries());
  current = &placed.emplace_back(part->second);
  current->name = name;
  current->placement = frame_of_instance(block);
}

void Model::read_set(const Block &block)
{
  const std::string instance = block.has("INSTANCE") ? upper_case(block.value_of("INSTANCE")) : "";
  if (!instance.empty() && instances.count(instance) == 0)
    fail("Line ", block.line, " names an instance that the file does not have.");

  Part::Set &set = current->set_named(block.value_of("ELSET"));
  set.is_internal = block.has("INTERNAL");
  const auto add = [&](Part::Members members) {
    if (members.instance.empty())
      members.instance = instance;
    mesh.count_implied(1 + members.instance.size() / sizeof(members));
    set.members.insert(std::move(members));
  };
  const Part &owner = instance.empty() ? *current : placed[instances.at(instance)];
  for (const DataLine &line : block.data)
    if (block.has("GENERATE"))
      add(generated_range(line, instance));
    else
      for (const std::string_view field : line.fields())
        for (const Part::Members &members : members_named(field, owner, line.number))
          add(members);
}

std::vector<Part::Members> Model::members_named(const std::string_view field, const Part &part,
                                                const long line) const
{
  using List = std::vector<Part::Members>;
  const auto find_in = [](const Part &owner, const std::string_view name) -> std::optional<List> {
    if (const auto label = to_number<int>(name))
      return List{{"", *label, *label, 1}};
    if (const auto set = owner.sets.find(upper_case(unquoted(name))); set != owner.sets.end())
      return List(set->second.members.begin(), set->second.members.end());
    return std::nullopt;
  };
  if (field.empty())
    return {};
  if (auto members = find_in(part, field))
    return *members;

  const std::string_view path = field.find("\".") == field.npos ? unquoted(field) : field;
  const std::size_t point = path.find('.');
  const auto instance = instances.find(upper_case(unquoted(path.substr(0, point))));
  if (point != path.npos && instance != instances.end())
    if (auto members = find_in(placed[instance->second], path.substr(point + 1))) {
      mesh.count_implied(members->size() * (1 + instance->first.size() / sizeof(Part::Members)));
      for (Part::Members &range : *members)
        if (range.instance.empty())
          range.instance = instance->first;
      return *members;
    }
  fail("Line ", line, " names the element set ", excerpt(field), ", which the file does not have.");
}

/// The format has no counts, so a cut shows only in what is left over.
void Model::look_for_cut(const Block &last)
{
  if (is_in_assembly)
    fail("The file ends early: it has no *End Assembly.");
  if (last.keyword == "NODE" && current->elements.empty() && instances.empty())
    fail("The file ends early.");
  if (last.keyword != "ELEMENT")
    return;
  std::set<long> used;
  for (const Part::Element &element : current->elements)
    used.insert(element.nodes.begin(), element.nodes.end());
  if (used.size() < current->nodes.size())
    cut = "The file ends early: its cells use " + std::to_string(used.size()) + " of its " +
          std::to_string(current->nodes.size()) +
          " nodes. If it is whole, end it with the line *End Part.";
}
} // namespace solve::abaqus
