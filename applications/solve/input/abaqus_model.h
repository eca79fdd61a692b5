#pragma once

#include "abaqus_part.h"

#include <deque>

namespace solve::abaqus
{
/// The parts that a file places, as its keywords define them.
class Model
{
public:
  /// It refers to the blocks. `mesh` counts the copies.
  Model(const std::vector<Block> &blocks, MeshBuilder &mesh);

  /// The top level, and then the instances. In a file with none, each part stands for one.
  const std::deque<Part> &placed_parts() const { return placed; }
  /// Into `placed_parts`.
  std::size_t index_of_instance(const std::string &key) const { return instances.at(key); }

  /// What a field such as "7", "Set-1" or "Part-1-1.7" names in a part. `line` is for errors.
  std::vector<Part::Members> members_named(std::string_view field, const Part &part,
                                           long line) const;

  /// What was left out, by keyword.
  const std::map<std::string, std::string> &warnings() const { return omissions; }

  /// An error message if the file ends among its cells and leaves a node unused. Else empty.
  const std::string &sign_of_cut() const { return cut; }

private:
  void read_block(const Block &block);
  void start_part(const Block &block);
  void start_instance(const Block &block);
  void read_set(const Block &block);
  void look_for_cut(const Block &last);

  MeshBuilder &mesh;
  std::map<std::string, Part> parts;
  std::deque<Part> placed{1};
  std::map<std::string, std::size_t> instances;
  Part *current = &placed.front();
  Frame node_frame;
  bool is_in_assembly = false;
  std::map<std::string, std::string> omissions;
  std::string cut;
};
} // namespace solve::abaqus
