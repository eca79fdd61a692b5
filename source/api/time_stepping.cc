// deal.II's integrators for Lobatto's vectors, so that a program needs only their header.

#include <lobatto/vector.h>

#include <deal.II/base/time_stepping.templates.h>

#define LOBATTO_INSTANTIATE(Method)                                                                \
  template class dealii::TimeStepping::Method<lobatto::Vector<float>>;                             \
  template class dealii::TimeStepping::Method<lobatto::Vector<double>>;
LOBATTO_INSTANTIATE(RungeKutta)
LOBATTO_INSTANTIATE(ExplicitRungeKutta)
LOBATTO_INSTANTIATE(LowStorageRungeKutta)
LOBATTO_INSTANTIATE(ImplicitRungeKutta)
LOBATTO_INSTANTIATE(EmbeddedExplicitRungeKutta)
#undef LOBATTO_INSTANTIATE
