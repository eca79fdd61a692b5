#include "samples.h"

#include "input/sections.h"

namespace solve::testing
{
namespace
{
using BoundaryType = BoundarySettings::Type;

BoundarySettings boundary(const std::string &labels, const std::string &value = "0",
                          const BoundaryType type = BoundaryType::dirichlet)
{
  return {{"Boundary " + labels, parse_labels(labels)}, type, {"", value}, {}, {}, 0};
}

/// For each boundary face of blocks.geo that has a section, its centre and the section's value.
Lines values_on_blocks(const std::vector<BoundarySettings> &boundaries)
{
  const MeshData mesh = read_gmsh(sample("blocks-4.1.msh"), 3);
  const Ids ids = assign_boundary_ids(mesh.groups, mesh.face_regions, boundaries, "");
  Lines lines;
  for (const auto &[face, region] : mesh.boundary_faces)
    for (const Match &match : ids.matches.at(ids.of_region[region]))
      lines.insert(describe(mesh, face.data(), 4, {}, 3) + " " +
                   boundaries[match.section].value.text);
  return lines;
}

/// The ids of the left and the right block, if each of these sections sets a source.
std::vector<unsigned int>
ids_of_blocks(const std::vector<std::pair<std::string, std::string>> &sources)
{
  EquationSettings equation;
  for (const auto &[labels, source] : sources) {
    if (!source.empty())
      equation.source.by_section[equation.materials.size()] = {"Material " + labels + "/Source",
                                                               source};
    equation.materials.push_back({"Material " + labels, parse_labels(labels)});
  }
  const MeshData mesh = read_gmsh(sample("blocks-2.2.msh"), 3);
  return assign_material_ids(mesh.groups, mesh.cell_regions, equation, "").of_region;
}
} // namespace

TEST(Sections, HaveNumbersAndNames)
{
  EXPECT_EQ(parse_labels(" 07,left end , \"a, b\", \"3\""),
            (std::vector<Label>{7U, "left end", "a, b", "3"}));
  EXPECT_TRUE(parse_labels("1,,2").empty());
}

TEST(Sections, HoldOnAllOfAGroupThatOverlapsAnother)
{
  const Lines ends = {"(0, 0.5, 0.5) 1", "(2, 0.5, 0.5) 1"};
  for (const char *labels : {"6", "ends", "ENDS", "inlet, 6"})
    EXPECT_EQ(values_on_blocks({boundary(labels, "1")}), ends);
  EXPECT_EQ(values_on_blocks({boundary("4", "1"), boundary("6", "1")}), ends);
  EXPECT_EQ(values_on_blocks({boundary("inlet", "1"), boundary("\"lid, côté\"", "2")}),
            (Lines{"(0, 0.5, 0.5) 1", "(0.5, 0.5, 0) 2", "(1.5, 0.5, 0) 2"}));
  EXPECT_EQ(values_on_blocks({boundary("0")}).size(), 6U);
}

TEST(Sections, AreRefusedByName)
{
  EXPECT_REFUSAL(values_on_blocks({boundary("4", "1"), boundary("ends", "2")}),
                 "Boundary 4 and Boundary ends clash");
  EXPECT_REFUSAL(values_on_blocks({boundary("4, 6", "0", BoundaryType::periodic)}),
                 "in both of its groups");
  for (const char *label : {"5", "between"})
    EXPECT_REFUSAL(values_on_blocks({boundary(label)}),
                   "The group \"between\" (5) has faces that are not on the boundary");
  EXPECT_REFUSAL(
      values_on_blocks({boundary("left")}),
      "The mesh has no boundary id \"left\". Its boundary ids are 0, 4, 6, 7, and its names "
      "are \"ends\", \"inlet\", \"lid, côté\".");
  EXPECT_REFUSAL(ids_of_blocks({{"left", "1"}, {"3", "2"}}),
                 "Material left/Source and Material 3/Source clash");
}

TEST(Sections, LeaveCellsTheNumberOfAGroup)
{
  using List = std::vector<unsigned int>;
  EXPECT_EQ(ids_of_blocks({}), (List{1, 2}));
  EXPECT_EQ(ids_of_blocks({{"both", "1"}}), (List{3, 3}));
  EXPECT_EQ(ids_of_blocks({{"1", "1"}, {"3", ""}}), (List{1, 3}));
  // The number 3 is the right block's, where only one section holds.
  EXPECT_EQ(ids_of_blocks({{"3", ""}, {"left", "1"}}), (List{4, 3}));
}
} // namespace solve::testing
