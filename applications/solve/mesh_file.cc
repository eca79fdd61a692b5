#include "mesh_file.h"

#include "contacts.h"
#include "input/abaqus_reader.h"
#include "input/files.h"
#include "input/gmsh_reader.h"
#include "input/mesh_checks.h"
#include "input/unv_file.h"
#include "input/vtk_file.h"
#include "input/words.h"
#include "triangulation.h"

#include <deal.II/grid/grid_in.h>

namespace solve
{
namespace
{
using namespace dealii;

std::string without_empty_lines(std::string text)
{
  const auto is_empty_line = [](const char a, const char b) { return a == '\n' && b == '\n'; };
  text.erase(std::unique(text.begin(), text.end(), is_empty_line), text.end());
  return text.erase(0, text.find_first_not_of(" \n"));
}

template <int dim>
void read_with_deal_ii(Triangulation<dim> &mesh, const std::string &text,
                       const std::string &extension)
{
  const SilentErrorStream silence;
  GridIn<dim> reader;
  reader.attach_triangulation(mesh);
  std::istringstream stream(without_empty_lines(text));
  if (extension == ".vtk") {
    stream.str(to_plain_vtk(text, dim));
    reader.read_vtk(stream);
  } else if (extension == ".inp" || extension == ".ucd") {
    check_ucd(text, dim);
    reader.read_ucd(stream);
  } else if (extension == ".unv") {
    stream.str(without_empty_lines(to_plain_unv(text, dim)));
    reader.read_unv(stream);
  } else if (extension == ".vtu")
    reader.read_vtu(stream);
  else if (extension == ".mphtxt")
    reader.read_comsol_mphtxt(stream);
  else if (extension == ".xda") {
    check_xda(text, dim);
    stream.str(text); // Its empty lines are titles.
    reader.read_xda(stream);
  } else {
    check_tecplot(text, dim);
    stream.exceptions(std::ios::failbit); // The reader goes on after a failed read.
    reader.read_tecplot(stream);
  }
  if (!mesh.all_reference_cells_are_hyper_cube())
    fail("Only quadrilaterals and hexahedra are supported.");
  if (mesh.n_levels() != 1)
    fail("Only a mesh that deal.II has not refined is supported.");
  // A file names manifolds at most, and cannot describe them.
  mesh.set_all_manifold_ids(numbers::flat_manifold_id);
}

/// Returns nothing for the formats that deal.II reads into `mesh`.
template <int dim>
std::optional<MeshData> parse_mesh(Triangulation<dim> &mesh, const std::string &bytes,
                                   const std::string &extension)
{
  const std::set<std::string> known = {".msh", ".vtk",    ".vtu", ".inp", ".ucd",
                                       ".unv", ".mphtxt", ".xda", ".dat"};
  if (known.count(extension) == 0)
    fail("The extension names no mesh format. Known are .msh, .vtk, .vtu, .inp, .ucd, .unv, "
         ".mphtxt, .xda and .dat.");
  if (bytes.find_first_not_of(" \t\r\n") == std::string::npos)
    fail("The file is empty.");
  if (extension == ".msh")
    return read_gmsh(bytes, dim);
  const std::string text = to_clean_text(bytes);
  if (extension == ".inp" && Words(text).peek()[0] == '*')
    return read_abaqus(text, dim);
  read_with_deal_ii(mesh, text, extension);
  return std::nullopt;
}

/// The texts of deal.II's general exceptions say nothing about the file.
std::string cause_in_reader(const std::exception &error)
{
  if (dynamic_cast<const std::ios::failure *>(&error) != nullptr)
    return "The file ends early, or has a word in place of a number.";
  for (const std::type_info *general :
       {&typeid(ExcIO), &typeid(ExcNotImplemented), &typeid(ExcInternalError)})
    if (typeid(error) == *general)
      return "The file ends early, or has a part that deal.II's reader does not know.";
  return cause_of(error);
}

/// One group and one region for each id.
std::pair<std::vector<Group>, std::vector<Region>> as_groups(const std::set<unsigned int> &ids)
{
  std::vector<Group> groups;
  std::vector<Region> regions;
  for (const unsigned int id : ids) {
    regions.push_back({static_cast<unsigned int>(groups.size())});
    groups.push_back({id, ""});
  }
  return {groups, regions};
}
} // namespace

template <int dim>
MeshDetails details_from_ids(const Triangulation<dim> &mesh, const Settings &settings,
                             const std::string &advice)
{
  std::set<unsigned int> material_ids, boundary_ids;
  for (const auto &cell : mesh.cell_iterators_on_level(0)) {
    material_ids.insert(cell->material_id());
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary())
        boundary_ids.insert(face->boundary_id());
  }
  const auto [materials, cell_regions] = as_groups(material_ids);
  const auto [boundaries, face_regions] = as_groups(boundary_ids);
  return {assign_material_ids(materials, cell_regions, settings.equation, advice),
          assign_boundary_ids(boundaries, face_regions, settings.boundaries, advice),
          {}};
}

template <int dim>
MeshDetails read_mesh_file(Triangulation<dim> &mesh, const Settings &settings)
{
  const std::filesystem::path &path = settings.mesh.file;
  const std::string extension = extension_of(path), bytes = read_file(path);
  std::optional<MeshData> data;
  MeshDetails details;
  try {
    data = parse_mesh(mesh, bytes, extension);
    if (data)
      create_triangulation(mesh, *data);
  } catch (const std::exception &error) {
    fail("Cannot read ", path.string(), " as a ", dim, "D mesh: ", cause_in_reader(error));
  }

  if (data) {
    for (const std::string &warning : data->warnings)
      warn(path.string() + ": " + warning);
    details = {assign_material_ids(data->groups, data->cell_regions, settings.equation, ""),
               assign_boundary_ids(data->groups, data->face_regions, settings.boundaries, ""),
               curved_nodes_of(mesh, *data)};
    set_ids(mesh, *data, details);
  } else
    details = details_from_ids(
        mesh, settings,
        extension == ".vtk" ? " A VTK file has its ids in the cell field MaterialID or material."
                            : "");

  if (const std::optional<Position> place = find_unjoined_contact(mesh))
    warn(path.string() + ": Cells touch or overlap at " + to_text(*place, dim) +
         " without sharing their nodes, so boundary conditions hold between them. To join them, "
         "merge the nodes; in Gmsh, with Coherence or BooleanFragments.");
  return details;
}

template MeshDetails read_mesh_file(Triangulation<2> &, const Settings &);
template MeshDetails read_mesh_file(Triangulation<3> &, const Settings &);
template MeshDetails details_from_ids(const Triangulation<2> &, const Settings &,
                                      const std::string &);
template MeshDetails details_from_ids(const Triangulation<3> &, const Settings &,
                                      const std::string &);
} // namespace solve
