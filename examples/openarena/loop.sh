#!/usr/bin/env bash
# loop.sh GLITCHWATCH FOLDER: records bots at play in OpenArena, trains on that, records a replay, and
# plays it back as it was and with a texture broken. Needs Debian's openarena and xvfb, and Python.
set -euo pipefail
glitchwatch=$(realpath "$1")
mkdir -p "$2"
cd "$2"

# watch OUT [OPTION...]. Each play starts from the same settings, and from any files in mod/.
watch() {
  rm -rf home && mkdir -p home/baseoa mod && cp -r mod/. home/baseoa
  printf 'seta %s\n' "r_mode -1" "r_customwidth 320" "r_customheight 240" "r_fullscreen 0" "r_gamma 1.5" \
    "cl_renderer opengl1" "r_ignorehwgamma 1" "r_flares 0" "s_initsound 0" "com_maxfps 0" "com_introplayed 1" \
    "sv_pure 0" "fraglimit 0" "timelimit 0" "bot_nochat 1" "con_notifytime 0" >home/baseoa/autoexec.cfg
  echo "devmap oa_dm1; wait 60; addbot Sarge 3; addbot Grism 3; team spectator; wait 160; follow Sarge" >home/baseoa/match.cfg
  local status=0
  HOME=$PWD/home "$glitchwatch" watch --headless --config game.ini -o "$@" -- /usr/lib/ioquake3/ioquake3 \
    +set com_basegame baseoa +set fs_basepath /usr/lib/openarena +set fs_homepath "$PWD/home" \
    +set net_enabled 0 +exec match.cfg || status=$?
  echo "==> Exit status $status"
  return "$status"
}

rm -rf mod
printf '[skip]  # The level loads, and the bots join.\nto = 6\n' >game.ini

echo "==> Five minutes of clean play. A replay with no input runs as fast as the machine can."
printf 'glitchwatch-replay 1\nseed 2\n9000 end\n' >bots.replay
watch clean --replay bots.replay
"$glitchwatch" train clean/recordings --config game.ini -o game.gwm --minutes 3

echo "==> A test of twenty seconds, recorded once and replayed"
watch first --record-input test.replay --seconds 20
watch same -m game.gwm --replay test.replay
cmp first/recordings/*.mp4 same/recordings/*.mp4 && echo "==> The replay drew the same frames"

echo "==> The same with the walls' texture broken"
python3 - <<'PYTHON'
import struct, zipfile
checks = b"".join(b"\xff\x00\xff" if (i // 16 + i // 512) % 2 else b"\0\0\0" for i in range(1024))
with zipfile.ZipFile("mod/zz_broken.pk3", "w") as archive:
    for name in "gothic_block/dark_block", "gothic_wall/proto_brik":
        archive.writestr(f"textures/{name}.tga", struct.pack("<3B9x2H2B", 0, 0, 2, 32, 32, 24, 0) + checks)
PYTHON
if watch broken -m game.gwm --replay test.replay; then
  echo "error: the broken texture was missed" >&2 && exit 1
fi
