#!/bin/sh
# Starts rvscout from the relocatable archive. Models are compiled by this machine's g++ and loaded
# into rvscout, so they need this machine's libstdc++ if that is the newer one. The archive's own
# is for where it is too old to start rvscout at all.
libexec=$(dirname "$(readlink -f "$0")")/../libexec
if "$libexec/system/rvscout" --version >/dev/null 2>&1; then
  exec "$libexec/system/rvscout" "$@"
fi
exec "$libexec/carried/rvscout" "$@"
