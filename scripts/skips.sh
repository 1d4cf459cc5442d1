#!/bin/bash
# Fails if a test was skipped that is not on the list:
#   scripts/skips.sh CTEST_JUNIT_FILE LIST
set -euo pipefail

results=$1
list=$2
grep -q '<testcase ' "$results"

status=0
while read -r name; do
  reason=
  while read -r pattern why; do
    # shellcheck disable=SC2053  # the pattern is meant as one
    if [[ $pattern != '#' && $name == $pattern ]]; then reason=$why; fi
  done <"$list"
  if [[ -n $reason ]]; then
    echo "Skipped $name: $reason"
  else
    echo "$name was skipped, and $list does not allow that." >&2
    status=1
  fi
done < <(sed -nE 's/.*<testcase name="([^"]*)".* status="(notrun|disabled)".*/\1/p' "$results")
exit $status
