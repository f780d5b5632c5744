#!/usr/bin/env bash
# run.sh [DEVICE [CMAKE ARGS...]]: builds the scorers against the PyTorch that python3 has, checks and
# measures them, and writes table.md and each step's log to $OUT, or else to build/gpu-check/results.
# It needs CMake, g++ 12, nvcc and what pack.sh gathers, and no network. With a CMAKE ARG that says
# where LibTorch is, it needs no PyTorch.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
kit=$root/build/gpu-kit build=$root/build/gpu-check device=${1:-cuda}
out=${OUT:-$build/results}
[[ -d $kit ]] || { echo "error: $kit is missing; run tools/gpu/pack.sh where there is a network, and carry that folder along." >&2 && exit 2; }

where=("${@:2}")
((${#where[@]} > 0)) || where=("-DCMAKE_PREFIX_PATH=$(python3 -c 'import torch; print(torch.utils.cmake_prefix_path)')")
cmake -S "$root/tools/gpu" -B "$build" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DKIT="$kit" "${where[@]}"
cmake --build "$build" --parallel "$(nproc)"

mkdir -p "$out"
printf '| Step | Measure | Result |\n|---|---|---|\n' >"$out/table.md"
failed=0
# step NAME ARGS...: one process for each, so that a crash or a hang costs only its own rows.
step() {
  local name=$1 result=passed sampler=
  if [[ $device != cpu ]]; then
    nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits --loop-ms=200 >"$out/$name.memory" &
    sampler=$!
  fi
  LD_LIBRARY_PATH=$kit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} timeout "${STEP_SECONDS:-80}" "$build/gpu_check" "${@:2}" &>"$out/$name.log" ||
    { result="FAILED with status $?" failed=1 && tail -n 20 "$out/$name.log" >&2; }
  {
    echo "| $name | outcome | $result |"
    grep '^| ' "$out/$name.log" || true
    if [[ -n $sampler ]]; then
      kill "$sampler" 2>/dev/null || true
      echo "| $name | gpu_memory | $(sort -n "$out/$name.memory" | tail -n 1) MiB |"
    fi
  } >>"$out/table.md"
}

seconds=$([[ $device == cpu ]] && echo 0.2 || echo 2)
step scores test "--gtest_filter=On/*/${device%%:*}-*Training*"
step training test "--gtest_filter=On/*Training*/${device%%:*}"
step serve serve "$device" "$seconds"
step speed speed "$device" "$seconds"
step paper paper "$device" "$seconds"
cat "$out/table.md"
exit "$failed"
