#include "samples.h"

#include "input/mesh_builder.h"

namespace solve::testing
{
namespace
{
const std::string strip_nodes = "*Node\n1, 0, 0\n2, 1, 0\n3, 2, 0\n4, 0, 1\n5, 1, 1\n6, 2, 1\n";
/// The right cell comes first.
const std::string strip = strip_nodes + "*Element, type=CPS4\n20, 2, 3, 6, 5\n7, 1, 2, 5, 4\n";

Lines cells_in(const std::string &text)
{
  return cells_of(from_abaqus(text, 2), 2);
}

Lines faces_in(const std::string &text, const unsigned int dimension = 2)
{
  return marked_faces_of(from_abaqus(text, dimension), dimension);
}

std::string square_part(const std::string &name, const std::string &x)
{
  return "*Part, name=" + name + "\n*Node\n1, " + x + "0, 0\n2, " + x + "1, 0\n3, " + x +
         "1, 1\n4, " + x + "0, 1\n*Element, type=CPE4\n1, 1, 2, 3, 4\n*End Part\n";
}

/// Without the groups.
MeshData geometry_of(MeshData mesh)
{
  for (std::vector<Region> *regions : {&mesh.cell_regions, &mesh.face_regions})
    regions->assign(regions->size(), {});
  return mesh;
}
} // namespace

TEST(Abaqus, PlacesInstances)
{
  const MeshData mesh = from_abaqus(sample("instances.inp"), 2);
  EXPECT_EQ(cells_of(mesh, 2), (Lines{"(0.5, 0.5) 2 Material-2 Set-1 Square-1.Set-1",
                                      "(5.5, 0.5) 2 Material-2 Set-1 Square-2.Set-1"}));
  EXPECT_EQ(marked_faces_of(mesh, 2), (Lines{"(0, 0.5) 1 Surf-1", "(6, 0.5) Far end"}));
}

TEST(Abaqus, RotatesAnInstanceAfterItsTranslation)
{
  // The centre goes to (5.5, 0.5), and then a quarter turn about (1, 0).
  EXPECT_EQ(cells_in(square_part("A", "") +
                     "*Instance, name=I, part=a\n5, 0, 0\n1, 0, 0, 1, 0, 2, 90\n*End Instance\n"),
            Lines{"(0.5, 4.5)"});
}

TEST(Abaqus, GivesEachPartItsOwnLabels)
{
  const std::string parts = square_part("A", "") + square_part("B", "1");
  EXPECT_EQ(cells_in(parts), (Lines{"(0.5, 0.5)", "(10.5, 0.5)"}));
  EXPECT_EQ(cells_in(parts + "*Instance, name=I, part=B\n*End Instance\n"), Lines{"(10.5, 0.5)"});
  EXPECT_EQ(cells_in("*Part, name=A\n*End Part\n*Instance, name=I, part=A\n0, 3\n" + strip +
                     "*End Instance\n"),
            (Lines{"(0.5, 3.5)", "(1.5, 3.5)"}));
}

TEST(Abaqus, PlacesNodesInALocalSystem)
{
  EXPECT_EQ(cells_in("*System\n5, 0, 0, 5, 2, 0\n4, 0, 0\n" + strip),
            (Lines{"(4.5, 0.5)", "(4.5, 1.5)"}));
  EXPECT_EQ(cells_in("*System\n5, 0, 0\n*System\n" + strip), cells_in(strip));
}

TEST(Abaqus, ReadsEverySpellingOfTheSyntax)
{
  const Lines both = {"(0.5, 0.5)", "(1.5, 0.5)"};
  for (const auto &[part, by] : std::vector<std::pair<std::string, std::string>>{
           {"\n7,", "\n** The left cell\n7,"},
           {"\n3, 2", "\n**\n\n3, 2"},
           {"20, 2, 3, ", "20, 2, 3,\n"},
           {"\n", ",\n"},
           {"*Element, type=CPS4", "*ELEMENT ,\n TYPE = s4r"},
           {"6, 2, 1", "6, +.2D1, 1.e0, 0."},
           {"1, 0, 0", "1, , "},
           {"*Node", "*Heading\n1, 2\n*Node Print\nU\n*Node, nset=All"}})
    EXPECT_EQ(cells_in(replaced(strip, part, by)), both) << by;
  for (const std::string &bytes : as_saved(sample("instances.inp")))
    expect_same_mesh(from_abaqus(bytes, 2), from_abaqus(sample("instances.inp"), 2), 2);
}

TEST(Abaqus, FindsElementsByTheirLabels)
{
  const std::string text = strip +
                           "*Elset, elset=A\n7\n*Elset, elset=B, generate\n10, 2000000000, 10\n"
                           "*Elset, elset=C\na, b\n*Solid Section, elset=b, material=Material-3\n"
                           "*Surface, name=SS4\n20, S2\n*Surface, name=Top\nC, S3\n";
  EXPECT_EQ(cells_in(text), (Lines{"(0.5, 0.5) A C", "(1.5, 0.5) 3 B C Material-3"}));
  EXPECT_EQ(faces_in(text), (Lines{"(2, 0.5) 4 SS4", "(0.5, 1) Top", "(1.5, 1) Top"}));
}

TEST(Abaqus, NumbersCubitsBlocks)
{
  EXPECT_EQ(cells_in(replaced(strip, "CPS4", "S4R, ELSET=EB12") +
                     "*SHELL SECTION, ELSET=EB12, MATERIAL=Steel-304\n"),
            (Lines{"(0.5, 0.5) 12 EB12 Steel-304", "(1.5, 0.5) 12 EB12 Steel-304"}));
}

TEST(Abaqus, NumbersTheFacesOfAHexahedron)
{
  std::string text =
      "*Node\n1,0,0,0\n2,2,0,0\n3,2,2,0\n4,0,2,0\n5,0,0,2\n6,2,0,2\n7,2,2,2\n8,0,2,2\n"
      "*Element, type=C3D8R\n1,1,2,3,4,5,6,7,8\n";
  for (const std::string face : {"1", "2", "3", "4", "5", "6"})
    text += "*Surface, name=" + face + "\n1, S" + face + "\n";
  EXPECT_EQ(faces_in(text, 3), (Lines{"(1, 1, 0) 1", "(1, 1, 2) 2", "(1, 0, 1) 3", "(2, 1, 1) 4",
                                      "(1, 2, 1) 5", "(0, 1, 1) 6"}));
}

TEST(Abaqus, TakesTheFreeFacesIfNoneIsGiven)
{
  const MeshData mesh = from_abaqus(strip + "*Surface, name=Skin\n7,\n", 2);
  EXPECT_EQ(marked_faces_of(mesh, 2), (Lines{"(0, 0.5) Skin", "(0.5, 0) Skin", "(0.5, 1) Skin"}));
  EXPECT_FALSE(mesh.groups.at(0).is_inner);
}

TEST(Abaqus, AgreesWithTheMshFileOfTheSameMesh)
{
  for (const auto &[inp, msh, dimension] :
       {std::tuple("blocks.inp", "blocks-4.1.msh", 3),
        std::tuple("wheel-20.inp", "wheel-20.msh", 3),
        std::tuple("wheel-27.inp", "wheel-27.msh", 3), std::tuple("wheel-8.inp", "wheel-8.msh", 2)})
    expect_same_mesh(geometry_of(from_abaqus(sample(inp), dimension)),
                     geometry_of(read_gmsh(sample(msh), dimension)), dimension);
  EXPECT_EQ(faces_in(sample("wheel-8.inp")).count("(0.5, 0.5) Line1 rim"), 1U);
}

TEST(Abaqus, SaysWhatItLeavesOut)
{
  const std::string include = "*Include, input=more.inp\n";
  EXPECT_EQ(from_abaqus(include + strip, 2).warnings,
            std::vector<std::string>{"Line 1 has *Include, whose file is not read."});
  EXPECT_EQ(
      from_abaqus(replaced(strip, "CPS4", "CAX4"), 2).warnings,
      std::vector<std::string>{"Line 8 has axisymmetric elements, which are taken as plane."});
  EXPECT_EQ(from_abaqus(strip + "*Solid Section, elset=A, material=B\n", 2).warnings,
            std::vector<std::string>{
                "Line 11 gives a material to the set \"A\", which the file does not have."});
  EXPECT_REFUSAL(cells_in(include), "no quadrilaterals or hexahedra. Line 1 has *Include");
  EXPECT_REFUSAL(cells_in(strip + "*Elgen\n7, 2\n"), "Line 11 has *ELGEN");
  EXPECT_REFUSAL(cells_in("*Node, input=nodes.inp\n" + strip), "from another file");
  EXPECT_REFUSAL(cells_in(replaced(strip, "*Node", "*Node, system=C")), "cylindrical");
}

TEST(Abaqus, RefusesOtherCells)
{
  EXPECT_REFUSAL(cells_in(replaced(strip, "CPS4", "C3D4")), "The mesh has tetrahedra.");
  EXPECT_REFUSAL(cells_in(replaced(strip, "CPS4", "MASS")), "Line 8 has the element type \"MASS\"");
  EXPECT_REFUSAL(cells_in(replaced(strip, "6, 2, 1", "6, 2, 1, 1")),
                 "not parallel to the x-y plane");
  EXPECT_REFUSAL(from_abaqus(strip, 3), "Give --dim 2");
  EXPECT_REFUSAL(cells_in(sample("blocks.inp")), "Give --dim 3");
}

TEST(Abaqus, RefusesDamagedFiles)
{
  EXPECT_REFUSAL(cells_in(strip_nodes), "The file ends early.");
  EXPECT_REFUSAL(cells_in(replaced(strip, "7, 1, 2, 5, 4\n", "")),
                 "its cells use 4 of its 6 nodes");
  EXPECT_EQ(cells_in(replaced(strip, "7, 1, 2, 5, 4", "*End Part")), Lines{"(1.5, 0.5)"});
  EXPECT_REFUSAL(cells_in(replaced(strip, ", 5, 4\n", ",")), "Line 10 ends an element of 2 nodes");
  EXPECT_REFUSAL(cells_in(replaced(strip, "5, 4\n", "5, 9\n")), "Line 10 names the node 9");
  EXPECT_REFUSAL(cells_in(replaced(strip, "6, 2, 1", "5, 2, 1")),
                 "Line 7 gives the node 5 a second place");
  EXPECT_REFUSAL(cells_in(replaced(strip, "6, 2, 1", "6; 2; 1")), "Line 7 has \"6; 2; 1\"");
  EXPECT_REFUSAL(cells_in(strip + "*Surface, name=A\nB, S1\n"),
                 "Line 12 names the element set \"B\"");
  EXPECT_REFUSAL(cells_in(strip + "*Surface, name=A\n1, S1\n"), "Line 12 names the element 1");
  EXPECT_REFUSAL(cells_in(strip + "*Surface, name=A\n7, S5\n"), "a face from S1 to S4");
  EXPECT_REFUSAL(cells_in(replaced(strip, "20,", "7,") + "*Elset, elset=A\n7\n"),
                 "give two elements the label 7");
  EXPECT_REFUSAL(cells_in(strip + "*Instance, name=I, part=P\n"), "no such part");
  const std::string instances = sample("instances.inp");
  EXPECT_REFUSAL(cells_in(instances.substr(0, instances.find("*Instance, name=Square-2"))),
                 "The file ends early");
}

TEST(Abaqus, TakesAnUnusedNodeForNoCutIfTheBoundaryIsListed)
{
  const std::string outline = "9, 5, 5\n*Element, type=T3D2\n1, 1, 2\n2, 2, 3\n3, 3, 6\n4, 6, "
                              "5\n5, 5, 4\n6, 4, 1\n*Element";
  const std::string text = replaced(strip, "*Element", outline);
  EXPECT_EQ(cells_in(text), cells_in(strip));
  EXPECT_REFUSAL(cells_in(replaced(text, "7, 1, 2, 5, 4\n", "")), "The file ends early");
}

TEST(Abaqus, BoundsTheGrowthOfSets)
{
  std::string text = strip + "*Elset, elset=A\n7\n";
  for (int i = 0; i < 40; ++i)
    text += "*Elset, elset=A\nA\n";
  EXPECT_EQ(cells_in(text), (Lines{"(0.5, 0.5) A", "(1.5, 0.5)"}));

  MeshBuilder builder(1000);
  builder.count_implied(4'004'000);
  EXPECT_REFUSAL(builder.count_implied(1), "more than 4004000 entries");
}
} // namespace solve::testing
