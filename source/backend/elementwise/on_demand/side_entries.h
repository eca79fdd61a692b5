#pragma once

// From the geometry and the coefficients of both sides to the inputs of terms on faces. An item is
// a point of a face.

#include "backend/portable/face_arguments.h"
#include "backend/portable/point_layout.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// [slot][point][entry], with one point for what is constant on a side.
struct SideValuesView
{
  const double *data;
  Index n_points, n_entries;

  const double *at(const Size slot, const Index point) const
  {
    return data + (slot * n_points + (n_points > 1 ? point : 0)) * n_entries;
  }
};

/// Row r goes to the slot `slots[r]`.
struct PlaceSides
{
  double *data;
  const double *rows;
  const Index *slots;
  Index width;

  void operator()(const Size r, const Columns columns) const
  {
    for (Index i = columns.first; i < width; i += columns.step)
      data[Size(slots[r]) * width + i] = rows[r * width + i];
  }
};

struct CellOfSide
{
  /// `no_index` if the side is not here.
  Index place;
  int number;
  FaceMap map;
};

/// Evaluates the polynomials through numbers at the cells' points. An item is a point of a side.
struct ExtrapolateToSides
{
  const CellOfSide *sides;
  int dim;
  const double *arrays;
  PointLayout layout;
  Size stride;
  Index n_entries;
  /// [piece, or then each end][point on that][point of the cell]
  const double *weights;
  double *result;

  void operator()(const Size item) const
  {
    const Index q = layout.n_points_1d, n_points = layout.n_points / q, point = item % n_points;
    const CellOfSide side = sides[item / n_points];
    if (side.place == no_index)
      return;
    const double one = 1, *along[3] = {&one, &one, &one};
    along[side.number / 2] = weights + (FaceMap::n_pieces + side.number % 2) * q * q;
    for (int t = 0; t + 1 < dim; ++t) {
      const int axis = side.map.cell_axis(t);
      along[axis < side.number / 2 ? axis : axis + 1] =
          weights + (side.map.pieces[t] * q + (t == 0 ? point % q : point / q)) * q;
    }
    for (Index entry = 0; entry < n_entries; ++entry) {
      double sum = 0;
      for (Index z = 0; z < (dim > 2 ? q : 1); ++z)
        for (Index y = 0; along[2][z] != 0 && y < (dim > 1 ? q : 1); ++y)
          for (Index x = 0; along[1][y] != 0 && x < q; ++x)
            if (along[0][x] != 0)
              sum += along[2][z] * along[1][y] * along[0][x] *
                     arrays[entry * stride + layout.position(side.place, x + q * (y + q * z))];
      result[item * n_entries + entry] = sum;
    }
  }
};

template <int dim>
double inner_product(const double *a, const double *b)
{
  double sum = 0;
  for (int e = 0; e < dim; ++e)
    sum += a[e] * b[e];
  return sum;
}

/// Both cells at a point of a face.
template <int dim>
struct FaceFrame
{
  double density, normal[dim];
  /// As in `FaceInputs`.
  double slopes[2][dim][dim], inverse_widths[2];
};

struct PlacedFace
{
  /// The sign that det J has on the inside of a valid cell, or 0 for padding.
  signed char handedness;
  /// Of the outside.
  FaceMap map;
};

/// The faces of a selection.
struct FacesView
{
  int dim;
  /// As `SideSampler` gives them: at the points, or for straight cells at the corners.
  SideValuesView jacobians;
  bool at_corners;
  /// Then the outside is a copy of the inside.
  bool is_boundary;
  const PlacedFace *by_place;
  const double *points;
  PointLayout layout;

  Size slot(const Size place, const int side) const { return 2 * place + (is_boundary ? 0 : side); }

  template <int n>
  FaceFrame<n> frame(const Size place, const Index point) const
  {
    const double x = points[point % layout.n_points_1d], y = points[point / layout.n_points_1d];
    FaceFrame<n> result;
    for (int side = 0; side < 2; ++side) {
      double columns[n][n] = {}, adjugate[n][n];
      for (Index k = 0; k < (at_corners ? jacobians.n_points : 1); ++k) {
        const double weight = !at_corners || n == 1 ? 1
                                                    : (k % 2 == 0 ? 1 - x : x) * (n == 2  ? 1
                                                                                  : k < 2 ? 1 - y
                                                                                          : y);
        const double *given = jacobians.at(slot(place, side), at_corners ? k : point);
        for (int i = 0; i < n * n; ++i)
          columns[i / n][i % n] += weight * given[i];
      }
      const double determinant = adjugate_of(columns, adjugate);
      const double inverse = determinant != 0 ? 1 / determinant : 0;
      for (int i = 0; i < n * n; ++i)
        result.slopes[side][i / n][i % n] = inverse * adjugate[i / n][i % n];
      const double area = square_root(inner_product<n>(adjugate[n - 1], adjugate[n - 1]));
      result.inverse_widths[side] = area * magnitude(inverse);
      if (side > 0)
        continue;
      result.density = area;
      const double scale = area > 0 ? by_place[place].handedness / area : 0;
      for (int e = 0; e < n; ++e)
        result.normal[e] = scale * adjugate[n - 1][e];
    }
    return result;
  }
};

/// Writes the entries of a `PointArray` at one point, one after the other.
template <typename Number>
struct InputWriter
{
  void put(const double value)
  {
    *next = static_cast<Number>(value);
    next += stride;
  }

  Number *next;
  Size stride;
};

/// Calls `body.write<dim>(place, point, writer)`, unless the item is padding.
template <typename Body>
void write_inputs(const Body &body, const Size item)
{
  const FacesView &faces = body.faces;
  const Index place = Index(item) / faces.layout.n_points,
              point = Index(item) % faces.layout.n_points;
  auto writer = body.inputs;
  writer.next += faces.layout.position(place, point);
  if (faces.by_place[place].handedness != 0)
    faces.dim == 3   ? body.template write<3>(place, point, writer)
    : faces.dim == 2 ? body.template write<2>(place, point, writer)
                     : body.template write<1>(place, point, writer);
}

/// The `FaceInputs` before `is_boundary`.
template <typename Number>
struct WriteFaceGeometry
{
  FacesView faces;
  InputWriter<Number> inputs;
  bool with_slopes;

  template <int dim>
  void write(const Size place, const Index point, InputWriter<Number> writer) const
  {
    const FaceFrame<dim> frame = faces.frame<dim>(place, point);
    writer.put(frame.density);
    for (const double component : frame.normal)
      writer.put(component);
    for (const double inverse_width : frame.inverse_widths)
      writer.put(inverse_width);
    for (int i = 0; with_slopes && i < 2 * dim * dim; ++i)
      writer.put(frame.slopes[i / dim / dim][i / dim % dim][i % dim]);
  }

  void operator()(const Size item) const { write_inputs(*this, item); }
};

/// All entries of one side, times a factor.
template <typename Number>
struct WriteSideValues
{
  FacesView faces;
  InputWriter<Number> inputs;
  SideValuesView values;
  int side;
  double factor;

  template <int dim>
  void write(const Size place, const Index point, InputWriter<Number> writer) const
  {
    for (Index k = 0; k < values.n_entries; ++k)
      writer.put(factor * values.at(faces.slot(place, side), point)[k]);
  }

  void operator()(const Size item) const { write_inputs(*this, item); }
};

/// A side's weight in the mean flux, from the diffusion across the face on both. The softer one
/// counts more, so that the penalty need only be of its size.
inline double share_of_flux(const double own, const double other)
{
  const double sum = magnitude(own) + magnitude(other);
  return sum > 0 ? magnitude(other) / sum : 0.5;
}

/// Those of `physics::PenaltyTerms`. doc/discontinuous.md has the formulas.
template <typename Number>
struct WritePenaltyInputs
{
  FacesView faces;
  InputWriter<Number> inputs;
  /// The wind may have no data.
  SideValuesView diffusion, wind;
  bool is_tensor;
  /// The factor of τ.
  double penalty;
  bool with_stretch;

  /// x · a y
  template <int dim>
  double pair(const double *x, const double *a, const double *y) const
  {
    if (!is_tensor)
      return a[0] * inner_product<dim>(x, y);
    double sum = 0;
    for (int d = 0; d < dim; ++d)
      sum += x[d] * inner_product<dim>(a + d * dim, y);
    return sum;
  }

  /// Skewness times stretch. On a skew cell, the fluxes through several faces draw on the same part
  /// of the gradient. On a stretched one, only jumps that cost as much as the roughest modes are
  /// smoothed by a diagonal.
  template <int dim>
  double shape_factor(const double (&slopes)[dim][dim], const double *a, const FaceMap map) const
  {
    const double *last = slopes[dim - 1], across = square_root(magnitude(pair<dim>(last, a, last)));
    double skewness = 1, stretch = 1;
    for (int t = 0; t + 1 < dim; ++t)
      if (const double along = square_root(magnitude(pair<dim>(slopes[t], a, slopes[t])));
          across * along > 0) {
        skewness += magnitude(pair<dim>(last, a, slopes[t])) / (across * along);
        const double ratio = along / across / (map.pieces[t] < 2 ? 1 : 2);
        stretch = with_stretch && ratio * ratio > stretch ? ratio * ratio : stretch;
      }
    return skewness * stretch;
  }

  template <int dim>
  void write(const Size place, const Index point, InputWriter<Number> writer) const
  {
    const FaceFrame<dim> frame = faces.frame<dim>(place, point);
    const double *a[2] = {diffusion.at(faces.slot(place, 0), point),
                          diffusion.at(faces.slot(place, 1), point)};
    const double across[2] = {pair<dim>(frame.normal, a[0], frame.normal),
                              pair<dim>(frame.normal, a[1], frame.normal)};
    double tau = 0;
    for (int side = 0; side < 2; ++side) {
      const double share =
          faces.is_boundary ? 1 - side : share_of_flux(across[side], across[1 - side]);
      if (dim == 1)
        writer.put(0);
      for (int t = 0; t < dim; ++t)
        writer.put(share * frame.density * pair<dim>(frame.normal, a[side], frame.slopes[side][t]));
      tau += share * share * across[side] * frame.inverse_widths[side] *
             shape_factor(frame.slopes[side], a[side],
                          side == 0 ? FaceMap() : faces.by_place[place].map);
    }
    writer.put(penalty * frame.density * tau);
    for (int side = 0; wind.data != nullptr && side < 2; ++side) {
      const double inflow =
          (2 * side - 1) *
          inner_product<dim>(wind.at(faces.slot(place, side), point), frame.normal);
      writer.put(inflow > 0 ? frame.density * inflow : 0);
    }
  }

  void operator()(const Size item) const { write_inputs(*this, item); }
};
} // namespace lobatto::internal
