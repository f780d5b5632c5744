#!/usr/bin/env bash
# soak.sh GLITCHWATCH MODEL [MINUTES]: shows whether a server's memory stays flat while streams
# connect, stall and are killed. It fails if the last fifth of the run needs 5% more than the second.
set -euo pipefail
glitchwatch=$1 model=$2 minutes=${3:-10}
work=$(mktemp -d)
"$glitchwatch" serve -m "$model" --listen "unix:$work/socket" --timeout-seconds 3 \
  --out "$work/out" --out-limit-mib 50 >"$work/log" 2>&1 &
server=$!
trap 'kill -KILL $(jobs -p) 2>/dev/null || true; wait 2>/dev/null; rm -rf "$work"' EXIT
until "$glitchwatch" health --server "unix:$work/socket" >/dev/null 2>&1; do
  kill -0 "$server" || { cat "$work/log" && exit 2; }
  sleep 1
done

fail() {
  echo "A client ended early. The last client's output, and the server's:"
  tail "$work/client" "$work/log"
  exit 2
}

play=("$glitchwatch" bench --server "unix:$work/socket" --streams 2 --rate "${RATE:-30}")
for ((end = SECONDS + 60 * minutes; SECONDS < end; )); do
  "${play[@]}" --seconds 60 >/dev/null 2>&1 &
  stalled=$!
  "${play[@]}" --seconds 60 >/dev/null 2>&1 &
  killed=$!
  "${play[@]}" --seconds 2 >"$work/client" 2>&1 || fail
  kill -STOP "$stalled" || fail
  kill -KILL "$killed" || fail
  "${play[@]}" --seconds 4 >"$work/client" 2>&1 || fail
  kill -KILL "$stalled" || fail
  wait "$stalled" "$killed" || true
  awk '/^VmRSS/ { print $2 / 1024 }' "/proc/$server/status" >>"$work/memory"
done 2>/dev/null

echo "$(grep -c ' ended after ' "$work/log") streams; $(grep -c ' seconds$' "$work/log") timed out"
awk '{ size[NR] = $1 } END {
  for (i = 1; i <= NR; ++i) { fifth = int(5 * (i - 1) / NR); sum[fifth] += size[i]; ++count[fifth] }
  for (fifth = 0; fifth < 5; ++fifth) printf "fifth %d: %.1f MiB\n", fifth + 1, mean[fifth] = sum[fifth] / count[fifth]
  printf "last over second: %.3f\n", mean[4] / mean[1]
  exit mean[4] > 1.05 * mean[1]
}' "$work/memory"
