# No file includes from a folder above its own. doc/architecture.md has the diagram.

cd "$LOBATTO_SOURCE_DIR" || exit
layers="base backend physics algebra sparse mesh space operators solvers smoothers multigrid coupled deal_ii trilinos api"

# Prints each #include that goes upward, and each folder that has no place.
upward() {
  awk -v layers="$layers" -F '[:/"<>]' '
    BEGIN { for (n = split(layers, names, " "); n > 0; --n) height[names[n]] = n }
    {
      included = substr($0, index($0, "#include ") + 10)
      folder = substr(included, 1, index(included, "/") - 1)
      plain_options = included ~ /^lobatto.(solver_options|csr_arrays)/
    }
    !($2 in height) ||
    (folder in height && height[folder] > height[$2]) ||
    ($2 == "solvers" && folder ~ /^(sparse|mesh|space|operators)$/) ||
    (folder == "deal.II" && height[$2] < height["deal_ii"]) ||
    (folder == "lobatto" && $2 != "api" && !plain_options)'
}

echo "Upward in the library: $(grep -r '^#include' source | upward | tee /dev/stderr | wc -l)"
echo "Found among five that are planted: $(upward <<'END' | wc -l
source/mesh/a.h:#include "space/numbering.h"
source/solvers/a.h:#include "operators/term.h"
source/multigrid/a.h:#include <deal.II/base/point.h>
source/trilinos/a.h:#include <lobatto/operator.h>
source/elsewhere/a.h:#include <vector>
END
)"
echo "Public headers that include the library's own: $(grep -l '^#include "' include/lobatto/* | wc -l)"
find source -mindepth 2 -type f -printf '%h\n' | sed 's|.*/||' | sort -u | while read -r folder; do
  grep -q " $folder/" doc/architecture.md || echo "The diagram lacks $folder/"
done
