#include "parameter_declarations.h"

#include "settings.h"

namespace solve
{
namespace
{
using dealii::ParameterHandler;
using namespace dealii::Patterns;

void declare_mesh(ParameterHandler &parameters)
{
  parameters.enter_subsection("Mesh");
  parameters.declare_entry("File", "", Anything(),
                           "A mesh of quadrilaterals or hexahedra: .msh, .vtk, .inp, .unv, ... "
                           "Like every path here, it is relative to this file.");
  parameters.declare_entry("Generator", "", Anything(),
                           "In place of a file: a function of deal.II's GridGenerator.");
  parameters.declare_entry("Generator arguments", "", Anything(),
                           "All of that function's arguments, with colons between them.");
  parameters.declare_entry("Refinements", "0", Integer(0, 100),
                           "How often the whole mesh is refined before the first cycle.");
  parameters.leave_subsection();
}

void declare_discretization(ParameterHandler &parameters)
{
  parameters.enter_subsection("Discretization");
  parameters.declare_entry("Degree", "2", Integer(1, Settings::max_degree),
                           "The polynomial degree of the elements, 1 to 10.");
  parameters.declare_entry("Mapping degree", "1", Integer(1, Settings::max_degree),
                           "Above 1, cells follow the curved boundaries of a generated mesh. "
                           "A file with cells of second order needs no setting.");
  parameters.declare_entry("Method", "continuous", Selection("continuous|discontinuous"),
                           "discontinuous: interior penalty with upwind fluxes, for a scalar u.");
  parameters.declare_entry("Pressure", "continuous", Selection("continuous|discontinuous"),
                           "For stokes and mixed elasticity. Its degree is one less.");
  parameters.leave_subsection();
}

void declare_equation(ParameterHandler &parameters)
{
  parameters.enter_subsection("Equation");
  parameters.declare_entry(
      "Type", "poisson", Selection("poisson|helmholtz|elasticity|heat|stokes|convection-diffusion"),
      "poisson: -div(a grad u) = f. helmholtz: -div(a grad u) + c u = f. "
      "elasticity: -div(lambda div(u) I + 2 mu eps(u)) = f. "
      "heat: m du/dt - div(a grad u) = f. "
      "stokes: -div(2 eta eps(u)) + grad p = f, div u = 0. "
      "convection-diffusion: -div(a grad u) + b . grad u = f.");
  parameters.declare_entry("Form", "displacement", Selection("displacement|mixed"),
                           "For elasticity. mixed adds a pressure, as rubber needs.");
  parameters.declare_entry(
      "Diffusion", "1", Anything(),
      "a, a number or a formula of x, y, z and pi, like those below; "
      "for heat also of t. A section such as 'Material 1, 2' replaces Diffusion, Reaction, Lambda, "
      "Mu, Capacity, Viscosity, Velocity or Source in the cells with these material ids or group "
      "names.");
  parameters.declare_entry("Reaction", "1", Anything(), "c, for helmholtz.");
  parameters.declare_entry("Lambda", "1", Anything(), "The first Lame parameter, for elasticity.");
  parameters.declare_entry("Mu", "1", Anything(), "The shear modulus, for elasticity.");
  parameters.declare_entry("Capacity", "1", Anything(), "m, for heat.");
  parameters.declare_entry("Viscosity", "1", Anything(), "eta, for stokes.");
  parameters.declare_entry("Velocity", "0", Anything(), "The vector b, for convection-diffusion.");
  parameters.declare_entry(
      "Streamline diffusion", "0", Double(0, 10),
      "For convection-diffusion. 1 stops oscillations where the mesh is too coarse.");
  parameters.declare_entry("Initial value", "0", Anything(), "u at t = 0, for heat.");
  parameters.declare_entry("Source", "1", Anything(),
                           "f. The components of a vector have semicolons between them.");
  parameters.declare_entry("Exact solution", "", Anything(),
                           "If it is given, the run ends with a table of errors.");
  parameters.leave_subsection();
}

void declare_refinement(ParameterHandler &parameters)
{
  parameters.enter_subsection("Refinement");
  parameters.declare_entry("Cycles", "1", Integer(1, 1000),
                           "How many solves there are. The mesh is refined between them.");
  parameters.declare_entry("Strategy", "adaptive", Selection("adaptive|global"),
                           "adaptive: where the gradient jumps most. global: everywhere.");
  parameters.declare_entry("Refine fraction", "0.3", Double(0, 1),
                           "The share of the cells that an adaptive cycle refines.");
  parameters.declare_entry("Coarsen fraction", "0", Double(0, 1),
                           "The share of the cells that it coarsens.");
  parameters.leave_subsection();
}

void declare_time(ParameterHandler &parameters)
{
  parameters.enter_subsection("Time");
  parameters.declare_entry("End", "1", Double(0), "For heat, like all of this section.");
  parameters.declare_entry("Step", "0.01", Double(0), "The last step may be shorter.");
  parameters.declare_entry("Steps per output", "10", Integer(1),
                           "How often a line of progress, and a file of a series, is written.");
  parameters.declare_entry("Steps per checkpoint", "100", Integer(1),
                           "How often Output/Checkpoint file is replaced.");
  parameters.leave_subsection();
}

void declare_solver(ParameterHandler &parameters)
{
  parameters.enter_subsection("Solver");
  parameters.declare_entry(
      "Tolerance", "1e-9", Double(1e-16, 1),
      "The solver stops at this norm of the residual, relative to the load's.");
  parameters.declare_entry("Maximum iterations", "500", Integer(1),
                           "The run fails if it needs more.");
  parameters.declare_entry("Smoother degree", "4", Integer(1, 16),
                           "The degree of the Chebyshev smoother. More helps on bad cells.");
  parameters.leave_subsection();
}

void declare_output(ParameterHandler &parameters)
{
  parameters.enter_subsection("Output");
  parameters.declare_entry("Solution file", "", Anything(),
                           "NAME.vtu for one file, or NAME.pvtu for one piece from each rank. "
                           "For heat, NAME.pvd gives a series.");
  parameters.declare_entry("Every cycle", "false", Bool(),
                           "Write NAME-1.vtu, NAME-2.vtu, ... in place of the last solution.");
  parameters.declare_entry("Summary file", "", Anything(), "The results of all cycles, as JSON.");
  parameters.declare_entry("Checkpoint file", "", Anything(),
                           "For heat: what --restart goes on from.");
  parameters.leave_subsection();
}
} // namespace

void declare_parameters(ParameterHandler &parameters)
{
  parameters.declare_entry("Dimension", "3", Integer(2, 3), "2 or 3.");
  parameters.declare_entry("Device", "auto", Selection("auto|cpu|cuda"),
                           "cpu, cuda, or auto for a GPU if there is one.");
  declare_mesh(parameters);
  declare_discretization(parameters);
  declare_equation(parameters);
  declare_boundary_section(parameters, "Boundary default");
  declare_refinement(parameters);
  declare_time(parameters);
  declare_solver(parameters);
  declare_output(parameters);
}

void declare_boundary_section(ParameterHandler &parameters, const std::string &name)
{
  parameters.enter_subsection(name);
  parameters.declare_entry(
      "Type", "dirichlet", Selection("dirichlet|neumann|robin|periodic"),
      "dirichlet: u = g. neumann: flux = g. robin: flux + alpha u = g. The flux is a du/dn, or "
      "the traction. periodic: joins the section's two ids. A section such as 'Boundary 0, inlet' "
      "holds for these boundary ids or group names, and 'Boundary default' for all others.");
  parameters.declare_entry("Value", "0", Anything(), "g.");
  parameters.declare_entry("Robin coefficient", "1", Anything(), "alpha, for robin.");
  parameters.declare_entry("Components", "", MultipleSelection("x|y|z"),
                           "For dirichlet with a vector: the fixed components, such as 'x, z'. "
                           "Empty means all.");
  parameters.declare_entry("Direction", "x", Selection("x|y|z"),
                           "For periodic: the axis along which the two boundaries lie apart.");
  parameters.leave_subsection();
}

void declare_material_section(ParameterHandler &parameters, const std::string &name)
{
  parameters.enter_subsection(name);
  for (const char *entry :
       {"Diffusion", "Reaction", "Lambda", "Mu", "Capacity", "Viscosity", "Velocity", "Source"})
    parameters.declare_entry(entry, "", Anything());
  parameters.leave_subsection();
}
} // namespace solve
