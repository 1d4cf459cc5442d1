#!/bin/bash
# Usage: package-folder.sh BUILD FOLDER
# Installs a build into a new folder that can be moved, as it carries every library but glibc.
set -euo pipefail
shopt -s inherit_errexit
build=$1
root=$2
mkdir "$root"
cmake --install "$build" --prefix "$root" --strip >/dev/null

library=$(find "$root" -type f -name 'librvscout.so.*')
lib=$(realpath --relative-to="$root" "$(dirname "$library")")
notices=$root/share/doc/rvscout/licences
mkdir -p "$root/$lib/rvscout" "$root"/libexec/{system,carried} "$notices"

# The Debian package of a file, which dpkg may know under /lib or under /usr/lib.
package_of() {
  local path
  path=$(realpath "$1")
  (dpkg-query -S "$path" 2>/dev/null || dpkg-query -S "${path#/usr}") | cut -d: -f1
}

needed=$(ldd "$root/bin/rvscout" "$library" | awk '$2 == "=>" {print $3}' | sort -u)
echo "The carried libraries are unchanged copies. Their sources are these, for \`apt-get source\`:" >"$notices/SOURCES"
for path in $needed; do
  package=$(package_of "$path")
  case $package in
    libc6) continue ;;
    libstdc++6 | libgcc-s1) cp "$path" "$root/libexec/carried" ;;
    *) cp "$path" "$root/$lib/rvscout" ;;
  esac
  cp "/usr/share/doc/$package/copyright" "$notices/$package"
  # shellcheck disable=SC2016
  dpkg-query -W -f "  ${path##*/}"': ${source:Package}=${source:Version}\n' "$package" >>"$notices/SOURCES"
done
# Debian's notices refer to these.
cp -rL /usr/share/common-licenses "$notices"

# Unlike a RUNPATH, an RPATH also serves the libraries' own needs, and comes before the
# LD_LIBRARY_PATH that a vendor's tools may have set.
patchelf --force-rpath --set-rpath "\$ORIGIN/rvscout" "$library"
patchelf --force-rpath --set-rpath "\$ORIGIN:\$ORIGIN/../../$lib/rvscout" "$root/bin/rvscout"
mv "$root/bin/rvscout" "$root/libexec/system"
ln "$root/libexec/system/rvscout" "$root/libexec/carried"
install "$(dirname "$0")/../cmake/launcher.sh" "$root/bin/rvscout"
