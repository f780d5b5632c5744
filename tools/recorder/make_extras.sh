#!/bin/bash
# make_extras.sh LEVEL OUT_DIR FIRST_SEED
# Records an hour of clean play, a hundred bugs of one frame, and five buggy clips to hide in the
# training footage. It takes about half an hour on two cores.
set -euo pipefail
level=$1 out=$2 seed=$3
{
  for ((i = 0; i < 18; i++)); do echo clean "$level" "$out/hour/normal" $((seed + i)) --frames 6000; done
  ((seed += 1000))
  i=0
  for kind in black_screen texture_missing; do
    for _ in 1 2 3 4 5; do echo $kind "$level" "$out/one_frame/$kind" $((seed + i++)) --frames 1500 --stretch 1 1; done
  done
  ((seed += 1000))
  for kind in boundary_hole texture_missing texture_corruption screen_tear camera_clipping; do
    echo $kind "$level" "$out/dirty" $((seed++))
  done
} | xargs -P2 -L1 "${PYTHON:-/usr/bin/python3}" "$(dirname "$0")/record.py"
