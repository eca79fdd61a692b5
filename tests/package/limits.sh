# A point function with too many coefficients stops the user's build, and says why.

compile() {
  sed "s/COUNT/$1/" >loop.cc <<'END'
#define LOBATTO_ISA portable
#include "backend/cpu/point_loop.h"
#include "physics/built_in.h"
template <int dim, typename Number>
struct Wide : lobatto::physics::Laplace<dim, Number>
{
  static constexpr int n_coefficients = COUNT;
};
auto compiled = lobatto::internal::portable::compile_point_function<Wide, 3>();
END
  c++ -std=c++17 -fsyntax-only -I "$LOBATTO_SOURCE_DIR/source" loop.cc 2>errors && echo "$1 compile."
}

compile 128
compile 129 || grep -m 1 -o 'A point function has at most.*together' errors
