# A bad parameter file ends with one message.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

# Writes bad.prm: layers.prm, and then a section with the given settings.
add_section() { section "$@" | cat layers.prm - >bad.prm; }

add_section Discretization 'Degre = 2' && refused_with 'Line <19>.*Degre' bad.prm
add_section Discretization 'Degree = 11' && refused_with 'Line <19>.*11.*Degree' bad.prm
add_section Solver 'Tolerance = 1,5e-9' && refused_with 'Line <19>.*1,5e-9' bad.prm
add_section Equation 'Source = 1,5*x' && refused bad.prm
add_section Equation 'Source = x=1 ? 2 : 3' && refused bad.prm
add_section Equation 'Source = 1; 2' && refused bad.prm
add_section Equation 'Source = 2 * radius' && refused_with 'Equation/Source is not valid.*radius' bad.prm
echo "$(wc -l <stdout) lines of progress before that"
add_section Equation 'Diffusion = -1' && refused bad.prm
add_section Equation 'Reaction = 2' && refused bad.prm
add_section 'Boundary 7' 'Value = 1' && refused bad.prm
add_section 'Material 0' 'Source = 1' && refused bad.prm
add_section 'Boundary 1, 2' 'Value = 1' && refused bad.prm
add_section Solver 'Tolerance = 1e-16' 'Maximum iterations = 1' &&
  refused_with 'CG did not converge' bad.prm --refine 3

sed 's/Source *= -2/Source = 1/' only_fluxes.prm >bad.prm && refused bad.prm
sed 's/Direction = x/Direction = y/' periodic.prm >bad.prm &&
  refused_with 'The boundaries 0 and 1 do not match in the direction y' bad.prm
sed 's/hyper_rectangle\|hyper_cube/hyper_shell/; s/arguments *=.*/arguments = 0,0 : 2 : 1 : 0 : true/' \
  periodic.prm >bad.prm && refused bad.prm
sed 's/hyper_cube/hypercube/' periodic.prm >bad.prm && refused_with 'Cannot generate.*hypercube' bad.prm

add_section Equation 'Source = t' && refused_with 'Equation/Source is not valid' bad.prm
add_section Time 'Step = 0.1' && refused bad.prm
refused layers.prm --restart
add_to_heat() { section "$@" | cat heat.prm - >bad.prm; }
add_to_heat Time 'Step = 0' && refused bad.prm
add_to_heat Time 'Step = 1e-12' && refused bad.prm
add_to_heat Refinement 'Cycles = 2' && refused bad.prm
add_to_heat Equation 'Capacity = 0.025 - t' && refused bad.prm
