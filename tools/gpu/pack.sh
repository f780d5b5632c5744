#!/usr/bin/env bash
# Gathers in build/gpu-kit the few small libraries that run.sh needs on a machine with no network.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/environment.sh
source "$root/tools/environment.sh"
ensure_environment cpu
kit=$root/build/gpu-kit from=$root/.envs/cpu
rm -rf "$kit"
mkdir -p "$kit/include" "$kit/lib"
cp -r "$from"/include/{absl,gmock,gtest,hwy} "$kit/include"
cp -P "$from"/lib/lib{absl_*,gmock,gtest,hwy}.so* "$kit/lib"
# They were built against a newer C++ library than most machines have.
"$from/bin/x86_64-conda-linux-gnu-strip" "$(realpath "$from/lib/libstdc++.so.6")" -o "$kit/lib/libstdc++.so.6"
say "Git ignores $kit ($(du -sh "$kit" | cut -f1)): carry it along with the checkout, and run tools/gpu/run.sh there."
