# What builds here must also build with a deal.II that this machine does not have.

cd "$LOBATTO_SOURCE_DIR" || exit

# Prints the files that match the pattern, with no `#include` of the header in them or in their own header.
lacking() {
  grep -rlE --include='*.cc' --include='*.h' "$1" include source applications tests | while read -r file; do
    grep -qsF "#include <$2>" "$file" "${file%.*}.h" || echo "$file"
  done
}

# Other headers bring this one along only before deal.II 9.8.
echo "Quadratures without their header:"
lacking '^[^/]*\bQ(Gauss|GaussLobatto|Midpoint|Trapezoid)<' deal.II/base/quadrature_lib.h

echo "Names that 9.8 deprecates, with no version switch:"
grep -rlE --include='*.cc' --include='*.h' '\b(MGTransferGlobalCoarsening|MGTransferMF)<' include source applications tests |
  xargs grep -L 'DEAL_II_VERSION_GTE(9, 8, 0)' || true

# The Boost that deal.II bundles is only a part. These it uses itself, or they are included by those.
echo "Parts of Boost in the library that deal.II may lack:"
grep -rh '^#include <boost/' include source |
  grep -vE 'algorithm/string/join|core/demangle|math/special_functions/legendre|math/tools/roots|preprocessor/stringize' || true
