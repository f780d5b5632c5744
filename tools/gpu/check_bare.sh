#!/usr/bin/env bash
# Packs the kit and runs it on the CPU, with Debian's g++ and no headers but those that a bare machine
# has: the C library's, the kernel's, CUDA's and LibTorch's.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cuda=$root/.envs/cuda bare=$root/build/gpu-bare
"$root/tools/gpu/pack.sh"

rm -rf "$bare"
mkdir -p "$bare"/torch/{include,lib}
dpkg --listfiles libc6-dev linux-libc-dev | sed -n 's|^/\(usr/include/\)|\1|p' |
  tar -c -C / --no-recursion --files-from - | tar -x -C "$bare"
ln -s "$cuda"/include/{ATen,c10,caffe2,torch} "$bare/torch/include"
ln -s "$cuda"/lib/lib{c10,c10_cuda,torch_cpu,torch_cuda}.so "$bare/torch/lib"
TORCH=$bare/torch OUT='' STEP_SECONDS=300 "$root/tools/gpu/run.sh" cpu -DCMAKE_CXX_COMPILER=/usr/bin/g++ \
  -DCMAKE_CUDA_COMPILER="$cuda/bin/nvcc" -DCMAKE_CUDA_HOST_COMPILER=/usr/bin/g++ \
  -DCMAKE_CXX_FLAGS="-isysroot $bare" -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath,$root/build/gpu-check/kit/lib:$cuda/lib"
