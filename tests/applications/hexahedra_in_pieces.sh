# A .vtu file from several ranks has the node order that its version promises. From version 2.2 on,
# the nodes 18 and 19 of a quadratic hexahedron lie over its corners 2 and 3.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

# The numbers of the array whose tag matches, in the first piece. 24 characters hold the sizes, and
# gzip reads a zlib stream under a head of its own, with a complaint about the missing end.
numbers_of() {
  {
    printf '\x1f\x8b\x08\0\0\0\0\0\0\0'
    grep -a -A 1 -m 1 "$1" u.vtu | tail -n 1 | cut -c 25- | base64 -d | tail -c +3
  } | { gzip -d 2>/dev/null || true; } | od -A n -v -t "$2"
}

solve --mesh blocks-2.2.msh --refine 1 --output u.vtu >log
grep -ao 'version="[0-9.]*"' <(grep -a '<VTKFile' u.vtu)
(($(grep -ac '<Piece' u.vtu) > 1)) && echo "Several pieces."
numbers_of 'NumberOfComponents="3"' f4 >points
numbers_of connectivity d4 >nodes
awk 'FILENAME == "points" { for (i = 1; i <= NF; ++i) x[n_x++] = $i; next }
  { for (i = 1; i <= NF; ++i) node[n++] = $i }
  END {
    for (first = 0; first < n; first += 27)
      for (corner = first; corner < first + 4; ++corner)
        for (axis = 0; axis < 3; ++axis)
          wrong += 2 * x[3 * node[corner + 16] + axis] != x[3 * node[corner] + axis] + x[3 * node[corner + 4] + axis]
    print n / 27, "cells,", wrong, "nodes out of place"
  }' points nodes
