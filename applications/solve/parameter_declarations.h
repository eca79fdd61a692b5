#pragma once

#include <deal.II/base/parameter_handler.h>

#include <string>

// Users keep their parameter files, so a name or a default that is declared here never changes.

namespace solve
{
/// Everything but the sections that are named after ids.
void declare_parameters(dealii::ParameterHandler &parameters);

void declare_boundary_section(dealii::ParameterHandler &parameters, const std::string &name);
void declare_material_section(dealii::ParameterHandler &parameters, const std::string &name);
} // namespace solve
