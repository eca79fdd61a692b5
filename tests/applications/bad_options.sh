# A bad command line ends with one message.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

refused
refused --mesh cube.msh --degree
refused --mesh cube.msh --degree 0
refused --mesh cube.msh --degree 11
refused --mesh cube.msh --refine -1
refused --mesh cube.msh --device gpu
refused_with 'Refining 30 times makes the problem too large' --mesh cube.msh --refine 30
CUDA_VISIBLE_DEVICES='' refused_with 'There is no CUDA device' --mesh cube.msh --device cuda
refused_with 'a mesh goes after --mesh' cube.msh

refused --mesh cube.msh --output u.txt
refused --mesh cube.msh --summary cube.msh
refused --mesh cube.msh --output absent/u.vtu
echo "$(wc -l <stdout) lines of progress before that"
