#pragma once

#include "abaqus_frames.h"
#include "mesh_builder.h"

#include <tuple>

namespace solve::abaqus
{
/// What a part, an instance or the top level of a file defines. Each has its own labels.
struct Part
{
  struct Element
  {
    long label;
    long line;
    ElementType type;
    /// Labels, in Gmsh's order.
    std::vector<long> nodes;
    /// n, if it was defined with ELSET=EBn, as Cubit does. Else 0.
    unsigned int block_number;
  };

  /// A range of element labels.
  struct Members
  {
    /// The key of an instance. Empty for the part that has the set.
    std::string instance;
    long first, last, step;

    bool operator<(const Members &other) const
    {
      return std::tie(instance, first, last, step) <
             std::tie(other.instance, other.first, other.last, other.step);
    }
  };

  struct Set
  {
    std::string name;
    /// Abaqus/CAE made it for its own use.
    bool is_internal = false;
    std::set<Members> members;
  };

  void read_nodes(const Block &block, const Frame &frame);
  void read_elements(const Block &block);

  /// Creates it if it is new.
  Set &set_named(const std::string &set_name);

  /// The cost of a copy.
  std::size_t n_entries() const;

  std::string name;
  Frame placement;
  std::map<long, Position> nodes;
  std::vector<Element> elements;
  /// By their names in upper case.
  std::map<std::string, Set> sets;
  /// The blocks that give ids, which may come before the sets that they name.
  std::vector<const Block *> surfaces, sections;
};
} // namespace solve::abaqus
