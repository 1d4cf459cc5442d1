#!/bin/bash
# Makes the .deb and the relocatable archive in build/package, from a finished build.
set -euo pipefail
cd "$(dirname "$0")/.."

out=build/package
name=$(build/rvscout --version | tr ' ' -)-linux-$(uname -m)
rm -rf $out
cpack --config build/CPackConfig.cmake >/dev/null
scripts/package-folder.sh build "$out/$name"
tar -C $out --owner=0 --group=0 -czf "$out/$name.tar.gz" "$name"

# The newest version of glibc that any of these files asks for.
glibc_of() { objdump -p "$@" | grep -o 'GLIBC_[0-9.]\+' | sort -V | tail -1 | cut -d_ -f2; }
root=$out/$name
mapfile -t libraries < <(find "$root"/lib{,64} -type f -name '*.so*' 2>/dev/null)
echo "The archive needs glibc $(glibc_of "$root"/libexec/system/* "${libraries[@]}")," \
  "or $(glibc_of "$root"/libexec/carried/* "${libraries[@]}") where it must use its own libstdc++."
rm -rf "$root" $out/_CPack_Packages
ls $out/*
