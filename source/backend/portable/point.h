#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// The most coefficients and states that a point function may declare, together.
constexpr int max_coefficients = 128;

/// The most numbers that a kernel hands to one, with all that Lobatto adds to those.
constexpr int max_inputs = 256;

/// The traits that a point function may leave out. They are zero then.
namespace declared
{
#define LOBATTO_OPTIONAL_TRAIT(type, trait)                                                        \
  template <typename Function, typename = void>                                                    \
  constexpr type trait = {};                                                                       \
  template <typename Function>                                                                     \
  constexpr type trait<Function, decltype(void(Function::trait))> = Function::trait;
// NOLINTBEGIN(bugprone-macro-parentheses, misc-definitions-in-headers)
LOBATTO_OPTIONAL_TRAIT(bool, scalar_diffusion_reaction)
LOBATTO_OPTIONAL_TRAIT(bool, symmetric_if_tensor_is)
LOBATTO_OPTIONAL_TRAIT(bool, rigid_body_modes)
LOBATTO_OPTIONAL_TRAIT(bool, reads_position)
LOBATTO_OPTIONAL_TRAIT(bool, reads_time)
LOBATTO_OPTIONAL_TRAIT(bool, on_boundary)
LOBATTO_OPTIONAL_TRAIT(bool, on_faces)
LOBATTO_OPTIONAL_TRAIT(int, n_states)
LOBATTO_OPTIONAL_TRAIT(bool, saddle_point)
LOBATTO_OPTIONAL_TRAIT(unsigned int, skipped_values)
LOBATTO_OPTIONAL_TRAIT(unsigned int, skipped_gradients)
// NOLINTEND(bugprone-macro-parentheses, misc-definitions-in-headers)
#undef LOBATTO_OPTIONAL_TRAIT
} // namespace declared

// A member exists only if the function asks for it, so that a forgotten trait does not compile.

template <bool wanted, int dim, typename Number>
struct PositionMember
{
};

template <int dim, typename Number>
struct PositionMember<true, dim, Number>
{
  Number position[dim];
};

template <bool wanted, int dim, typename Number>
struct NormalMember
{
};

template <int dim, typename Number>
struct NormalMember<true, dim, Number>
{
  Number normal[dim];
};

template <bool wanted, typename Number>
struct TimeMember
{
};

template <typename Number>
struct TimeMember<true, Number>
{
  Number time;
};

template <int n_states, typename Number>
struct StateMembers
{
  Number state[n_states], new_state[n_states];
};

template <typename Number>
struct StateMembers<0, Number>
{
};

/// One side's field and coefficients, and what is tested there.
template <typename Function, int dim, typename Number>
struct PointSide
{
  Number value[Function::n_components];
  Number gradient[Function::n_components][dim];
  Number coefficient[Function::n_coefficients > 0 ? Function::n_coefficients : 1];
  Number test_value[Function::n_components];
  Number test_gradient[Function::n_components][dim];
};

template <bool wanted, typename Function, int dim, typename Number>
struct FaceMembers
{
};

template <typename Function, int dim, typename Number>
struct FaceMembers<true, Function, dim, Number>
{
  struct Outside : PointSide<Function, dim, Number>
  {
    Number inverse_width;
  };

  Number normal[dim], inverse_width;
  Outside outside;
};

/// What a point function sees. It sets the test members, which start at zero: the integrand is
/// test_value · v + test_gradient : ∇v.
template <typename Function, int dim, typename Number>
struct Point : PointSide<Function, dim, Number>,
               FaceMembers<declared::on_faces<Function>, Function, dim, Number>,
               PositionMember<declared::reads_position<Function>, dim, Number>,
               NormalMember<declared::on_boundary<Function>, dim, Number>,
               TimeMember<declared::reads_time<Function>, Number>,
               StateMembers<declared::n_states<Function>, Number>
{
  // The inputs are the coefficients, the position, the normal and the state, in this order.
  static constexpr int first_normal =
      Function::n_coefficients + (declared::reads_position<Function> ? dim : 0);
  static constexpr int first_state = first_normal + (declared::on_boundary<Function> ? dim : 0);
  static constexpr int n_inputs = first_state + declared::n_states<Function>;

  /// `input(k)` gives each.
  template <typename Input>
  LOBATTO_INLINE void read(const Input &input, [[maybe_unused]] const Number now)
  {
    LOBATTO_UNROLL
    for (int k = 0; k < Function::n_coefficients; ++k)
      this->coefficient[k] = input(k);
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d) {
      if constexpr (declared::reads_position<Function>)
        this->position[d] = input(Function::n_coefficients + d);
      if constexpr (declared::on_boundary<Function>)
        this->normal[d] = input(first_normal + d);
    }
    if constexpr (declared::n_states<Function> != 0) {
      LOBATTO_UNROLL
      for (int k = 0; k < declared::n_states<Function>; ++k)
        this->new_state[k] = this->state[k] = input(first_state + k);
    }
    if constexpr (declared::reads_time<Function>)
      this->time = now;
  }

  LOBATTO_INLINE Number time_if_read() const
  {
    if constexpr (declared::reads_time<Function>)
      return this->time;
    else
      return 0;
  }
};
} // namespace lobatto::internal
