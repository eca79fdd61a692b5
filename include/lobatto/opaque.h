#pragma once

// The names that private members mention. No public header defines them.

#include <type_traits>

/// @cond
namespace lobatto::internal
{
/// The one friend of the public classes.
struct Access;

class Backend;
class BoundaryValues;
class Crew;
class FunctionSpace;
struct CoefficientSource;
struct EntryFunction;
struct PhysicsData;
struct PointFunction;
struct VectorLayout;

template <typename Number>
class AssembledMatrix;
template <typename Number>
class AnyMultigrid;
template <typename Number>
class BlockProduct;
template <typename Number>
class CellwiseInverseMass;
template <typename Number>
class MatrixFreeOperator;
template <typename Number>
class PointArray;
template <typename Number>
class PointMap;
template <typename Number>
class StandaloneChebyshev;

/// Null unless the object is one.
template <typename Class, typename Object>
const Class *as_a([[maybe_unused]] const Object &object)
{
  if constexpr (std::is_convertible_v<const Object *, const Class *>)
    return &object;
  else
    return nullptr;
}

/// Defined by the CMake function `lobatto_add_physics`.
template <template <int, typename> class Function>
const PointFunction &point_function();

/// Defined by the CMake function `lobatto_add_entry_function`.
template <template <typename> class Function>
const EntryFunction &entry_function();
} // namespace lobatto::internal
/// @endcond
