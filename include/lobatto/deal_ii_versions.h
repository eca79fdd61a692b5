#pragma once

// The base class that lets deal.II's solvers and smoothers point to an object.

#include <deal.II/base/config.h>

#if DEAL_II_VERSION_GTE(9, 7, 0)
#include <deal.II/base/enable_observer_pointer.h>
#else
#include <deal.II/base/subscriptor.h>
#endif

/// @cond
namespace lobatto::internal
{
#if DEAL_II_VERSION_GTE(9, 7, 0)
using Subscriptor = dealii::EnableObserverPointer;
#else
using Subscriptor = dealii::Subscriptor;
#endif
} // namespace lobatto::internal
/// @endcond
