#include "mesh_contents.h"

namespace solve
{
void Contents::read_coordinates(Words &words)
{
  survey.add(Position{words.number<double>(), words.number<double>(), words.number<double>()});
}

void Contents::read_vertices_of_cell(Words &words, const long n_vertices)
{
  std::vector<long> tags;
  for (long i = 0; i < n_vertices; ++i)
    if (const long tag = tags.emplace_back(words.number()); vertices.count(tag) == 0)
      fail("Line ", words.line(), " names the vertex ", tag, ", which the file does not have.");
  std::sort(tags.begin(), tags.end());
  if (!cells.insert(std::move(tags)).second)
    repeats.try_emplace(n_vertices, words);
}

void Contents::require_usable(const unsigned int dimension) const
{
  survey.require_usable(dimension);
  if (const auto repeat = repeats.find(1L << dimension); repeat != repeats.end())
    fail("Line ", repeat->second.line(), " repeats a cell. Put each cell into one material only.");
}
} // namespace solve
