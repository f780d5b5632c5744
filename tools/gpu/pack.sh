#!/usr/bin/env bash
# Builds the program, and packs in build/gpu-kit.tar.xz what run.sh needs on a machine with no network.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
GLITCHWATCH_BUILD=cpu "$root/run" build
PATH=$root/.envs/cpu/bin:$PATH exec python3 -B "$root/tools/gpu/pack.py"
