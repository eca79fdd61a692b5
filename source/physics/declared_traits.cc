#include "physics/declared_traits.h"

#include "backend/cpu/instruction_set.h"
#include "backend/portable/point.h"
#include "backend/portable/random.h"
#include "base/fail.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace lobatto::internal
{
namespace
{
/// One point for the CPU's loop, whose packs hold the same number in every lane.
class PointProbe
{
public:
  PointProbe(const PointFunction &function, const int dim)
      : traits(function.traits(dim)), loop(function.cpu.double_loops[dim - 1]),
        n_channels(Size(traits.n_components) * (1 + dim))
  {
  }

  /// Takes and returns [component][value, then gradient].
  std::vector<double> operator()(std::vector<double> channels,
                                 const std::vector<double> &coefficients) const
  {
    const Size lanes = vector_bytes(instruction_set()) / sizeof(double);
    std::vector<Aligned> room(n_channels + coefficients.size());
    double *packs = room[0].numbers.data();
    std::vector<const void *> pointers;
    for (Size k = 0; k < room.size(); ++k) {
      std::fill_n(packs + k * lanes, lanes,
                  k < n_channels ? channels[k] : coefficients[k - n_channels]);
      if (k >= n_channels)
        pointers.push_back(packs + k * lanes);
    }
    const std::array<int, max_inputs> strides{};
    loop({1, packs, pointers.data(), strides.data(), 0});
    for (Size k = 0; k < n_channels; ++k)
      channels[k] = packs[k * lanes];
    return channels;
  }

private:
  struct alignas(64) Aligned
  {
    std::array<double, 8> numbers;
  };

  const PointTraits &traits;
  CompiledPointFunction::Loop loop;
  Size n_channels;
};

/// Of either sign, and from tiny to huge, so that a cut-off shows.
std::vector<double> scattered_numbers(const Size count, const Size seed)
{
  std::vector<double> numbers;
  for (Size k = 0; k < count; ++k)
    numbers.push_back(
        std::ldexp(noise(64 * seed + 2 * k), int(160 * noise(64 * seed + 2 * k + 1))));
  return numbers;
}

bool is_scalar_diffusion_reaction(const PointFunction &function, const int dim)
{
  const PointTraits &traits = function.traits(dim);
  if (traits.n_components != 1 || traits.n_inputs != traits.n_coefficients || !traits.linear ||
      traits.reads_value != traits.tests_value || traits.reads_gradient != traits.tests_gradient ||
      traits.reads_time ||
      traits.n_coefficients != int(traits.tests_gradient) + int(traits.tests_value))
    return false;
  const PointProbe probe(function, dim);
  for (Size sample = 0; sample < 32; ++sample) {
    const auto given = scattered_numbers(1 + dim, 2 * sample);
    const auto coefficients = scattered_numbers(traits.n_coefficients, 2 * sample + 1);
    const auto results = probe(given, coefficients);
    for (int k = traits.tests_value ? 0 : 1; k <= (traits.tests_gradient ? dim : 0); ++k) {
      const double expected = (k == 0 ? coefficients.back() : coefficients.front()) * given[k];
      if (!(std::abs(results[k] - expected) <= 1e-14 * std::abs(expected)))
        return false;
    }
  }
  return true;
}
} // namespace

void require_true_traits(const PointFunction &function, const int dim)
{
  const PointTraits &traits = function.traits(dim);
  require(!traits.scalar_diffusion_reaction || is_scalar_diffusion_reaction(function, dim),
          "The physics ", function.name,
          " declares scalar_diffusion_reaction, but is not a ∇u·∇v + c u v with the coefficients "
          "a, then c.");
  require(!traits.symmetric_if_tensor_is || traits.n_coefficients >= dim * dim, "The physics ",
          function.name, " declares symmetric_if_tensor_is, but has fewer than ", dim * dim,
          " coefficients.");
  require(!traits.saddle_point || traits.n_components > dim, "The physics ", function.name,
          " declares saddle_point, but has no component for a pressure in ", dim, "D.");
  for (int c = 0; c < traits.n_components; ++c)
    require(traits.tests(c, 0) || traits.tests(c, 1), "The physics ", function.name,
            " skips all that it could test of component ", c, ".");
  require(!traits.rigid_body_modes || traits.saddle_point || traits.n_components == dim,
          "The physics ", function.name, " declares rigid_body_modes, but has ",
          traits.n_components, " components in ", dim, "D.");
}
} // namespace lobatto::internal
