// Mutated files must give a sound mesh or an error of one line. LOBATTO_FUZZ_FILES sets their
// number for each format. The same number gives the same files on every machine.

#include "samples.h"

#include "input/vtk_file.h"

#include <sys/resource.h>

#include <chrono>
#include <random>

namespace solve::testing
{
namespace
{
class Mutator
{
public:
  std::size_t below(const std::size_t bound) { return engine() % bound; }

  void mutate(std::string &file, const std::string &donor)
  {
    static const std::vector<std::string> words = {"0",
                                                   "-1",
                                                   "1",
                                                   "2",
                                                   "3",
                                                   "5",
                                                   "17",
                                                   "2147483647",
                                                   "-2147483648",
                                                   "4294967296",
                                                   "18446744073709551615",
                                                   "1e308",
                                                   "1e-320",
                                                   "nan",
                                                   "",
                                                   "\"",
                                                   "*",
                                                   "$",
                                                   ",",
                                                   "generate"};
    const char *separators = " ,=\n";
    if (file.empty())
      return;
    const std::size_t at = below(file.size());
    const auto [line, line_size] = span_at(file, at, "\n");
    const auto [word, word_size] = span_at(file, at, separators);
    const auto piece_of_donor = [&](const char *ends) {
      const auto [start, size] = span_at(donor, below(donor.size()), ends);
      return donor.substr(start, size);
    };
    switch (below(10)) {
    case 0:
      file[at] = static_cast<char>(below(256));
      break;
    case 1:
      file[at] = static_cast<char>(file[at] ^ 1 << below(8));
      break;
    case 2:
      file.erase(at, below(4) == 0 ? file.size() : 1 + below(8));
      break;
    case 3:
      file.replace(at, 4, below(2) == 0 ? "\xFF\xFF\xFF\x7F" : "\xFF\xFF\xFF\xFF");
      break;
    case 4:
      file.erase(line, line_size + 1);
      break;
    case 5:
      for (std::size_t n = 1 << below(6); n > 0; --n)
        file.insert(line, file.substr(line, line_size + 1));
      break;
    case 6:
      file.insert(line, piece_of_donor("\n") + '\n');
      break;
    case 7:
      file.replace(word, word_size, piece_of_donor(separators));
      break;
    default:
      file.replace(word, word_size, words[below(words.size())]);
    }
  }

private:
  /// The start and the size of the piece between two of the `ends`.
  static std::pair<std::size_t, std::size_t> span_at(const std::string &text, const std::size_t at,
                                                     const char *ends)
  {
    const std::size_t start = at == 0 ? 0 : text.find_last_of(ends, at - 1) + 1;
    return {start, std::min(text.find_first_of(ends, at), text.size()) - start};
  }

  std::mt19937 engine{20240613};
};

void expect_sound(const MeshData &mesh, const unsigned int dimension)
{
  // These look up every index.
  EXPECT_FALSE(cells_of(mesh, dimension).empty());
  EXPECT_LE(marked_faces_of(mesh, dimension).size(), mesh.cells.size() * 2 * dimension);
  EXPECT_TRUE(mesh.curved_nodes.empty() ||
              mesh.curved_nodes.size() == mesh.cells.size() * (dimension == 2 ? 9 : 27));
  for (const Position &vertex : mesh.vertices)
    EXPECT_TRUE(std::isfinite(vertex[0]) && std::isfinite(vertex[1]) && std::isfinite(vertex[2]));
}

template <typename Reader>
void fuzz(const std::vector<std::pair<std::string, unsigned int>> &names_and_dimensions,
          const Reader &read)
{
  std::vector<std::string> seeds;
  for (const auto &[name, dimension] : names_and_dimensions)
    seeds.push_back(sample(name));
  const char *setting = std::getenv("LOBATTO_FUZZ_FILES");
  const long n_files = setting != nullptr ? std::stol(setting) : 1000;

  Mutator mutator;
  long n_meshes = 0;
  std::chrono::duration<double> slowest{};
  for (long i = 0; i < n_files && !::testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE("file " + std::to_string(i));
    const std::size_t seed = mutator.below(seeds.size());
    std::string file = seeds[seed];
    for (std::size_t n = 1 << mutator.below(3); n > 0; --n)
      mutator.mutate(file, seeds[mutator.below(seeds.size())]);

    const auto start = std::chrono::steady_clock::now();
    const std::string message = refusal_of([&] {
      read(file, names_and_dimensions[seed].second);
      ++n_meshes;
    });
    slowest = std::max<decltype(slowest)>(slowest, std::chrono::steady_clock::now() - start);
    EXPECT_TRUE(message.find('\n') == std::string::npos && message.size() < 400) << message;
  }
  // Mutations that are always or never fatal would test little.
  EXPECT_GT(n_meshes, n_files / 50);
  EXPECT_LT(n_meshes, n_files / 2);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << n_files << " files, " << n_meshes << " meshes; the slowest took " << slowest.count()
            << " s, and the process at most " << usage.ru_maxrss / 1024 << " MiB\n";
}
} // namespace

TEST(Fuzz, Gmsh)
{
  fuzz({{"layers-2.2.msh", 2},
        {"layers-4.1.msh", 2},
        {"blocks-2.2.msh", 3},
        {"blocks-all.msh", 3},
        {"blocks-2.2-binary.msh", 3},
        {"blocks-4.1-binary.msh", 3},
        {"wheel-9.msh", 2},
        {"wheel-20.msh", 3}},
       [](const std::string &file, const unsigned int dimension) {
         expect_sound(read_gmsh(file, dimension), dimension);
       });
}

TEST(Fuzz, Abaqus)
{
  fuzz({{"layers.inp", 2},
        {"instances.inp", 2},
        {"cubit.inp", 2},
        {"blocks.inp", 3},
        {"wheel-8.inp", 2},
        {"wheel-20.inp", 3}},
       [](const std::string &file, const unsigned int dimension) {
         expect_sound(from_abaqus(file, dimension), dimension);
       });
}

TEST(Fuzz, Vtk)
{
  fuzz({{"layers.vtk", 2}, {"paraview.vtk", 2}},
       [](const std::string &file, const unsigned int dimension) {
         const std::string plain = to_plain_vtk(to_clean_text(file), dimension);
         EXPECT_EQ(to_plain_vtk(plain, dimension), plain);
       });
}
} // namespace solve::testing
