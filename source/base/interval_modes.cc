#include "base/interval_modes.h"

#include "base/fail.h"
#include "base/lapack.h"

#include <numeric>

namespace lobatto::internal
{
IntervalModes interval_modes(Matrix stiffness, Matrix mass)
{
  const int n = mass.n_rows, type = 1, n_work = 8 * n;
  std::vector<double> eigenvalues(n), work(n_work);
  int info = 0;
  dsygv_(&type, "V", "L", &n, stiffness.entries.data(), &n, mass.entries.data(), &n,
         eigenvalues.data(), work.data(), &n_work, &info, 1, 1);
  return {info == 0 ? eigenvalues : std::vector<double>(), std::move(stiffness)};
}

// Each parity is solved by itself, so that round-off cannot mix them.
ModalForm::ModalForm(const Basis &basis) : to_modes(basis.n_nodes(), basis.n_nodes())
{
  const int n = basis.n_nodes();
  for (const int parity : {1, -1}) {
    const int size = parity > 0 ? (n + 1) / 2 : n / 2;
    // What acts on the sums or differences of mirrored nodes. The middle node counts once.
    const auto half = [&](const Matrix &whole) {
      Matrix part(size, size);
      for (int i = 0; i < size; ++i)
        for (int j = 0; j < size; ++j)
          part(i, j) = (whole(i, j) + parity * whole(i, n - 1 - j)) / 2;
      return part;
    };
    const Matrix mass = half(basis.mass());
    const IntervalModes modes = interval_modes(half(basis.stiffness()), mass);
    require(!modes.eigenvalues.empty(), "The quadrature gives a singular mass matrix.");
    for (int k = 0; k < size; ++k) {
      const int mode = static_cast<int>(eigenvalues.size());
      // The first is the constant.
      eigenvalues.push_back(mode == 0 ? 0 : modes.eigenvalues[k]);
      const double *vector = &modes.vectors.entries[std::size_t(k) * size];
      for (int j = 0; j < size; ++j) {
        to_modes(mode, j) =
            std::inner_product(vector, vector + size, &mass.entries[std::size_t(j) * size], 0.);
        to_modes(mode, n - 1 - j) = parity * to_modes(mode, j);
      }
    }
  }
}
} // namespace lobatto::internal
