#!/usr/bin/env bash
# demo.sh GLITCHWATCH OUT_DIR: serves the demo model on loopback and streams the sample clips to it.
set -euo pipefail
glitchwatch=$(realpath "$1")
out=$(realpath -m "$2")
cd "$(dirname "${BASH_SOURCE[0]}")"
mkdir -p "$out"

echo "==> Starting a server: glitchwatch serve -m arena.gwm"
coproc server { exec "$glitchwatch" serve -m arena.gwm --listen 127.0.0.1:0 2>"$out/server.log"; }
server_id=$!
trap 'kill "$server_id" 2>/dev/null; wait' EXIT
if ! read -r -t 120 announcement <&"${server[0]}"; then
  echo "error: the server did not start: $(<"$out/server.log")" >&2
  exit 2
fi
address=${announcement##* }

echo "==> Streaming clips of OpenArena to it: glitchwatch scan clips --server $address"
status=0
"$glitchwatch" scan clips --server "$address" -o "$out" || status=$?
# Finding bugs, which is status 1, is what the demo is for.
if ((status != 1)); then
  echo "error: the scan ended with status $status instead of finding the clips' bugs" >&2
  exit 2
fi

# The page is served until Ctrl-C, which only a person can press.
[[ -t 0 && -t 1 ]] || exit 0
trap - EXIT
kill "$server_id"
wait
echo "==> The same clips as a project: glitchwatch init, check and review"
demo=$PWD
cd "$(mktemp -d "$out/project.XXXX")"
"$glitchwatch" init "$demo/clips" --free-play -m "$demo/arena.gwm" >/dev/null
"$glitchwatch" check >/dev/null || (($? == 1))
exec "$glitchwatch" review
