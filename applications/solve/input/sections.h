#pragma once

#include "mesh_data.h"
#include "settings.h"

namespace solve
{
/// A label of a section, by their places in the settings.
struct Match
{
  std::size_t section, label;

  bool operator<(const Match &other) const
  {
    return std::pair(section, label) < std::pair(other.section, other.label);
  }
};

/// deal.II gives a cell or face one id, while a file may put it into several groups. So each region
/// gets an id that tells which sections hold there. It is a number of the region wherever that is
/// unambiguous.
struct Ids
{
  std::vector<unsigned int> of_region;
  /// For each id, what names it. Empty where the defaults hold.
  std::map<unsigned int, std::vector<Match>> matches;

  /// The id of a label of a periodic section.
  unsigned int of_label(const Match &label) const;
};

/// These throw for a label that the mesh lacks, and for sections that overlap and clash. `advice`
/// ends the message on a missing label.
Ids assign_material_ids(const std::vector<Group> &groups, const std::vector<Region> &regions,
                        const EquationSettings &equation, const std::string &advice);
Ids assign_boundary_ids(const std::vector<Group> &groups, const std::vector<Region> &regions,
                        const std::vector<BoundarySettings> &boundaries, const std::string &advice);

/// From a list such as `1, left end, "a, b"`. Empty if it is malformed.
std::vector<Label> parse_labels(const std::string &list);

/// As in a message: a number, or a name in quotes.
std::string to_text(const Label &label);
} // namespace solve
