#!/usr/bin/env bash
# package.sh cpu|cuda FOLDER [ARCHIVE.tar.gz]: builds glitchwatch, and installs it in a new folder with
# every library that it needs beyond glibc. The folder works from any place, on any Linux with a glibc
# as new as the environment's. This is also the images' build step.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
flavour=$1 stage=$2
libraries=$root/.envs/$flavour/lib

GLITCHWATCH_BUILD=$flavour "$root/run" build
mkdir -p "$(dirname "$stage")"
mkdir "$stage"
"$root/.envs/$flavour/bin/cmake" --install "$root/build/$flavour" --prefix "$stage" >/dev/null
program=$root/build/$flavour/bin/glitchwatch

# These are opened at run time, by what the CPU or the GPU has, so ldd does not list them.
shopt -s nullglob
opened=("$libraries"/libmkl_{def,mc3,avx*,vml_*,intel_thread}.so.? "$libraries"/lib{cudnn*,nvrtc*}.so.{?,??,??.?})
{
  printf '%s\n' "${opened[@]}"
  ldd "$program" "${opened[@]}" | sed -n "s|.* => \($root/.*\) (0x.*|\1|p"
} | awk -F/ '!seen[$NF]++' | xargs -d '\n' cp --dereference --target-directory "$stage/lib"

# ldd names a library once, although others may ask for it by other names.
declare -A copies
for copy in "$stage"/lib/*.so*; do copies[$(realpath -m "$libraries/${copy##*/}")]=${copy##*/}; done
for name in "$libraries"/*.so*; do
  copy=${copies[$(realpath -m "$name")]:-}
  [[ -z $copy || -e $stage/lib/${name##*/} ]] || ln -s "$copy" "$stage/lib/${name##*/}"
done
[[ -z ${3:-} ]] || tar -czf "$3" -C "$stage" --transform 's|^\.|glitchwatch|S' .
