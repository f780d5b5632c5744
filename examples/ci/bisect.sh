#!/usr/bin/env bash
# git bisect run bisect.sh STORE BUG COMMAND...
#
# COMMAND builds the game and plays the bug's test, with its results in the folder "again", as the
# command in the bug's ticket does. Keep this script and STORE out of the commits that are bisected.
set -u
store=$1 bug=$2
shift 2

rm -f again/events.json
"$@" # Its status is 1 for any bug, and only one is sought.
[[ -e again/events.json ]] || exit 125 # This commit does not build: skip it.

"${GLITCHWATCH:-glitchwatch}" history check "$store" "$bug" again
status=$?
# git would take an error for a bad commit, and stops on 128.
exit $((status == 2 ? 128 : status))
