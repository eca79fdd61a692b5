# Which projects CMake accepts. Nothing is compiled.

cmake --install "$BUILD_DIR" --prefix "$PWD/prefix" >&2
tutorials=$LOBATTO_SOURCE_DIR/applications/tutorials

# Prints "accepted", or the first argument if CMake's error has it.
configure() {
  rm -rf build
  if cmake -B build "${@:2}" >log 2>&1; then
    echo accepted
  else
    tr -s ' \n' ' ' <log | grep -o "$1" || cat log
  fi
}

for tutorial in "$tutorials"/*/; do
  configure - -S "$tutorial" -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_BUILD_TYPE="$BUILD_TYPE"
done | sort -u

mkdir other fetching without_p4est

cat >other/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
find_package(deal.II REQUIRED HINTS $ENV{DEAL_II_DIR})
project(other CXX)
find_package(lobatto REQUIRED)
END
[[ $BUILD_TYPE == Debug ]] && other_type=Release || other_type=Debug
configure 'flavour of Lobatto is installed' -S other -DCMAKE_PREFIX_PATH="$PWD/prefix" \
  -DCMAKE_BUILD_TYPE="$other_type"

cp "$tutorials"/4-newton/* fetching
sed -i 's/^find_package(lobatto.*/include(FetchContent)\
FetchContent_Declare(lobatto GIT_REPOSITORY replaced-by-the-option-below)\
FetchContent_MakeAvailable(lobatto)/' fetching/CMakeLists.txt
configure - -S fetching -DFETCHCONTENT_SOURCE_DIR_LOBATTO="$LOBATTO_SOURCE_DIR"

cp "$DEAL_II_DIR/deal.IIConfigVersion.cmake" without_p4est
printf 'include("%s")\nset(DEAL_II_WITH_P4EST OFF)\n' "$DEAL_II_DIR/deal.IIConfig.cmake" \
  >without_p4est/deal.IIConfig.cmake
configure 'Lobatto needs a deal.II with p4est' -S "$LOBATTO_SOURCE_DIR" -Ddeal.II_DIR="$PWD/without_p4est"
