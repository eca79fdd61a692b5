# shellcheck shell=bash
# What applications/quickstart, tests/run and .ci/run share: installing packages, and building.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath -m "${LOBATTO_BUILD_DIR:-$root/build}")

# Compiling a deal.II file takes up to 2 GB.
jobs=$(awk -v cores="$(nproc)" '/^MemTotal/ { n = int($2 / 2e6); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo)
jobs=${JOBS:-$jobs}

# Installs those of the Debian packages that are missing. Other systems must bring their own.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq "${missing[@]}" >/dev/null
}

has_deal_ii() {
  local scratch status=0
  scratch=$(mktemp -d)
  cmake -S "$root/cmake/find-deal.II" -B "$scratch" >/dev/null 2>&1 || status=$?
  rm -rf "$scratch"
  return $status
}

install_build_tools_and_deal_ii() {
  if ! { command -v cmake && command -v make && command -v c++; } >/dev/null; then
    install_packages cmake make g++
  fi
  if ! has_deal_ii; then
    if [[ -n ${DEAL_II_DIR:-} ]]; then
      echo "DEAL_II_DIR is $DEAL_II_DIR, which holds no deal.II 9.4 or later." >&2
      return 1
    fi
    echo "No deal.II was found, so the distribution's is used. Set DEAL_II_DIR for your own."
    install_packages libdeal.ii-dev
  fi
  # A deal.II with its bundled Boost lacks the parts that Lobatto uses.
  install_packages libboost-dev
}

# The arguments, and those in LOBATTO_CMAKE_OPTIONS, go to CMake.
configure() {
  local options
  read -ra options <<<"${LOBATTO_CMAKE_OPTIONS:-}"
  cmake -S "$root" -B "$build" "$@" "${options[@]}"
}
