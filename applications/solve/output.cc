#include "output.h"

#include "errors.h"
#include "shared_file.h"

#include <deal.II/numerics/data_out.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/stream.hpp>

namespace solve
{
namespace
{
using namespace dealii;
namespace fs = std::filesystem;

unsigned int this_rank()
{
  return Utilities::MPI::this_mpi_process(MPI_COMM_WORLD);
}

fs::path piece_path(fs::path record, const unsigned int rank)
{
  return record.replace_extension(std::to_string(rank) + ".vtu");
}

std::string xml_escaped(std::string text)
{
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  boost::replace_all(text, "\"", "&quot;");
  return text;
}

/// This rank's part of one file for all: its piece, with the head on the first rank and the tail on
/// the last.
std::string_view part_of(const std::string_view whole, const bool first, const bool last)
{
  const std::string_view closing = "</Piece>\n";
  const std::size_t begin = first ? 0 : whole.find("<Piece");
  return whole.substr(begin, last ? whole.size() : whole.rfind(closing) + closing.size() - begin);
}

/// VTK 9 swapped two edges of its Lagrange hexahedron. It converts files of an older version, which
/// deal.II 9.4 writes, but twists the cells if a file has several pieces.
template <int dim>
class PieceWriter : public DataOut<dim>
{
public:
  /// Makes the file one of version 2.2. The patches must hold their points.
  void use_new_edge_order()
  {
    for (auto &patch : this->patches) {
      const unsigned int n = patch.n_subdivisions + 1;
      for (unsigned int z = 1; z + 1 < n; ++z) {
        const unsigned int last_row = (z * n + n - 1) * n;
        for (unsigned int field = 0; field < patch.data.n_rows(); ++field)
          std::swap(patch.data(field, last_row), patch.data(field, last_row + n - 1));
      }
    }
    has_new_edge_order = true;
  }

  std::string vtu_text() const
  {
    std::string text;
    {
      boost::iostreams::stream<boost::iostreams::back_insert_device<std::string>> stream(text);
      this->write_vtu(stream);
    }
    if (has_new_edge_order)
      boost::replace_first(text, R"(version="0.1")", R"(version="2.2")");
    return text;
  }

private:
  bool has_new_edge_order = false;
};

template <int dim>
void write_vtu(const PieceWriter<dim> &data, const bool has_cells, const fs::path &path)
{
  std::string text;
  agree_on_errors([&] { text = data.vtu_text(); });
  // ParaView stumbles over an empty piece.
  const unsigned int first = Utilities::MPI::min(has_cells ? this_rank() : ~0U, MPI_COMM_WORLD);
  const unsigned int last = Utilities::MPI::max(has_cells ? this_rank() : 0U, MPI_COMM_WORLD);
  const Writer writer = [&](std::ostream &out) {
    out << part_of(text, this_rank() == first, this_rank() == last);
  };
  write_in_turns(path, has_cells ? writer : nullptr);
}

template <int dim>
void write_pvtu(const DataOut<dim> &data, const fs::path &path)
{
  std::vector<std::string> piece_names(Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD));
  for (unsigned int rank = 0; rank < piece_names.size(); ++rank)
    piece_names[rank] = xml_escaped(piece_path(path, rank).filename());

  // No file is replaced until all are complete.
  std::optional<DraftFile> piece;
  std::optional<DraftFile> record;
  agree_on_errors([&] {
    piece.emplace(piece_path(path, this_rank())).write([&](auto &out) { data.write_vtu(out); });
    if (this_rank() == 0)
      record.emplace(path).write([&](auto &out) { data.write_pvtu_record(out, piece_names); });
  });
  agree_on_errors([&] {
    piece->publish();
    if (record)
      record->publish();
  });
}
} // namespace

fs::path solution_path(const OutputSettings &output, const unsigned int cycle)
{
  fs::path path = output.solution;
  if (output.every_cycle)
    path.replace_filename(path.stem().string() + "-" + std::to_string(cycle) +
                          path.extension().string());
  return path;
}

bool is_series(const OutputSettings &output)
{
  return extension_of(output.solution) == ".pvd";
}

fs::path frame_path(fs::path series, const unsigned int step)
{
  const std::string number = std::to_string(step);
  const std::string zeros(6 - std::min<std::size_t>(6, number.size()), '0');
  return series.replace_filename(series.stem().string() + "-" + zeros + number + ".vtu");
}

void write_series(const fs::path &path, const Progress &progress)
{
  std::vector<std::pair<double, std::string>> frames;
  for (const auto &[step, time] : progress.frames)
    frames.emplace_back(time, xml_escaped(frame_path(path, step).filename()));
  agree_on_errors([&] {
    if (this_rank() != 0)
      return;
    const DraftFile file(path);
    file.write([&](std::ostream &out) { DataOutBase::write_pvd_record(out, frames); });
    file.publish();
  });
}

fs::path partial_path(fs::path path)
{
  return path.replace_extension(".partial" + path.extension().string());
}

void require_writable_output(const Settings &settings)
{
  const OutputSettings &output = settings.output;
  std::vector<fs::path> paths;
  if (is_series(output) && settings.is_transient())
    paths = {output.solution, frame_path(output.solution, 0)};
  else if (!output.solution.empty()) {
    const std::string extension = extension_of(output.solution);
    if (extension != ".vtu" && extension != ".pvtu")
      fail("The name of the output ", output.solution.string(), " must end in .vtu or .pvtu",
           settings.is_transient() ? ", or in .pvd for a series." : ".");
    for (const fs::path &path : {solution_path(output, 1), partial_path(output.solution)}) {
      paths.push_back(path);
      if (extension == ".pvtu")
        paths.push_back(piece_path(path, this_rank()));
    }
  }
  if (!output.summary.empty())
    paths.insert(paths.end(), {output.summary, partial_path(output.summary)});
  if (!output.checkpoint.empty())
    paths.push_back(output.checkpoint);

  agree_on_errors([&] {
    std::vector<fs::path> taken = {settings.parameter_file, settings.mesh.file};
    for (const fs::path &path : paths) {
      const DraftFile trial(path);
      for (const fs::path &other : taken)
        if (!other.empty() &&
            fs::weakly_canonical(fs::absolute(other)) == fs::weakly_canonical(fs::absolute(path)))
          fail("Cannot write ", path.string(), ": the run uses that file for something else.");
      taken.push_back(path);
    }
  });
}

template <int dim>
void write_solution(const Solution<dim> &solution, const Settings &settings, const fs::path &path)
{
  const unsigned int n_components = n_components_of_u(solution);
  const auto &mesh = solution.dof_handler.get_triangulation();
  Vector<float> material_ids(mesh.n_active_cells());
  for (const auto &cell : mesh.active_cell_iterators())
    material_ids[cell->active_cell_index()] = cell->material_id();

  PieceWriter<dim> data;
  DataOutBase::VtkFlags flags;
  flags.write_higher_order_cells = true;
  flags.compression_level = decltype(flags.compression_level)::best_speed;
  data.set_flags(flags);
  data.attach_dof_handler(solution.dof_handler);
  std::vector<std::string> names(n_components, "u");
  std::vector kinds(n_components, n_components == 1
                                      ? DataComponentInterpretation::component_is_scalar
                                      : DataComponentInterpretation::component_is_part_of_vector);
  if (settings.equation.has_pressure()) {
    names.emplace_back("p");
    kinds.push_back(DataComponentInterpretation::component_is_scalar);
  }
  data.add_data_vector(solution.values, names, DataOut<dim>::type_dof_data, kinds);
  data.add_data_vector(material_ids, "material_id", DataOut<dim>::type_cell_data);
  const bool is_record = extension_of(path) == ".pvtu";
  const bool would_be_twisted = !DEAL_II_VERSION_GTE(9, 5, 0) && dim == 3 && !is_record &&
                                Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) > 1;
  const unsigned int mapping_degree = solution.mapping.get_degree();
  data.build_patches(solution.mapping, std::max(settings.degree, mapping_degree),
                     mapping_degree > 1 || would_be_twisted ? DataOut<dim>::curved_inner_cells
                                                            : DataOut<dim>::no_curved_cells);
  if (would_be_twisted)
    data.use_new_edge_order();

  if (is_record)
    write_pvtu(data, path);
  else
    write_vtu(data, dynamic_cast<const Mesh<dim> &>(mesh).n_locally_owned_active_cells() > 0, path);
}

void write_summary(const RunResult &run, const Settings &settings, const fs::path &path)
{
  if (this_rank() != 0)
    return;
  const DraftFile file(path);
  file.write([&](std::ostream &out) { write_json(out, run, settings); });
  file.publish();
}

template void write_solution(const Solution<2> &, const Settings &, const fs::path &);
template void write_solution(const Solution<3> &, const Settings &, const fs::path &);
} // namespace solve
