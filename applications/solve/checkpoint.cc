#include "checkpoint.h"

#include "errors.h"
#include "shared_file.h"

#include <boost/crc.hpp>

#include <cstring>
#include <fstream>
#include <iomanip>

namespace solve
{
using namespace dealii;

namespace
{
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

constexpr std::string_view checkpoint_title = "lobatto-solve checkpoint, format version ";
constexpr unsigned int checkpoint_version = 2;

struct CheckpointHeader
{
  unsigned int dimension = 0, degree = 0;
  bool is_discontinuous = false;
  std::uint64_t n_cells = 0;
  /// Tells one mesh from another, up to round-off.
  double mesh_signature = 0;
  double step = 0;
  Progress progress;
  std::size_t n_frames = 0;
  std::uint64_t checksum = 0;
  unsigned int version = checkpoint_version;

  template <typename Visit>
  void for_each_line(const Visit &visit)
  {
    visit("dimension", dimension);
    visit("degree", degree);
    if (version > 1)
      visit("discontinuous", is_discontinuous);
    visit("cells", n_cells);
    visit("mesh", mesh_signature);
    visit("step", step);
    visit("steps", progress.n_steps);
    visit("time", progress.time);
    visit("last_step", progress.last_step);
    visit("iterations", progress.convergence.iterations);
    visit("residual", progress.convergence.residual);
    visit("converged", progress.convergence.is_reached);
    visit("checksum", checksum);
    visit("frames", n_frames);
  }

  std::string text()
  {
    std::ostringstream out;
    out << std::setprecision(17) << checkpoint_title << version << '\n';
    for_each_line([&](const char *name, const auto value) { out << name << ' ' << value << '\n'; });
    for (const auto &[number, time] : progress.frames)
      out << number << ' ' << time << '\n';
    return out.str();
  }

  /// With the checksum itself as zero.
  std::uint64_t own_checksum() const
  {
    CheckpointHeader copy = *this;
    copy.checksum = 0;
    const std::string bytes = copy.text();
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
  }
};

CheckpointHeader read_header(std::istream &in)
{
  std::string title(checkpoint_title.size(), ' ');
  unsigned int version = 0;
  if (!(in.read(title.data(), std::streamsize(title.size())) >> version) ||
      title != checkpoint_title)
    fail("It is no checkpoint of lobatto-solve.");
  if (version < 1 || version > checkpoint_version)
    fail("It has the format version ", version, ", and this lobatto-solve reads only 1 to ",
         checkpoint_version, ".");
  CheckpointHeader header;
  header.version = version;
  header.for_each_line([&](const std::string_view expected, auto &value) {
    std::string name;
    if (!(in >> std::setw(20) >> name >> value) || name != expected)
      fail("It is damaged: its line \"", expected, "\" is missing.");
  });
  for (std::pair<unsigned int, double> frame;
       header.progress.frames.size() < header.n_frames && in >> frame.first >> frame.second;)
    header.progress.frames.push_back(frame);
  if (in.get() != '\n')
    fail("It is damaged: its list of frames is cut off.");
  return header;
}

/// Calls `visit(cell, number)` for this rank's cells. The numbers do not depend on the partition.
template <int dim, typename Visit>
void for_each_numbered_cell(const DoFHandler<dim> &dof_handler, const Visit &visit)
{
  for (const auto &cell : dof_handler.active_cell_iterators())
    if (cell->is_locally_owned()) {
      const CellId id = cell->id();
      std::uint64_t number = id.get_coarse_cell_id();
      for (const unsigned int child : id.get_child_indices())
        number = number << dim | child;
      visit(cell, number);
    }
}

template <int dim>
CheckpointHeader describe_problem(const Settings &settings, const DoFHandler<dim> &dof_handler)
{
  double signature = 0;
  for_each_numbered_cell(dof_handler, [&](const auto &cell, const std::uint64_t number) {
    for (const unsigned int v : cell->vertex_indices())
      for (unsigned int d = 0; d < dim; ++d)
        signature += double(1 + (number + v + 5 * d) % 17) * std::abs(cell->vertex(v)[d]);
  });
  return {dim,
          settings.degree,
          settings.is_discontinuous,
          dof_handler.get_triangulation().n_global_active_cells(),
          Utilities::MPI::sum(signature, MPI_COMM_WORLD),
          settings.time.step,
          {}};
}

void require_same_problem(const CheckpointHeader &stored, const CheckpointHeader &expected)
{
  if (stored.degree != expected.degree)
    fail("It is for the degree ", stored.degree, ", not ", expected.degree, ".");
  if (stored.is_discontinuous != expected.is_discontinuous)
    fail("It is for the ", stored.is_discontinuous ? "dis" : "", "continuous method.");
  if (stored.dimension != expected.dimension || stored.n_cells != expected.n_cells ||
      std::abs(stored.mesh_signature - expected.mesh_signature) > 1e-10 * expected.mesh_signature)
    fail("It is for another mesh, of ", stored.n_cells, " cells in ", stored.dimension, "D.");
  if (stored.step != expected.step)
    fail(std::setprecision(15), "It is for the Time/Step ", stored.step, ", not ", expected.step,
         ".");
}

/// One cell's values of both vectors.
struct CellRecord
{
  explicit CellRecord(const unsigned int n_dofs) : dofs(n_dofs), values(2 * dofs.size()) {}

  char *bytes() { return reinterpret_cast<char *>(values.data()); }
  std::streamsize n_bytes() const { return std::streamsize(sizeof(double) * values.size()); }

  std::uint64_t checksum(const std::uint64_t number)
  {
    boost::crc_32_type crc;
    crc.process_bytes(&number, sizeof(number));
    crc.process_bytes(bytes(), n_bytes());
    return crc.checksum();
  }

  std::vector<types::global_dof_index> dofs;
  std::vector<double> values;
};

std::uint64_t sum_of_checksums(std::uint64_t own)
{
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return own;
}
} // namespace

template <int dim>
void write_checkpoint(const Settings &settings, const DoFHandler<dim> &dof_handler,
                      const Progress &progress, const History &history)
{
  CellRecord record(dof_handler.get_fe().n_dofs_per_cell());
  const auto for_each_record = [&](const auto &visit) {
    for_each_numbered_cell(dof_handler, [&](const auto &cell, const std::uint64_t number) {
      cell->get_dof_indices(record.dofs);
      for (std::size_t i = 0; i < record.values.size(); ++i)
        record.values[i] = history[i / record.dofs.size()][record.dofs[i % record.dofs.size()]];
      visit(number);
    });
  };
  CheckpointHeader header = describe_problem(settings, dof_handler);
  header.progress = progress;
  header.n_frames = progress.frames.size();
  std::uint64_t checksum = 0;
  for_each_record([&](const std::uint64_t number) { checksum += record.checksum(number); });
  // All ranks need the same text, to the last digit.
  MPI_Bcast(&header.mesh_signature, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  header.checksum = sum_of_checksums(checksum) + header.own_checksum();

  const std::string text = header.text();
  write_in_turns(settings.output.checkpoint, [&](std::ostream &out) {
    out.seekp(0) << text;
    std::uint64_t next = 0;
    for_each_record([&](const std::uint64_t number) {
      if (std::exchange(next, number + 1) != number)
        out.seekp(std::streamoff(text.size() + number * record.n_bytes()));
      out.write(record.bytes(), record.n_bytes());
    });
  });
}

template <int dim>
Progress read_checkpoint(const Settings &settings, const DoFHandler<dim> &dof_handler,
                         History &history)
{
  const CheckpointHeader expected = describe_problem(settings, dof_handler);
  CheckpointHeader header;
  std::uint64_t checksum = 0;
  const auto read = [&] {
    std::ifstream in(settings.output.checkpoint, std::ios::binary);
    if (!in)
      fail(std::strerror(errno), ".");
    header = read_header(in);
    require_same_problem(header, expected);
    const std::streamoff start = in.tellg();
    CellRecord record(dof_handler.get_fe().n_dofs_per_cell());
    std::uint64_t next = 0;
    for_each_numbered_cell(dof_handler, [&](const auto &cell, const std::uint64_t number) {
      if (std::exchange(next, number + 1) != number)
        in.seekg(start + std::streamoff(number * record.n_bytes()));
      if (!in.read(record.bytes(), record.n_bytes()))
        fail("It is cut off.");
      checksum += record.checksum(number);
      cell->get_dof_indices(record.dofs);
      for (std::size_t i = 0; i < record.values.size(); ++i)
        if (const auto dof = record.dofs[i % record.dofs.size()]; history[0].in_local_range(dof))
          history[i / record.dofs.size()][dof] = record.values[i];
    });
  };
  try {
    agree_on_errors(read);
    if (sum_of_checksums(checksum) + header.own_checksum() != header.checksum)
      fail("It is damaged: its checksum is wrong.");
  } catch (const std::exception &error) {
    fail("Cannot restart from ", settings.output.checkpoint.string(), ". ", cause_of(error));
  }
  return header.progress;
}

template void write_checkpoint(const Settings &, const DoFHandler<2> &, const Progress &,
                               const History &);
template void write_checkpoint(const Settings &, const DoFHandler<3> &, const Progress &,
                               const History &);
template Progress read_checkpoint(const Settings &, const DoFHandler<2> &, History &);
template Progress read_checkpoint(const Settings &, const DoFHandler<3> &, History &);
} // namespace solve
