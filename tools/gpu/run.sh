#!/usr/bin/env bash
# run.sh [DEVICE [CMAKE ARGS...]]: builds glitchwatch against the PyTorch that python3 has, or the one
# in $TORCH, and tests, trains, scans and serves on DEVICE. It writes table.md and each step's log to
# $OUT, or else to build/gpu-check/results. It needs CMake, g++ 12, nvcc and what pack.sh made.
# shellcheck disable=SC2329  # The loop at the end calls each step by its name.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$root/build/gpu-check device=${1:-cuda}
kit=$build/kit out=${OUT:-$build/results} program=$build/glitchwatch
model=examples/demo/arena.gwm clips=examples/demo/clips
cd "$root"
export OPENCV_IPP=disabled OPENCV_LOG_LEVEL=ERROR # The kit leaves that code out.

fail() { echo "error: $*" >&2 && exit 2; }
[[ -f build/gpu-kit.tar.xz ]] || fail "build/gpu-kit.tar.xz is missing; run tools/gpu/pack.sh where there is a network, and carry that file along."
rm -rf "$kit" "$build/work"
mkdir -p "$kit" "$build/work" "$out"
tar -xf build/gpu-kit.tar.xz -C "$kit"
sha256sum --check --quiet "$kit/sources.sha256" || fail "the kit was packed from other sources; run tools/gpu/pack.sh again."

torch=${TORCH:-$(python3 -c 'import torch; print(torch.__path__[0])')}
cmake -S tools/gpu -B "$build" --log-level=WARNING -DKIT="$kit" -DTORCH="$torch" -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_CUDA_ARCHITECTURES="$([[ $device == cpu ]] && echo 90 || echo native)" "${@:2}"
cmake --build "$build" --parallel "$(nproc)"

work=$build/work
printf '[text]\nenabled = false\n' >"$work/game.ini"
common=(--config "$work/game.ini" --device "$device")
if [[ $device == cpu ]]; then seconds=1 steps=10 streams=4; else seconds=8 steps=200 streams=64; fi
limited() { timeout "${STEP_SECONDS:-60}" "$@"; }

tests() { limited "$build/device_tests" "--gtest_filter=On/*/${device%%:*}:Batcher.*"; }

train() {
  limited "$program" train "$clips/clean.mp4" -o "$work/new.gwm" --preset fast --steps "$steps" "${common[@]}"
}

# The clean clip must pass, and each of the others fail.
scan() {
  for clip in "$clips"/*.mp4; do
    local status=0 wanted=1
    [[ $clip == */clean.mp4 ]] && wanted=0
    limited "$program" scan "$clip" -m "$model" -o "$work/scan" "${common[@]}" || status=$?
    ((status == wanted)) || return 1
  done
}

serve() {
  local address=unix:$work/socket load status=0
  timeout $((2 * ${STEP_SECONDS:-60})) "$program" serve -m "$model" --listen "$address" "${common[@]}" &
  local server=$!
  while [[ ! -S $work/socket ]] && kill -0 "$server"; do sleep 0.2; done
  # As fast as it goes, and then at 20,000 frames a second over 64 streams.
  for rate in 0 313; do
    load=(--streams "$streams" --rate "$rate" --seconds "$seconds" --coarse-colour --input "$clips/clean.mp4")
    limited "$program" bench --server "$address" "${load[@]}" | sed "s/^/figure: At --rate $rate: /" || status=$?
  done
  kill "$server" && wait "$server" && return "$status"
}

speed() { limited "$program" bench -m "$model" --input "$clips/clean.mp4" --seconds "0.$seconds" --device "$device" | sed 's/^/figure: /'; }

printf '| Step | Result |\n|---|---|\n| build | %d seconds |\n' "$SECONDS" >"$out/table.md"
failed=0
# A crash or a hang costs only its own step.
for step in tests train scan serve speed; do
  began=$SECONDS result=passed
  "$step" &>"$out/$step.log" &
  wait $! || { result="FAILED with status $?" failed=1 && tail -n 20 "$out/$step.log" >&2; }
  echo "| $step | $result, in $((SECONDS - began)) seconds |" >>"$out/table.md"
  sed -n "s/^figure: \(.*\)/| $step | \1 |/p" "$out/$step.log" >>"$out/table.md"
done
cat "$out/table.md"
exit "$failed"
