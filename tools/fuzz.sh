#!/usr/bin/env bash
# fuzz.sh [SECONDS]: runs libFuzzer and its sanitizers on every parser that this project wrote, within
# 1 GB of memory. Put what it finds in tests/fuzz/seeds, as find-NAME, once it is fixed.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# shellcheck source=tools/environment.sh
source "$root/tools/environment.sh"
GLITCHWATCH_BUILD=cpu "$root/run" build
ensure_environment dev
cpu=$root/.envs/cpu work=$root/build/fuzz
mkdir -p "$work/corpus"

# The parsers are compiled again, to be watched. The rest comes from the program's own libraries.
printf '#include "%s.cc"\n' base/text/{csv_table,settings,text} frame/{image,shrink} media/episodes/{numpy_array,pickle} \
  models/file/{model_file,safetensors} detect/{categories/catalog,events/signature,log/{hide_secrets,log_file,log_line},report/triage/known_bugs,scan/sidecar} \
  eval/data/label_file server/{messages,sessions/resume_token} capture/replay/replay_file tests/fuzz/parsers >"$work/parsers.cc"
cd "$root/build/cpu"
read -ra libraries < <("$cpu/bin/ninja" -t commands bin/glitchwatch | sed -n 's/"//g; s/.* -o bin\/glitchwatch \([^&]*\).*/\1/p')
"$root/.envs/dev/bin/clang" --no-default-config --driver-mode=g++ --target=x86_64-conda-linux-gnu \
  "--gcc-toolchain=$cpu" "--sysroot=$cpu/x86_64-conda-linux-gnu/sysroot" -std=c++20 -w -g1 -DNDEBUG -DNDEBUG_SANITIZER \
  -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -I"$root" -I"$root/core" -Iproto -isystem "$cpu/include" \
  "$work/parsers.cc" -o "$work/fuzzer" -Wl,--allow-multiple-definition "${libraries[@]}"
cd "$work"
ASAN_OPTIONS=detect_container_overflow=0:detect_odr_violation=0:quarantine_size_mb=32 ./fuzzer -max_total_time="${1:-300}" -max_len=8192 \
  -timeout=5 -rss_limit_mb=1024 -print_final_stats=1 corpus "$root/tests/fuzz/seeds"
