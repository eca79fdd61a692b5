#include "report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <locale>
#include <ostream>
#include <utility>

namespace solve
{
namespace
{
template <typename... Values>
std::string formatted(const char *format, const Values... values)
{
  std::array<char, 200> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  return text.data();
}

std::string order_of(const double error, const double previous_error, const double refinement)
{
  const double order = std::log(previous_error / error) / std::log(refinement);
  return std::isfinite(order) ? formatted("%.2f", order) : "-";
}

/// A path may hold bytes that are no UTF-8. They are dropped.
std::string valid_utf8_of(std::string_view text)
{
  const auto &utf8 =
      std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
  std::string valid;
  while (!text.empty()) {
    std::mbstate_t state{};
    const std::size_t length = utf8.length(state, text.data(), text.data() + text.size(), 1);
    valid += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

std::string json_string(const std::string &text)
{
  std::string result = "\"";
  for (const unsigned char character : valid_utf8_of(text))
    if (character == '"' || character == '\\')
      result += {'\\', static_cast<char>(character)};
    else if (character < ' ')
      result += formatted("\\u%04x", character);
    else
      result += static_cast<char>(character);
  return result + '"';
}

std::string json_number(const double value)
{
  return std::isfinite(value) ? formatted("%.15g", value) : "null";
}

void write_json(std::ostream &out, const CycleResult &cycle)
{
  out << R"({"cells": )" << cycle.n_cells << R"(, "dofs": )" << cycle.n_dofs
      << R"(, "iterations": )" << cycle.convergence.iterations << R"(, "residual": )"
      << json_number(cycle.convergence.residual) << R"(, "converged": )"
      << (cycle.convergence.is_reached ? "true" : "false") << R"(, "setup_seconds": )"
      << cycle.setup_seconds << R"(, "solve_seconds": )" << cycle.solve_seconds
      << R"(, "integral": [)";
  for (std::size_t component = 0; component < cycle.integral.size(); ++component)
    out << (component > 0 ? ", " : "") << json_number(cycle.integral[component]);
  out << ']';
  if (cycle.progress)
    out << R"(, "steps": )" << cycle.progress->n_steps << R"(, "time": )"
        << json_number(cycle.progress->time);
  if (cycle.errors)
    out << R"(, "l2_error": )" << json_number(cycle.errors->l2) << R"(, "h1_seminorm_error": )"
        << json_number(cycle.errors->h1_seminorm);
  const char *separator = R"(, "setup_phases": {)";
  for (const auto &[name, seconds] : cycle.setup_phases)
    out << std::exchange(separator, ", ") << json_string(name) << ": " << seconds;
  out << "}}";
}
} // namespace

void print_solve(std::ostream &out, const CycleResult &cycle)
{
  out << formatted(
      "iterations: %ju\nresidual: %.2e\nset-up time: %.3f s\nsolve time: %.3f s\nintegral:",
      std::uintmax_t{cycle.convergence.iterations}, cycle.convergence.residual, cycle.setup_seconds,
      cycle.solve_seconds);
  for (const double value : cycle.integral)
    out << formatted(" %#.10g", value);
  out << std::endl;
}

void print_error_table(std::ostream &out, const RunResult &run, const unsigned int dimension)
{
  out << "\ncycle      cells        DoFs    L2 error order    H1 error order\n";
  for (std::size_t i = 0; i < run.cycles.size(); ++i) {
    const CycleResult &cycle = run.cycles[i];
    const CycleResult &previous = run.cycles[i > 0 ? i - 1 : 0];
    const double refinement = std::pow(
        static_cast<double>(cycle.n_cells) / static_cast<double>(previous.n_cells), 1. / dimension);
    const auto [l2, h1] = *cycle.errors;
    out << formatted("%5zu %10ju %11ju %11.3e %5s %11.3e %5s\n", i + 1,
                     std::uintmax_t{cycle.n_cells}, std::uintmax_t{cycle.n_dofs}, l2,
                     order_of(l2, previous.errors->l2, refinement).c_str(), h1,
                     order_of(h1, previous.errors->h1_seminorm, refinement).c_str());
  }
}

void write_json(std::ostream &out, const RunResult &run, const Settings &settings)
{
  const std::vector<std::string> equations = {"poisson", "helmholtz", "elasticity",
                                              "heat",    "stokes",    "convection-diffusion"};
  const MeshSettings &mesh = settings.mesh;
  out << "{\n  \"mesh\": "
      << json_string(mesh.generator.empty() ? mesh.file.string() : mesh.generator)
      << ",\n  \"equation\": "
      << json_string(equations.at(static_cast<int>(settings.equation.type)))
      << ",\n  \"dimension\": " << settings.dimension << ",\n  \"degree\": " << settings.degree
      << ",\n  \"device\": " << json_string(run.device) << ",\n  \"ranks\": " << run.n_ranks
      << ",\n  \"cycles\": [";
  for (std::size_t i = 0; i < run.cycles.size(); ++i) {
    out << (i > 0 ? ",\n    " : "\n    ");
    write_json(out, run.cycles[i]);
  }
  out << "\n  ]\n}\n";
}
} // namespace solve
