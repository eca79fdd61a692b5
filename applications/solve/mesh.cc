#include "mesh.h"

#include "errors.h"
#include "files.h"
#include "mesh_checks.h"

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_in.h>
#include <deal.II/grid/grid_tools.h>

#include <boost/algorithm/string.hpp>

#include <set>

namespace solve
{
namespace
{
using namespace dealii;

/// deal.II reads one spelling of a VTK file's first two lines, which hold the version and a title.
std::string with_standard_vtk_header(const std::string &text)
{
  const std::size_t body = text.find("\nASCII\n");
  if (body == std::string::npos)
    fail("The file is not in VTK's ASCII format.");
  return "# vtk DataFile Version 3.0\nmesh" + text.substr(body);
}

std::string without_empty_lines(std::string text)
{
  const auto is_empty_line = [](const char a, const char b) { return a == '\n' && b == '\n'; };
  text.erase(std::unique(text.begin(), text.end(), is_empty_line), text.end());
  return boost::trim_left_copy(text);
}

template <int dim>
void parse_mesh(Triangulation<dim> &mesh, const std::string &text, const std::string &extension)
{
  GridIn<dim> reader;
  reader.attach_triangulation(mesh);
  std::istringstream stream(without_empty_lines(text));
  if (stream.str().empty())
    fail("The file is empty.");

  if (extension == ".msh") {
    check_gmsh(text, dim);
    reader.read_msh(stream);
  } else if (extension == ".vtk") {
    check_vtk(text, dim);
    stream.str(with_standard_vtk_header(stream.str()));
    reader.read_vtk(stream);
  } else if (extension == ".inp" && stream.peek() == '*') {
    check_abaqus(text, dim);
    reader.read_abaqus(stream);
  } else if (extension == ".inp" || extension == ".ucd") {
    check_ucd(text, dim);
    reader.read_ucd(stream);
  } else if (extension == ".unv") {
    check_unv(text, dim);
    reader.read_unv(stream);
  } else if (extension == ".vtu")
    reader.read_vtu(stream);
  else if (extension == ".mphtxt")
    reader.read_comsol_mphtxt(stream);
  else if (extension == ".xda") {
    check_xda(text, dim);
    stream.str(text); // Its empty lines are titles.
    reader.read_xda(stream);
  } else if (extension == ".dat") {
    check_tecplot(text, dim);
    stream.exceptions(std::ios::failbit); // The reader goes on after a failed read.
    reader.read_tecplot(stream);
  } else
    fail("The extension names no mesh format. Known are .msh, .vtk, .vtu, .inp, .ucd, .unv, "
         ".mphtxt, .xda and .dat.");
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
  if (boost::contains(cause_of(error), "ABAQUS"))
    return "The file ends early, or has other Abaqus elements than the cells.";
  return cause_of(error);
}

/// Into a serial mesh, since p4est ends the program on cells that it does not support.
template <int dim>
void read_mesh(Triangulation<dim> &mesh, const std::filesystem::path &path)
{
  const std::string text = read_text_file(path);
  try {
    const SilentErrorStream silence;
    parse_mesh(mesh, text, extension_of(path));
    if (!mesh.all_reference_cells_are_hyper_cube())
      fail("Only quadrilaterals and hexahedra are supported.");
    if (mesh.n_levels() != 1)
      fail("Only a mesh that deal.II has not refined is supported.");
  } catch (const std::exception &error) {
    fail("Cannot read ", path.string(), " as a ", dim, "D mesh: ", cause_in_reader(error));
  }
  // A file names manifolds at most, and cannot describe them.
  mesh.set_all_manifold_ids(numbers::flat_manifold_id);
}

/// Empty if there are fewer.
std::string generator_argument(const MeshSettings &settings, const std::size_t position)
{
  std::vector<std::string> arguments;
  boost::split(arguments, settings.generator_arguments, boost::is_any_of(":"));
  return position < arguments.size() ? arguments[position] : "";
}

/// The first argument of deal.II's `subdivided_` generators counts the cells along each axis.
double n_subdivided_cells(const std::string &argument, const unsigned int dimension)
{
  std::vector<std::string> counts;
  boost::split(counts, argument, boost::is_any_of(","));
  double n_cells = 1;
  for (const std::string &count : counts)
    n_cells *= std::strtod(count.c_str(), nullptr);
  return counts.size() == 1 ? std::pow(n_cells, dimension) : n_cells;
}

/// deal.II checks this only in debug mode, and crashes otherwise.
void require_shell_cells(const long n_cells)
{
  long allowed = 6;
  while (allowed < n_cells && allowed < std::numeric_limits<int>::max())
    allowed *= 2;
  if (n_cells != 0 && n_cells != allowed)
    fail("A shell has 6, 12, 24, 48, ... cells, not ", n_cells, ".");
}

template <int dim>
void generate_mesh(Mesh<dim> &mesh, const MeshSettings &settings, const SizeLimit &limit)
{
  if (boost::starts_with(settings.generator, "subdivided_"))
    limit.require_room_for(n_subdivided_cells(generator_argument(settings, 0), dim),
                           "Mesh/Generator arguments");
  try {
    if (dim == 3 && settings.generator == "hyper_shell")
      require_shell_cells(std::strtol(generator_argument(settings, 3).c_str(), nullptr, 10));
    GridGenerator::generate_from_name_and_arguments(mesh, settings.generator,
                                                    settings.generator_arguments);
  } catch (const std::exception &error) {
    fail("Cannot generate the ", dim, "D mesh \"", settings.generator, "\" with the arguments \"",
         settings.generator_arguments, "\": ", cause_of(error));
  }
}

void require_ids(const std::vector<unsigned int> &named, const std::set<unsigned int> &present,
                 const std::string &kind)
{
  for (const unsigned int id : named)
    if (present.count(id) == 0) {
      std::string list;
      for (const unsigned int other : present)
        list += (list.empty() ? "" : ", ") + std::to_string(other);
      fail("The mesh has no ", kind, " id ", id, ". Its ", kind, " ids are ", list, ".");
    }
}

/// By boundary id. Every rank has all coarse cells.
template <int dim>
std::map<unsigned int, std::size_t> count_coarse_boundary_faces(const Mesh<dim> &mesh)
{
  std::map<unsigned int, std::size_t> counts;
  for (const auto &cell : mesh.cell_iterators_on_level(0))
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary())
        ++counts[face->boundary_id()];
  return counts;
}

template <int dim>
void require_named_ids(const Mesh<dim> &mesh, const Settings &settings)
{
  std::set<unsigned int> material_ids;
  for (const auto &cell : mesh.cell_iterators_on_level(0))
    material_ids.insert(cell->material_id());
  require_ids(settings.equation.material_ids, material_ids, "material");

  const auto boundary_ids = boundary_ids_of(mesh);
  for (const BoundarySettings &boundary : settings.boundaries)
    require_ids(boundary.ids, {boundary_ids.begin(), boundary_ids.end()}, "boundary");
}

template <int dim>
void join_periodic_boundaries(Mesh<dim> &mesh, const std::vector<BoundarySettings> &boundaries)
{
  const auto n_faces = count_coarse_boundary_faces(mesh);
  std::vector<GridTools::PeriodicFacePair<typename Mesh<dim>::cell_iterator>> pairs;
  for (const BoundarySettings &boundary : boundaries) {
    if (boundary.type != BoundarySettings::Type::periodic)
      continue;
    const unsigned int first = boundary.ids[0];
    const unsigned int second = boundary.ids[1];
    try {
      if (n_faces.at(first) != n_faces.at(second))
        fail("They have different numbers of faces.");
      GridTools::collect_periodic_faces(mesh, first, second, boundary.direction, pairs);
    } catch (const std::exception &error) {
      fail("The boundaries ", first, " and ", second, " do not match in the direction ",
           "xyz"[boundary.direction], ". ", cause_of(error));
    }
  }
  if (!pairs.empty())
    mesh.add_periodicity(pairs);
}
} // namespace

template <int dim>
void make_mesh(Mesh<dim> &mesh, const Settings &settings, const SizeLimit &limit)
{
  if (settings.mesh.generator.empty()) {
    Triangulation<dim> serial_mesh;
    agree_on_errors([&] { read_mesh(serial_mesh, settings.mesh.file); });
    mesh.copy_triangulation(serial_mesh);
  } else
    generate_mesh(mesh, settings.mesh, limit);

  require_named_ids(mesh, settings);
  const unsigned int n_refinements =
      settings.mesh.refinements +
      (settings.refinement.adaptive ? 0 : settings.refinement.cycles - 1);
  limit.require_room_for(mesh.n_global_active_cells() * std::pow(2., dim * n_refinements),
                         "Refining " + std::to_string(n_refinements) + " times");
  join_periodic_boundaries(mesh, settings.boundaries);
  mesh.refine_global(settings.mesh.refinements);
}

template <int dim>
std::vector<unsigned int> boundary_ids_of(const Mesh<dim> &mesh)
{
  std::vector<unsigned int> ids;
  for (const auto &[id, n_faces] : count_coarse_boundary_faces(mesh))
    ids.push_back(id);
  return ids;
}

template void make_mesh(Mesh<2> &, const Settings &, const SizeLimit &);
template void make_mesh(Mesh<3> &, const Settings &, const SizeLimit &);
template std::vector<unsigned int> boundary_ids_of(const Mesh<2> &);
template std::vector<unsigned int> boundary_ids_of(const Mesh<3> &);
} // namespace solve
