# The Debian package names what it needs, and its files work where they are unpacked.

{ type dpkg-shlibdeps file && dpkg-query -W libdeal.ii-dev; } >&2 || exit 77

# dpkg-shlibdeps takes half a minute over deal.II's table of symbols. It dumps the system's libraries
# only for its warnings, so the dependencies are the same if it sees just their headers.
mkdir quick
cat >quick/objdump <<END
#!/bin/sh
for file; do :; done
case \$file in /lib/* | /usr/lib/*) set -- -w -f -p "\$file" ;; esac
exec $(command -v objdump) "\$@"
END
chmod +x quick/objdump
PATH=$PWD/quick:$PATH cpack --config "$BUILD_DIR/CPackConfig.cmake" -B "$PWD" >&2
dpkg-deb --field lobatto_*.deb Depends | tr , '\n' | grep -oE 'libdeal.ii-(dev)?|libopenmpi' | sort -u
dpkg-deb --extract lobatto_*.deb root
root/usr/bin/lobatto-solve "$LOBATTO_SOURCE_DIR/tests/applications/input/layers.prm" | grep integral
cmake -S root/usr/share/doc/lobatto/applications/tutorials/1-poisson -B build \
  -DCMAKE_PREFIX_PATH="$PWD/root/usr" -DCMAKE_BUILD_TYPE="$BUILD_TYPE" -DCMAKE_CXX_FLAGS="$CXXFLAGS" \
  -DCMAKE_PROJECT_INCLUDE="$LOBATTO_SOURCE_DIR/tests/package/unoptimised.cmake" >&2
cmake --build build >&2
build/poisson
