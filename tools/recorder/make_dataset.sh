#!/bin/bash
# make_dataset.sh LEVEL OUT_DIR FIRST_SEED [TRAIN_CLIPS [CLIPS_PER_KIND]]
# Records a whole labelled data set, about 12 minutes on two cores at the default size.
# docs/evaluation.md names the levels and seeds behind its figures. Other levels: kaos2, oa_shouse.
set -euo pipefail
level=$1 out=$2 seed=$3 train=${4:-6} per_kind=${5:-6}
{
  for ((i = 0; i < train; i++)); do echo clean "$level" "$out/train" $((seed++)) --frames 3000; done
  for ((i = 0; i < 3; i++)); do echo clean "$level" "$out/test/normal" $((seed++)) --frames 2400; done
  for kind in black_screen boundary_hole camera_clipping geometry_clipping geometry_corruption \
    screen_tear texture_corruption texture_missing z_clipping z_fighting; do
    for ((i = 0; i < per_kind; i++)); do echo "$kind" "$level" "$out/test/$kind" $((seed++)); done
  done
} | xargs -P2 -L1 "${PYTHON:-/usr/bin/python3}" "$(dirname "$0")/record.py"
