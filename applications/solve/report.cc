#include "report.h"

#include <boost/format.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <cmath>
#include <ostream>

namespace solve
{
namespace
{
std::string order_of(const double error, const double previous_error, const double refinement)
{
  const double order = std::log(previous_error / error) / std::log(refinement);
  return std::isfinite(order) ? str(boost::format("%.2f") % order) : "-";
}

std::string json_string(const std::string &text)
{
  std::string result = "\"";
  // A path may hold bytes that are no UTF-8. They are dropped.
  for (const unsigned char character : boost::locale::conv::utf_to_utf<char>(text))
    if (character == '"' || character == '\\')
      result += {'\\', static_cast<char>(character)};
    else if (character < ' ')
      result += str(boost::format("\\u%04x") % static_cast<int>(character));
    else
      result += static_cast<char>(character);
  return result + '"';
}

std::string json_number(const double value)
{
  return std::isfinite(value) ? str(boost::format("%.15g") % value) : "null";
}

void write_json(std::ostream &out, const CycleResult &cycle)
{
  out << R"({"cells": )" << cycle.n_cells << R"(, "dofs": )" << cycle.n_dofs
      << R"(, "iterations": )" << cycle.iterations << R"(, "residual": )"
      << json_number(cycle.residual) << R"(, "setup_seconds": )" << cycle.setup_seconds
      << R"(, "solve_seconds": )" << cycle.solve_seconds << R"(, "integral": [)";
  for (std::size_t component = 0; component < cycle.integral.size(); ++component)
    out << (component > 0 ? ", " : "") << json_number(cycle.integral[component]);
  out << ']';
  if (cycle.errors)
    out << R"(, "l2_error": )" << json_number(cycle.errors->l2) << R"(, "h1_seminorm_error": )"
        << json_number(cycle.errors->h1_seminorm);
  out << '}';
}
} // namespace

void print_solve(std::ostream &out, const CycleResult &cycle)
{
  out << boost::format("iterations: %d\nset-up time: %.3f s\nsolve time: %.3f s\nintegral:") %
             cycle.iterations % cycle.setup_seconds % cycle.solve_seconds;
  for (const double value : cycle.integral)
    out << boost::format(" %#.10g") % value;
  out << std::endl;
}

void print_error_table(std::ostream &out, const RunResult &run, const unsigned int dimension)
{
  boost::format row("%5s %10s %11s %11.3e %5s %11.3e %5s\n");
  out << '\n' << row % "cycle" % "cells" % "DoFs" % "L2 error" % "order" % "H1 error" % "order";
  for (std::size_t i = 0; i < run.cycles.size(); ++i) {
    const CycleResult &cycle = run.cycles[i];
    const CycleResult &previous = run.cycles[i > 0 ? i - 1 : 0];
    const double refinement = std::pow(
        static_cast<double>(cycle.n_cells) / static_cast<double>(previous.n_cells), 1. / dimension);
    const auto [l2, h1] = *cycle.errors;
    out << row % (i + 1) % cycle.n_cells % cycle.n_dofs % l2 %
               order_of(l2, previous.errors->l2, refinement) % h1 %
               order_of(h1, previous.errors->h1_seminorm, refinement);
  }
}

void write_json(std::ostream &out, const RunResult &run, const Settings &settings)
{
  const std::vector<std::string> equations = {"poisson", "helmholtz", "elasticity"};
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
