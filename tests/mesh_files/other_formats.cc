// The checks that come before deal.II's readers.

#include "samples.h"

#include "input/mesh_checks.h"
#include "input/unv_file.h"
#include "input/vtk_file.h"

namespace solve::testing
{
namespace
{
std::string plain_vtk(const std::string &bytes, const unsigned int dimension = 2)
{
  return to_plain_vtk(to_clean_text(bytes), dimension);
}

using Check = void (*)(const std::string &, unsigned int);

const std::map<std::string, Check> checks = {
    {"layers.ucd", check_ucd},
    {"layers.unv",
     [](const std::string &text, const unsigned int dimension) { to_plain_unv(text, dimension); }},
    {"square.xda", check_xda},
    {"square.dat", check_tecplot},
    {"layers.vtk",
     [](const std::string &text, const unsigned int dimension) { to_plain_vtk(text, dimension); }}};
} // namespace

TEST(Vtk, KeepsTheMeshAndIdsOfAFileFromParaView)
{
  const std::string expected =
      "# vtk DataFile Version 3.0\nmesh\nASCII\nDATASET UNSTRUCTURED_GRID\n"
      "POINTS 6 double\n0 0 0\n1 0 0\n2 0 0\n0 1 0\n1 1 0\n2 1 0\n"
      "CELLS 3 13\n4 0 1 4 3\n4 1 2 5 4\n2 0 3\nCELL_TYPES 3\n9\n9\n3\n"
      "CELL_DATA 3\nSCALARS MaterialID int 1\nLOOKUP_TABLE default\n1\n2\n7\n";
  EXPECT_EQ(plain_vtk(sample("paraview.vtk")), expected);
  for (const std::string &bytes : as_saved(sample("paraview.vtk")))
    EXPECT_EQ(plain_vtk(bytes), expected);
}

TEST(Vtk, TakesMfemsFieldForTheIds)
{
  const std::string text = sample("layers.vtk");
  EXPECT_EQ(plain_vtk(replaced(text, "MaterialID int 1", "material int")), plain_vtk(text));
  EXPECT_NE(plain_vtk(replaced(text, "MaterialID", "pressure")), plain_vtk(text));
}

TEST(Vtk, RefusesWithTheCause)
{
  const std::string text = sample("layers.vtk");
  EXPECT_REFUSAL(plain_vtk(replaced(text, "ASCII", "BINARY")), "ASCII");
  EXPECT_REFUSAL(plain_vtk(replaced(text, "UNSTRUCTURED_GRID", "POLYDATA")),
                 "in place of UNSTRUCTURED_GRID");
  EXPECT_REFUSAL(plain_vtk(replaced(text, "\n9 9", "\n12 9")),
                 "a cell of 4 vertices among the hexahedra");
  EXPECT_REFUSAL(plain_vtk(replaced(text, "\n9 9", "\n23 9")), "the element type 23");
  EXPECT_REFUSAL(plain_vtk(replaced(text, "\n1 1 1 1", "\n1.5 1 1 1")),
                 "1.5 in the field MaterialID");
  EXPECT_REFUSAL(plain_vtk(text.substr(0, text.find("MaterialID"))), "The file ends early.");
}

TEST(Unv, RespellsWhatGmshWrites)
{
  const std::string text =
      replaced(to_clean_text(sample("layers.unv")), "2412\n", "2412\n99 11 1 0 7 2\n0 0 0\n1 7\n");
  EXPECT_EQ(to_plain_unv(replaced(replaced(text, "E+", "D+"), "99 11", "99 21"), 2), text);

  const std::string grouped = text + "-1\n2477\n1 0 0 0 0 0 0 1\n5\n8 99 0 0\n-1\n";
  EXPECT_EQ(to_plain_unv(grouped, 2), grouped);
  EXPECT_REFUSAL(to_plain_unv(replaced(grouped, "\n5\n", "\ninlet\n"), 2),
                 "has the group \"inlet\"");
}

TEST(OtherFormats, PassWholeAndFailCutOrInTheOtherDimension)
{
  for (const auto &entry : checks) {
    SCOPED_TRACE(entry.first);
    const Check check = entry.second;
    const std::string text = to_clean_text(sample(entry.first));
    EXPECT_NO_THROW(check(text, 2));
    EXPECT_REFUSAL(check(text, 3), "Give --dim 2");
    for (const std::size_t percent : {80, 90})
      EXPECT_REFUSAL(check(to_clean_text(text.substr(0, text.size() * percent / 100)), 2),
                     "The file ends early");
  }
}

TEST(OtherFormats, RefuseWrongIndicesAndRepeatedCells)
{
  EXPECT_REFUSAL(check_xda(replaced(sample("square.xda"), "0 1 2 3", "0 1 2 9"), 2),
                 "Line 12 names the vertex 9");
  EXPECT_REFUSAL(check_xda(sample("square.xda").substr(0, 21), 2), "The file ends early.");
  EXPECT_REFUSAL(check_tecplot(replaced(sample("square.dat"), "3 4", "3 9"), 2),
                 "line 7 names a vertex");
  EXPECT_REFUSAL(plain_vtk(replaced(sample("layers.vtk"), "4 11 13 10 5", "4 0 6 13 11")),
                 "Line 23 repeats a cell");
}
} // namespace solve::testing
