#pragma once

#include <lobatto/chebyshev.h>
#include <lobatto/coefficient.h>
#include <lobatto/device.h>
#include <lobatto/error.h>
#include <lobatto/gradient.h>
#include <lobatto/load.h>
#include <lobatto/multigrid.h>
#include <lobatto/operator.h>
#include <lobatto/physics.h>
#include <lobatto/point_values.h>
#include <lobatto/solver_cg.h>
#include <lobatto/space.h>
#include <lobatto/sparse_matrix.h>
#include <lobatto/spectrum.h>
#include <lobatto/tridiagonal.h>
#include <lobatto/vector.h>
