# An installation that has been moved serves a program with its own physics, and lobatto-solve.

cmake --install "$BUILD_DIR" --prefix "$PWD/first" >&2
mv first "moved prefix"
prefix="$PWD/moved prefix"
echo "Files that name the source or build tree: $(grep -rIlF -e "$LOBATTO_SOURCE_DIR" -e "$BUILD_DIR" "$prefix" | wc -l)"
ldd "$prefix/bin/lobatto-solve" >libraries
grep -qF "=> $prefix/" libraries && echo "lobatto-solve loads the library of its prefix."
"$prefix/bin/lobatto-solve" "$LOBATTO_SOURCE_DIR/tests/applications/input/layers.prm" | grep integral

cp -r "$prefix/share/doc/lobatto/applications/tutorials/4-newton" project
cmake -S project -B build -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE="$BUILD_TYPE" \
  -DCMAKE_CXX_FLAGS="$CXXFLAGS" \
  -DCMAKE_PROJECT_INCLUDE="$LOBATTO_SOURCE_DIR/tests/package/unoptimised.cmake" >&2
cmake --build build >&2
build/newton
