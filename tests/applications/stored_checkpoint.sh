# A checkpoint of format 1, from one rank at t = 0.1, goes on on any number of ranks.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

section Time 'End = 0.3' | cat heat.prm - >whole.prm
section Output 'Checkpoint file = heat-1.checkpoint' | cat whole.prm - >resumed.prm
integral whole.prm
solve resumed.prm --restart | grep '^restarting\|^integral'

# What these ranks have written serves one alone.
section Time 'End = 0.5' | tee -a whole.prm >>resumed.prm
integral whole.prm
LAUNCH='' solve resumed.prm --restart | grep '^restarting\|^integral'
