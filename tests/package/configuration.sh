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

mkdir other fetching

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

# Configures Lobatto with the real deal.II, as the CMake commands in the second argument alter it.
configure_with_altered_deal_ii() {
  mkdir -p altered
  cp "$DEAL_II_DIR/deal.IIConfigVersion.cmake" altered
  printf 'include("%s")\n%s\n' "$DEAL_II_DIR/deal.IIConfig.cmake" "$2" >altered/deal.IIConfig.cmake
  configure "$1" -S "$LOBATTO_SOURCE_DIR" -Ddeal.II_DIR="$PWD/altered" -DBUILD_TESTING=OFF "${@:3}"
}

configure_with_altered_deal_ii 'Lobatto needs a deal.II with Trilinos' 'set(DEAL_II_WITH_TRILINOS OFF)'
configure_with_altered_deal_ii 'lobatto-bench need a deal.II with p4est' 'set(DEAL_II_WITH_P4EST OFF)'

mkdir -p include/deal.II/base
for line in '/* #undef DEAL_II_TRILINOS_WITH_'{EPETRA,ML}' */' '#define LAPACK_WITH_64BIT_BLAS_INDICES'; do
  echo "$line" >include/deal.II/base/config.h
  configure_with_altered_deal_ii 'Trilinos with Epetra and ML\|has no [A-Za-z]*\|LAPACK with 32-bit indices' \
    "file(RELATIVE_PATH DEAL_II_INCLUDE_RELDIR \${DEAL_II_PATH} $PWD/include)"
done

# The library needs no p4est, and has no search of its own that could find another Boost, MPI or LAPACK.
mkdir listed of_a_target
configure_with_altered_deal_ii - "set(DEAL_II_WITH_P4EST OFF)
  list(APPEND DEAL_II_INCLUDE_DIRS $PWD/listed)
  include(\${DEAL_II_TARGET_CONFIG})
  add_library(boost_of_deal_ii INTERFACE IMPORTED)
  target_include_directories(boost_of_deal_ii INTERFACE $PWD/of_a_target)
  foreach(flavour \${DEAL_II_BUILD_TYPES})
    set_property(TARGET \${DEAL_II_TARGET_\${flavour}} APPEND PROPERTY INTERFACE_LINK_LIBRARIES boost_of_deal_ii)
  endforeach()" -DLOBATTO_BUILD_APPLICATIONS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,MPI,LAPACK}=ON
for folder in listed of_a_target; do
  echo "Files compiled without the folder $folder: $(grep '"command"' build/compile_commands.json | grep -cv "/$folder ")"
done
