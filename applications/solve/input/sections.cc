#include "sections.h"

#include "errors.h"
#include "text.h"

#include <numeric>

namespace solve
{
namespace
{
/// The groups of a mesh's cells, or those of its boundary faces.
class GroupIndex
{
public:
  GroupIndex(const std::vector<Group> &groups, const std::vector<Region> &regions, std::string kind)
      : groups(groups), regions(regions), kind(std::move(kind))
  {
    for (std::size_t region = 0; region < regions.size(); ++region) {
      if (lowest_number(region) == 0)
        numbers.insert(0);
      for (const unsigned int group : regions[region]) {
        if (groups[group].number != 0)
          numbers.insert(groups[group].number);
        if (!groups[group].name.empty())
          names.insert(groups[group].name);
      }
    }
  }

  /// For each region, the labels that name it.
  std::vector<std::vector<Match>> match(const std::vector<const Heading *> &headings,
                                        const std::string &advice) const
  {
    std::vector<std::vector<Match>> matches(regions.size());
    for (std::size_t section = 0; section < headings.size(); ++section)
      for (std::size_t i = 0; i < headings[section]->labels.size(); ++i) {
        const Label &label = headings[section]->labels[i];
        require_present(label, advice);
        for (std::size_t region = 0; region < regions.size(); ++region)
          if (number_in(region, label))
            matches[region].push_back({section, i});
      }
    return matches;
  }

  /// `shared` gives all regions with the same matches one id.
  Ids assign(const std::vector<std::vector<Match>> &matches,
             const std::vector<const Heading *> &headings, const bool shared) const
  {
    Ids ids{std::vector<unsigned int>(regions.size()), {}};
    std::map<std::pair<unsigned int, std::vector<Match>>, unsigned int> known;
    unsigned int spare = 0;
    // The first right to a number is with the regions that one label names, then with those that
    // several name.
    std::vector<std::size_t> order(regions.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](const std::size_t a, const std::size_t b) {
      return std::pair(matches[a].empty(), matches[a].size()) <
             std::pair(matches[b].empty(), matches[b].size());
    });
    for (const std::size_t region : order) {
      const std::vector<Match> &named_by = matches[region];
      unsigned int id =
          named_by.empty()
              ? lowest_number(region)
              : *number_in(region, headings[named_by[0].section]->labels[named_by[0].label]);
      const auto [entry, is_new] =
          known.try_emplace({shared && !named_by.empty() ? 0 : id, named_by});
      if (is_new) {
        if (ids.matches.count(id) > 0) {
          while (spare == 0 || numbers.count(spare) > 0 || ids.matches.count(spare) > 0)
            ++spare;
          id = spare;
        }
        ids.matches[id] = named_by;
        entry->second = id;
      }
      ids.of_region[region] = entry->second;
    }
    return ids;
  }

private:
  /// 0 if the region's groups have none.
  unsigned int lowest_number(const std::size_t region) const
  {
    unsigned int lowest = 0;
    for (const unsigned int group : regions[region])
      if (const unsigned int number = groups[group].number;
          number != 0 && (lowest == 0 || number < lowest))
        lowest = number;
    return lowest;
  }

  /// Case matters only if it tells two names apart.
  bool is_named(const Group &group, const Label &label) const
  {
    if (const auto *number = std::get_if<unsigned int>(&label))
      return *number != 0 && *number == group.number;
    const auto &name = std::get<std::string>(label);
    return names.count(name) > 0 ? name == group.name : upper_case(name) == upper_case(group.name);
  }

  /// The number that goes with the label, if it names the region.
  std::optional<unsigned int> number_in(const std::size_t region, const Label &label) const
  {
    for (const unsigned int group : regions[region])
      if (is_named(groups[group], label))
        return groups[group].number != 0 ? groups[group].number : lowest_number(region);
    if (label == Label(0U) && lowest_number(region) == 0)
      return 0;
    return std::nullopt;
  }

  void require_present(const Label &label, const std::string &advice) const
  {
    for (const Group &group : groups)
      if (kind == "boundary" && group.is_inner && is_named(group, label))
        fail("The group ", group.name.empty() ? to_text(label) : to_text(Label(group.name)),
             group.number == 0 || group.name.empty() ? ""
                                                     : " (" + std::to_string(group.number) + ")",
             " has faces that are not on the boundary, so it cannot have a Boundary section.");
    for (std::size_t region = 0; region < regions.size(); ++region)
      if (number_in(region, label))
        return;
    fail("The mesh has no ", kind, " id ", to_text(label), ". Its ", kind, " ids are ",
         listed(numbers), names.empty() ? "" : ", and its names are " + listed(names), ".", advice);
  }

  template <typename Labels>
  static std::string listed(const Labels &labels)
  {
    constexpr std::size_t longest = 1000;
    std::string list;
    for (const auto &label : labels) {
      if (list.size() > longest)
        return list + ", ...";
      list += (list.empty() ? "" : ", ") + to_text(Label(label));
    }
    return list;
  }

  const std::vector<Group> &groups;
  const std::vector<Region> &regions;
  const std::string kind;
  std::set<unsigned int> numbers;
  std::set<std::string> names;
};

bool gives_same_condition(const BoundarySettings &a, const BoundarySettings &b)
{
  return a.type == b.type && a.type != BoundarySettings::Type::periodic &&
         a.value.text == b.value.text && a.robin_coefficient.text == b.robin_coefficient.text &&
         a.components == b.components;
}

void require_agreement(const FieldText &field, const std::vector<Match> &matches)
{
  const FormulaText *first = nullptr;
  for (const Match &match : matches) {
    const auto formula = field.by_section.find(match.section);
    if (formula == field.by_section.end())
      continue;
    if (first == nullptr)
      first = &formula->second;
    if (first->text != formula->second.text)
      fail(first->parameter, " and ", formula->second.parameter,
           " clash: they differ, and some cells are in the groups of both.");
  }
}
} // namespace

unsigned int Ids::of_label(const Match &label) const
{
  for (const auto &[id, named_by] : matches)
    if (!named_by.empty() && named_by[0].section == label.section &&
        named_by[0].label == label.label)
      return id;
  throw std::logic_error("A label has no id.");
}

Ids assign_material_ids(const std::vector<Group> &groups, const std::vector<Region> &regions,
                        const EquationSettings &equation, const std::string &advice)
{
  std::vector<const Heading *> headings;
  for (const Heading &heading : equation.materials)
    headings.push_back(&heading);
  const GroupIndex index(groups, regions, "material");
  const auto matches = index.match(headings, advice);
  for (const std::vector<Match> &named_by : matches)
    for (const FieldText *field : {&equation.diffusion, &equation.reaction, &equation.capacity,
                                   &equation.lambda, &equation.mu, &equation.source})
      require_agreement(*field, named_by);
  return index.assign(matches, headings, false);
}

Ids assign_boundary_ids(const std::vector<Group> &groups, const std::vector<Region> &regions,
                        const std::vector<BoundarySettings> &boundaries, const std::string &advice)
{
  std::vector<const Heading *> headings;
  for (const BoundarySettings &boundary : boundaries)
    headings.push_back(&boundary.heading);
  const GroupIndex index(groups, regions, "boundary");
  auto matches = index.match(headings, advice);
  for (std::vector<Match> &named_by : matches)
    for (; named_by.size() > 1; named_by.pop_back()) {
      const BoundarySettings &a = boundaries[named_by.front().section];
      const BoundarySettings &b = boundaries[named_by.back().section];
      if (gives_same_condition(a, b))
        continue;
      if (&a == &b)
        fail(a.heading.text, " is periodic, but some faces are in both of its groups.");
      fail(a.heading.text, " and ", b.heading.text,
           " clash: they give different conditions, and some faces are in the groups of both.");
    }
  return index.assign(matches, headings, true);
}

std::vector<Label> parse_labels(const std::string &list)
{
  std::vector<Label> labels;
  for (const std::string_view field : split_fields(list, ','))
    if (unquoted(field).empty())
      return {};
    else if (const auto number = to_number<unsigned int>(field))
      labels.emplace_back(*number);
    else
      labels.emplace_back(std::string(unquoted(field)));
  return labels;
}

std::string to_text(const Label &label)
{
  const auto *number = std::get_if<unsigned int>(&label);
  return number != nullptr ? std::to_string(*number) : excerpt(std::get<std::string>(label));
}
} // namespace solve
