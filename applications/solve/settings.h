#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace solve
{
/// A formula as the user wrote it, and the parameter that holds it, for messages.
struct FormulaText
{
  std::string parameter;
  std::string text;
  /// It may use t.
  bool has_time = false;
};

/// The number or the name of a group of cells or faces.
using Label = std::variant<unsigned int, std::string>;

/// The first line of a section, such as "Boundary 1, inlet".
struct Heading
{
  std::string text;
  std::vector<Label> labels;
};

/// A formula for the whole mesh, and those that replace it in some materials.
struct FieldText
{
  FormulaText general;
  /// By their places in `EquationSettings::materials`.
  std::map<std::size_t, FormulaText> by_section;
};

struct BoundarySettings
{
  enum class Type { dirichlet, neumann, robin, periodic };

  /// It has no labels for the section that stands for all other ids.
  Heading heading;
  Type type = Type::dirichlet;
  FormulaText value;
  FormulaText robin_coefficient;
  /// The axes of the components that a Dirichlet condition fixes. Empty means all.
  std::vector<unsigned int> components;
  /// The axis along which a periodic pair lies apart.
  unsigned int direction = 0;
};

struct MeshSettings
{
  std::filesystem::path file;
  std::string generator;
  std::string generator_arguments;
  unsigned int refinements = 0;
};

struct EquationSettings
{
  enum class Type { poisson, helmholtz, elasticity, heat, stokes, convection_diffusion };

  Type type = Type::poisson;
  /// For elasticity: with a pressure.
  bool is_mixed = false;
  FieldText diffusion, reaction, lambda, mu, capacity, viscosity, velocity, source;
  double streamline_factor = 0;
  FormulaText initial_value;
  std::optional<FormulaText> exact_solution;
  std::vector<Heading> materials;

  bool has_vector() const { return type == Type::elasticity || type == Type::stokes; }
  bool has_pressure() const { return is_mixed || type == Type::stokes; }
};

struct RefinementSettings
{
  unsigned int cycles = 1;
  bool adaptive = true;
  double refine_fraction = 0;
  double coarsen_fraction = 0;
};

struct TimeSettings
{
  double end = 0, step = 0;
  unsigned int steps_per_output = 0, steps_per_checkpoint = 0;
  /// Go on from the checkpoint, if there is one.
  bool restarts = false;
};

struct SolverSettings
{
  double tolerance = 0;
  unsigned int max_iterations = 0;
  unsigned int smoother_degree = 0;
};

struct OutputSettings
{
  std::filesystem::path solution;
  std::filesystem::path summary;
  bool every_cycle = false;
  std::filesystem::path checkpoint;
};

/// All that a run is told. The defaults are those of parameter_file.cc.
struct Settings
{
  static constexpr unsigned int max_degree = 10;

  std::filesystem::path parameter_file;
  unsigned int dimension = 0;
  std::string device;
  unsigned int degree = 0;
  unsigned int mapping_degree = 0;
  bool is_discontinuous = false;
  bool has_discontinuous_pressure = false;
  MeshSettings mesh;
  EquationSettings equation;
  /// The last one stands for all other ids.
  std::vector<BoundarySettings> boundaries;
  RefinementSettings refinement;
  TimeSettings time;
  SolverSettings solver;
  OutputSettings output;

  bool is_transient() const { return equation.type == EquationSettings::Type::heat; }
};
} // namespace solve
