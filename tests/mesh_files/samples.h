#pragma once

#include "errors.h"
#include "input/abaqus_reader.h"
#include "input/files.h"
#include "input/gmsh_reader.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace solve::testing
{
/// A file of tests/applications/input.
inline std::string sample(const std::string &name)
{
  const char *root = std::getenv("LOBATTO_SOURCE_DIR");
  return read_file(std::filesystem::path(root != nullptr ? root : ".") /
                   "tests/applications/input" / name);
}

/// Throws if there is no `part`, so that an edit cannot miss.
inline std::string replaced(std::string text, const std::string &part, const std::string &by)
{
  std::size_t start = text.find(part);
  if (start == std::string::npos)
    throw std::logic_error("The sample has no " + part);
  for (; start != std::string::npos; start = text.find(part, start + by.size()))
    text.replace(start, part.size(), by);
  return text;
}

inline std::string in_utf16(const std::string &text, const bool high_byte_first)
{
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::filesystem::path(text).u16string())
    for (const bool is_high : {high_byte_first, !high_byte_first})
      bytes += static_cast<char>(is_high ? unit >> 8 : unit);
  return bytes;
}

/// The same text as editors and systems save it.
inline std::vector<std::string> as_saved(const std::string &text)
{
  return {"\xEF\xBB\xBF" + text,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          replaced(text, "\n", "\r\r\n"),
          replaced(text, "\n", " \t\n\n"),
          replaced(text, "\n", "\n  "),
          text.substr(0, text.size() - 1),
          in_utf16(text, true),
          in_utf16(replaced(text, "\n", "\r\n"), false)};
}

inline MeshData from_abaqus(const std::string &bytes, const unsigned int dimension)
{
  return read_abaqus(to_clean_text(bytes), dimension);
}

/// The message of the error that `work` throws.
template <typename Work>
std::string refusal_of(const Work &work)
{
  try {
    work();
  } catch (const std::runtime_error &error) {
    return error.what();
  }
  return "No error";
}

#define EXPECT_REFUSAL(statement, part)                                                            \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, refusal_of([&] { statement; }))

using Lines = std::multiset<std::string>;

/// Such as "(0.5, 0.5) 1 soft": a centre, then the numbers and names of the groups there.
inline std::string describe(const MeshData &mesh, const unsigned int *vertices,
                            const unsigned int n_vertices, const Region &region,
                            const unsigned int dimension)
{
  Position centre{};
  for (unsigned int v = 0; v < n_vertices; ++v)
    centre = centre + 1. / n_vertices * mesh.vertices.at(vertices[v]);
  for (double &coordinate : centre)
    coordinate = std::round(1e6 * coordinate) / 1e6;
  std::set<std::string> labels;
  for (const unsigned int index : region) {
    const Group &group = mesh.groups.at(index);
    if (group.number != 0)
      labels.insert(std::to_string(group.number));
    if (!group.name.empty())
      labels.insert(group.name);
  }
  std::string line = to_text(centre, dimension);
  for (const std::string &label : labels)
    line += " " + label;
  return line;
}

inline Lines cells_of(const MeshData &mesh, const unsigned int dimension)
{
  Lines lines;
  for (const MeshData::Cell &cell : mesh.cells)
    lines.insert(describe(mesh, cell.vertices.data(), 1 << dimension,
                          mesh.cell_regions.at(cell.region), dimension));
  return lines;
}

/// Those of the boundary that are in a group.
inline Lines marked_faces_of(const MeshData &mesh, const unsigned int dimension)
{
  Lines lines;
  const unsigned int n_vertices = 1 << (dimension - 1);
  for (const auto &[face, region] : mesh.boundary_faces)
    if (!mesh.face_regions.at(region).empty())
      lines.insert(
          describe(mesh, &face[4 - n_vertices], n_vertices, mesh.face_regions[region], dimension));
  return lines;
}

inline void expect_same_mesh(const MeshData &a, const MeshData &b, const unsigned int dimension)
{
  EXPECT_EQ(cells_of(a, dimension), cells_of(b, dimension));
  EXPECT_EQ(marked_faces_of(a, dimension), marked_faces_of(b, dimension));
  ASSERT_EQ(a.curved_nodes.size(), b.curved_nodes.size());
  for (std::size_t i = 0; i < a.curved_nodes.size(); ++i)
    EXPECT_LT(length_of(a.curved_nodes[i] - b.curved_nodes[i]), 1e-8) << "node " << i;
}
} // namespace solve::testing
