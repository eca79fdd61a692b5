# Cards with little shared memory give the same products, on the emulated GPU.

export LOBATTO_TEST_DEVICE=emulated

cat >brick.prm <<'END'
subsection A T4 has no room for this brick in double
  set subdivisions = 1
  set global refinements = 2
  set degree = 4
  set cells with = bricks
  set checks = product by cells
end
END
LOBATTO_TEST_CARD=T4 lobatto-tests products brick.prm

cat >points.prm <<'END'
subsection A GTX 980 has no room for all derivatives at 12 points a side
  set subdivisions = 1
  set mesh = sheared
  set physics = helmholtz
  set extra points = 9
  set checks = product by cells
end
END
LOBATTO_TEST_CARD="GTX 980" lobatto-tests products points.prm
