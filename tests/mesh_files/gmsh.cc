#include "samples.h"

#include <cstring>

namespace solve::testing
{
namespace
{
/// Format 2.2, on the nodes 1 to 3 at y = 0 and 4 to 6 at y = 1.
std::string strip_with(const std::vector<std::string> &elements)
{
  std::string text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n1 0 0 0\n2 1 0 0\n3 2 0 0\n"
                     "4 0 1 0\n5 1 1 0\n6 2 1 0\n$EndNodes\n$Elements\n" +
                     std::to_string(elements.size()) + "\n";
  for (const std::string &element : elements)
    text += "1 " + element + "\n";
  return text + "$EndElements\n";
}

template <typename Number>
std::string big_endian(const std::vector<Number> &numbers)
{
  std::string bytes;
  for (const Number number : numbers) {
    std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t> bits = 0;
    std::memcpy(&bits, &number, sizeof(bits));
    for (int shift = 8 * sizeof(bits) - 8; shift >= 0; shift -= 8)
      bytes += static_cast<char>(bits >> shift);
  }
  return bytes;
}
} // namespace

TEST(Gmsh, GivesEachFormatTheGroupsOfItsGeometry)
{
  for (const char *name : {"blocks-2.2.msh", "blocks-4.1.msh", "blocks-2.2-binary.msh",
                           "blocks-4.1-binary.msh", "blocks-all.msh"}) {
    SCOPED_TRACE(name);
    const MeshData mesh = read_gmsh(sample(name), 3);
    EXPECT_EQ(cells_of(mesh, 3),
              (Lines{"(0.5, 0.5, 0.5) 1 3 both left", "(1.5, 0.5, 0.5) 2 3 both right"}));
    EXPECT_EQ(marked_faces_of(mesh, 3),
              (Lines{"(0, 0.5, 0.5) 4 6 ends inlet", "(2, 0.5, 0.5) 6 ends",
                     "(0.5, 0.5, 0) 7 lid, côté", "(1.5, 0.5, 0) 7 lid, côté"}));
    EXPECT_EQ(mesh.boundary_faces.size(), 10U);
    EXPECT_TRUE(mesh.warnings.empty());
    for (const Group &group : mesh.groups)
      EXPECT_EQ(group.is_inner, group.name == "between");
  }
}

TEST(Gmsh, IgnoresTheSignOfAPhysicalTag)
{
  const std::string text = sample("layers-4.1.msh");
  const MeshData mesh = read_gmsh(text, 2);
  expect_same_mesh(read_gmsh(replaced(text, " 1 3 2 2 -3", " 1 -3 2 2 -3"), 2), mesh, 2);
  expect_same_mesh(read_gmsh(replaced(sample("layers-2.2.msh"), "3 1 2 3 2", "3 1 2 -3 2"), 2),
                   mesh, 2);
}

TEST(Gmsh, ReadsTheOtherByteOrderAndShortSizes)
{
  const std::string bytes =
      "$MeshFormat\n4.1 1 4\n" + big_endian<int>({1}) + "\n$EndMeshFormat\n$Nodes\n" +
      big_endian<int>({1, 4, 1, 4, 2, 1, 0, 4, 1, 2, 3, 4}) +
      big_endian<double>({0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0}) + "\n$EndNodes\n$Elements\n" +
      big_endian<int>({1, 1, 1, 1, 2, 1, 3, 1, 1, 1, 2, 3, 4}) + "\n$EndElements\n";
  EXPECT_EQ(cells_of(read_gmsh(bytes, 2), 2), Lines{"(1, 0.5)"});
}

TEST(Gmsh, ReadsFilesAsEditorsSaveThem)
{
  for (const char *name : {"blocks-2.2.msh", "blocks-4.1.msh"})
    for (const std::string &bytes : as_saved(sample(name)))
      expect_same_mesh(read_gmsh(bytes, 3), read_gmsh(sample(name), 3), 3);
}

TEST(Gmsh, SkipsOtherSections)
{
  const std::string text = sample("layers-2.2.msh");
  const std::string comments = "$Comments\nThe $Nodes follow.\n$EndComments\n";
  expect_same_mesh(read_gmsh(replaced(text, "$Nodes", comments + "$Nodes") + "$NodeData\n1\n", 2),
                   read_gmsh(text, 2), 2);
}

TEST(Gmsh, PutsSecondOrderNodesOnTheCurve)
{
  for (const auto &[name, dimension, n_on_rim] :
       {std::tuple("wheel-9.msh", 2, 12), std::tuple("wheel-8.msh", 2, 12),
        std::tuple("wheel-27.msh", 3, 36), std::tuple("wheel-20.msh", 3, 36)}) {
    SCOPED_TRACE(name);
    const std::vector<Position> nodes = read_gmsh(sample(name), dimension).curved_nodes;
    ASSERT_EQ(nodes.size(), dimension == 2 ? 45U : 135U);
    EXPECT_EQ(std::count_if(
                  nodes.begin(), nodes.end(),
                  [](const Position &p) { return std::abs(std::hypot(p[0], p[1]) - 1) < 1e-8; }),
              n_on_rim);
  }
  // Gmsh places the other nodes of a complete cell by the same blend of its edges.
  expect_same_mesh(read_gmsh(sample("wheel-8.msh"), 2), read_gmsh(sample("wheel-9.msh"), 2), 2);
}

TEST(Gmsh, TurnsClockwiseCells)
{
  const MeshData mesh = read_gmsh(strip_with({"3 0 1 2 5 4", "3 0 2 5 6 3"}), 2);
  for (const MeshData::Cell &cell : mesh.cells) {
    const auto edge = [&](const int v) {
      return mesh.vertices[cell.vertices[v]] - mesh.vertices[cell.vertices[0]];
    };
    EXPECT_EQ(cross(edge(1), edge(2))[2], 1);
  }
  EXPECT_EQ(mesh.boundary_faces.size(), 6U);
}

TEST(Gmsh, WarnsOfFacesThatNoCellHas)
{
  const MeshData mesh = read_gmsh(strip_with({"1 1 8 3 6", "3 0 1 2 5 4"}), 2);
  EXPECT_EQ(mesh.warnings,
            std::vector<std::string>{
                "The file has lines that belong to no cell, as at (2, 0.5). They are left out."});
  EXPECT_TRUE(mesh.groups.at(0).is_inner);
}

TEST(Gmsh, RefusesCellsThatDoNotFit)
{
  EXPECT_REFUSAL(read_gmsh(strip_with({"3 0 1 2 5 4", "3 0 2 5 4 1"}), 2),
                 "The cell at (0.5, 0.5) is listed twice.");
  EXPECT_REFUSAL(read_gmsh(strip_with({"3 0 1 2 5 4", "3 0 1 3 6 4"}), 2),
                 "The cells at (0, 0.5) overlap");
  EXPECT_REFUSAL(read_gmsh(strip_with({"3 0 1 2 4 5"}), 2), "has no volume");
  EXPECT_REFUSAL(read_gmsh(strip_with({"3 0 1 2 5 5"}), 2), "Collapsed cells");
  EXPECT_REFUSAL(read_gmsh(strip_with({"3 0 1 2 5 9"}), 2), "names the node 9");
  EXPECT_REFUSAL(read_gmsh(strip_with({"3 0 1 2 5 4", "16 0 2 3 6 5 1 1 1 1"}), 2),
                 "mixes cells of 4 and 8 nodes");
}

TEST(Gmsh, NamesTheOptionThatHelps)
{
  EXPECT_REFUSAL(read_gmsh(sample("tetrahedron.msh"), 3), "Mesh.SubdivisionAlgorithm = 2");
  EXPECT_REFUSAL(read_gmsh(strip_with({"2 0 1 2 5"}), 2), "Mesh.RecombineAll = 1");
  EXPECT_REFUSAL(read_gmsh(strip_with({"26 0 1 2 3 4"}), 2), "Mesh.ElementOrder = 2");
  EXPECT_REFUSAL(read_gmsh(strip_with({"1 1 5 1 2"}), 2), "put the cells into one too");
  EXPECT_REFUSAL(read_gmsh(sample("cube.msh"), 2), "Give --dim 3");
  EXPECT_REFUSAL(read_gmsh(sample("layers-4.1.msh"), 3), "Give --dim 2");
}

TEST(Gmsh, RefusesDamagedFiles)
{
  const std::string cube = sample("cube.msh");
  EXPECT_REFUSAL(read_gmsh(replaced(cube, "7 1 1 1", "7 1 1 1,5"), 3),
                 "Line 12 has \"1,5\" in place of a number.");
  EXPECT_REFUSAL(read_gmsh(replaced(cube, "8 0 1 1", "7 0 1 1"), 3), "The node 7 is listed twice");
  EXPECT_REFUSAL(read_gmsh(replaced(cube, "$Nodes\n8", "$Nodes\n7"), 3), "in place of $EndNodes");
  EXPECT_REFUSAL(read_gmsh(replaced(cube, "2.2 0", "4 0"), 3), "The Gmsh format is 4.");
  EXPECT_REFUSAL(read_gmsh(replaced(cube, "$Nodes", "$PartitionedEntities"), 3), "partitioned");
  EXPECT_REFUSAL(read_gmsh("(0 \"Fluent\")\n", 3), "no $MeshFormat");
  EXPECT_REFUSAL(read_gmsh(std::string("$\0M\0", 4), 3), "UTF-16 with no byte-order mark");
  EXPECT_REFUSAL(read_gmsh("\xFF\xFE\x01\xDC$$", 3), "UTF-16, but is damaged");
  EXPECT_REFUSAL(read_gmsh(replaced(sample("blocks-4.1-binary.msh"), "\n", "\r\n"), 3), "damaged");
}

TEST(Gmsh, RefusesEveryCut)
{
  for (const char *name :
       {"blocks-2.2.msh", "blocks-4.1.msh", "blocks-2.2-binary.msh", "blocks-4.1-binary.msh"}) {
    const std::string bytes = sample(name);
    for (std::size_t size = bytes.find("$Phys"); size + 1 < bytes.size(); size += 3)
      EXPECT_REFUSAL(read_gmsh(bytes.substr(0, size), 3), "The file ends early") << name << size;
  }
}
} // namespace solve::testing
