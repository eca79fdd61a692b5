#include "shared_file.h"

#include "errors.h"

#include <deal.II/base/mpi.h>

#include <optional>

namespace solve
{
void write_in_turns(const std::filesystem::path &path, const Writer &writer)
{
  namespace MPI = dealii::Utilities::MPI;
  const unsigned int rank = MPI::this_mpi_process(MPI_COMM_WORLD);
  std::optional<DraftFile> file;
  agree_on_errors([&] {
    if (rank == 0)
      file.emplace(path);
  });
  const std::filesystem::path draft =
      MPI::broadcast(MPI_COMM_WORLD, file ? file->path().string() : "");
  for (unsigned int turn = 0; turn < MPI::n_mpi_processes(MPI_COMM_WORLD); ++turn)
    agree_on_errors([&] {
      if (turn == rank && writer)
        append_to_draft(draft, path, writer);
    });
  agree_on_errors([&] {
    if (file)
      file->publish();
  });
}
} // namespace solve
