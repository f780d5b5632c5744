"""A pass means that everything given was judged, and whatever was not is in the verdict."""

import io
import shutil
import struct
import tarfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import (
    DEMO_MODEL,
    MODEL,
    by_input,
    clip,
    edit,
    ffmpeg,
    glitchwatch,
    results,
    scan,
    scores,
)

X264 = "-c:v", "libx264", "-preset", "ultrafast"


@pytest.fixture
def source():
    """Two seconds of small play, of which frame 20 is black."""
    black = "drawbox=c=black:t=fill:enable='eq(n,20)'"
    return edit(clip("clean"), f"trim=0:2,scale=128:96,{black}", "source.mp4", "-g", 15)


def found():
    """Each input's frames, and where its events start."""
    told = results()
    return {
        one["input"]: (
            one["frames"],
            [event["first_frame"] for event in told["events"] if event["input"] == one["input"]],
        )
        for one in told["inputs"]
    }


def test_whatever_ffmpeg_or_opencv_reads_is_found_in_a_folder(source):
    copy = "-i", source, "-c", "copy"
    ffmpeg(*copy, "-seg_duration", 0.5, "-use_timeline", 0, "in/steam/session.mpd")
    ffmpeg(*copy, "-hls_time", 0.5, "-hls_list_size", 0, "in/hls/play.m3u8")
    ffmpeg(*copy, "-f", "matroska", "in/no_extension")
    ffmpeg(*copy, "in/raw.264")
    light = "format=rgb24,lutrgb=" + ":".join(f"{channel}=gammaval(2.2)" for channel in "rgb")
    for kind, filters in ("tga", "null"), ("exr", light), ("qoi", "null"), ("dpx", "null"):
        ffmpeg("-i", source, "-vf", filters, "-frames:v", 30, f"in/{kind}/shot_%04d.{kind}")
    ffmpeg("-i", source, "in/beside_%d.bmp")
    for name in "notes.txt", "main.rs", "subtitles.srt", "Thumbs.db":
        Path("in", name).write_text("1\n00:00:01,000 --> 00:00:02,000\nhello\n")
    scan("in", status=1)
    videos = "steam/session.mpd", "hls/play.m3u8", "no_extension", "raw.264", "beside_#.bmp"
    assert found() == {f"in/{name}": (60, [20]) for name in videos} | {
        f"in/{kind}": (30, [20]) for kind in ("tga", "exr", "qoi", "dpx")
    }
    assert results()["left_out"] == []


@pytest.mark.parametrize(
    "first, second",
    [("%04d_left", "%04d_right"), ("cam1_%04d", "cam2_%04d"), ("shot%d_0", "shot%d_1")],
)
def test_two_cameras_in_one_folder_are_two_recordings(source, first, second):
    ffmpeg("-i", source, "-frames:v", 25, f"in/{first}.bmp")
    ffmpeg("-i", source, "-frames:v", 15, f"in/{second}.bmp")
    scan("in", status=1)
    assert list(found().values()) == [(25, [20]), (15, [])]


def test_names_that_hold_a_time_or_a_scene_stay_one_recording(source):
    ffmpeg("-i", source, "all/%d.bmp")
    for folder, name in {
        "times": lambda n: f"shot_12-{n // 20:02}-{n % 20:02}",
        "scenes": lambda n: f"{n:04}_{'walk' if n < 30 else 'run'}",
    }.items():
        Path("in", folder).mkdir(parents=True)
        for n in range(60):
            shutil.copy(f"all/{n + 1}.bmp", f"in/{folder}/{name(n)}.bmp")
    scan("in", status=1)
    assert [frames for frames, _ in found().values()] == [60, 60]


def test_what_is_left_out_is_in_the_verdict_and_a_scans_own_output_is_not_footage(source):
    edit(source, "trim=0:0.5", "in/run.mp4")
    ffmpeg("-i", source, "-frames:v", 1, "in/cover.png")
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", "in/voice.wav")
    for _ in range(2):
        scan("in", "-m", MODEL, "--video", folder="in/results", status=0)
    told = results("in/results")
    assert [one["input"] for one in told["inputs"]] == ["in/run.mp4"]
    assert [line.split(":")[0] for line in told["left_out"]] == ["in/cover.png", "in/voice.wav"]
    glitchwatch("merge", "in/results", "-o", "out")
    assert "Not judged: files" in results()["verdict"]


def test_a_start_that_cannot_be_decoded_is_an_error(source):
    ffmpeg("-i", source, *X264, "-g", 40, "whole.mkv")
    for name in "cut.mkv", "cut.ts":
        ffmpeg("-i", "whole.mkv", "-ss", 0.33, "-c", "copy", "-copyinkf", name)
        told = glitchwatch("scan", name, "-o", "out", status=2)
        assert "starts with 30 frames that cannot be decoded" in told.stderr


def test_every_track_is_judged(source):
    sounds = "sine=220:d=2", "sine=440:d=2,volume=0:enable='gt(t,1.3)'"
    ffmpeg(
        *("-i", clip("clean"), "-i", source),
        *(part for sound in sounds for part in ("-f", "lavfi", "-i", sound)),
        *("-map", 0, "-map", 1, "-map", 2, "-map", 3, "-map", 3),
        *("-t", 2, "-c:v", "copy", "-c:a", "pcm_s16le", "play.mkv"),
    )
    assert [(event["input"], event["look"]) for event in scan("play.mkv", status=1)] == [
        ("play.mkv (video track 2)", "blank picture"),
    ]
    assert "track 2" in "".join(results()["inputs"][0]["notes"])
    glitchwatch("merge", "out", "-o", "merged", status=1)
    assert by_input(scan("play.mkv", "--sound-track", 1, status=1)) == {"play": ["blank"]}


def test_a_scan_by_the_rules_alone_says_so():
    scan(edit(clip("clean"), "trim=0:1", "play.mp4"), status=0)
    assert "Only the rules looked" in results()["verdict"]


@pytest.mark.parametrize(
    "filters, told",
    [
        ("scale=96:72", "too small"),
        ("scale=320:180,pad=320:240:0:30,setsar=1", "black bars"),
        ("scale=240:240,pad=320:240:40:0,setsar=1", "black bars"),
    ],
)
def test_what_the_model_could_not_judge_is_no_pass(filters, told):
    edit(clip("clean"), f"trim=0:1,{filters}", "play.mp4")
    said = glitchwatch("scan", "play.mp4", "-m", DEMO_MODEL, "-o", "out", status=None)
    assert said.returncode != 0 and "No bugs found" not in said.stdout
    assert told in said.stdout + said.stderr
    glitchwatch("merge", "out", "-o", "merged", status=said.returncode)


def test_a_test_that_never_left_its_loading_screen_is_no_pass():
    ffmpeg("-f", "lavfi", "-i", "smptebars=320x240:d=2", "play.mp4")
    ffmpeg("-i", "play.mp4", "-frames:v", 1, "loading.png")
    Path("game.ini").write_text("[ignore_screen]\nscreenshot = loading.png\n")
    scan("play.mp4", "-c", "game.ini", status=2)
    assert ElementTree.parse("out/junit.xml").find(".//testcase/error") is not None


def test_padding_of_any_colour_is_left_out_and_a_plain_sky_is_not():
    for name, filters in {
        "gray": "pad=426:240:53:0:gray",
        "framed": "pad=400:300:40:30:0x2040a0",
        "beside": "pad=426:240:0:0:white",
    }.items():
        edit(clip("clean"), f"trim=0:2,{filters}", f"in/{name}.mp4")
    assert scan("in", "-m", DEMO_MODEL, status=0) == []
    assert all("plain bars" in one["notes"][0] for one in results()["inputs"])
    edit(clip("clean"), "trim=0:2,drawbox=0:0:iw:70:magenta:fill", "sky.mp4")
    assert scan("sky.mp4", "-m", DEMO_MODEL, status=1) and results()["inputs"][0]["notes"] == []


def test_a_freeze_under_something_small_that_roams():
    cursor = "color=white:8x8[c];[a][c]overlay=20+60*t:100+20*t:shortest=1"
    edit(clip("clean"), f"loop=100:1:40,setpts=N/30/TB,trim=0:5[a];{cursor}", "frozen.mp4")
    assert by_input(scan("frozen.mp4", status=1)) == {"frozen": ["nearly_frozen"]}
    edit(clip("clean"), f"loop=150:1:0,setpts=N/30/TB,trim=0:4[a];{cursor}", "board.mp4")
    scan("board.mp4", status=0)


def test_skipping_everything_is_no_pass_and_an_idle_skip_is_named(source):
    Path("game.ini").write_text("[skip]\ninput = *.mp4\n[skip]\ninput = itnro.mp4\n")
    scan(source, "-c", "game.ini", status=2)
    assert results()["verdict"].startswith("Nothing was checked. Not judged: 60 of 60 frames")
    assert results()["notes"] == [
        "the [skip] on line 3 of the configuration, for 'itnro.mp4', matched no frame"
    ]
    assert ElementTree.parse("out/junit.xml").getroot().get("errors") == "1"
    glitchwatch("merge", "out", "-o", "merged", status=2)


def test_an_episode_whose_info_is_a_dictionary():
    np = pytest.importorskip("numpy")
    Path("TEST/Bug").mkdir(parents=True)
    random = np.random.default_rng(1)
    with tarfile.open("TEST/Bug/ep.tar", "w") as tar:
        for index in range(12):
            state = random.random((3, 24, 32), np.float32)
            info = {"Seed": 2**40} | ({"Mask": state * (index == 6)} if index > 0 else {})
            packed = io.BytesIO()
            np.savez(packed, state=state, info=info)
            member = tarfile.TarInfo(f"{index:08}.npz")
            member.size = packed.tell()
            packed.seek(0)
            tar.addfile(member, packed)
    glitchwatch("eval", "TEST", "-m", MODEL, "--json", "events.json")
    assert results(".")["stretches"] == 1


def test_an_image_past_the_limit_is_refused_from_its_header():
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    # It has no pixels, so only its header can tell its size.
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 20000, 16000, 8, 2, 0, 0, 0))
    Path("in").mkdir()
    Path("in/1.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"x" * 20) + chunk(b"IEND", b"")
    )
    assert "20000x16000" in glitchwatch("scan", "in", "-o", "out", status=2).stderr


def test_a_freeze_under_something_small_or_faint_but_not_a_fade():
    freeze = "scale=256:192,loop=loop=75:size=1:start=30,setpts=N/30/TB,trim=0:4"
    counter = "color=white:12x8:d=4,hue=b='-9*mod(n,2)'"
    for name, filters in {
        "counter": f"[0]{freeze}[a];{counter}[b];[a][b]overlay=4:4",
        "grain": f"{freeze},noise=c0s=10:c0f=t",
        "still": freeze,
        "slow_fade": "loop=loop=150:size=1,setpts=N/30/TB,trim=0:4,fade=out:d=4",
        "bright_fade": "trim=0:2,eq=brightness=0.4,fade=out:st=1:d=0.3",
    }.items():
        edit(clip("clean"), filters, f"in/{name}.mp4")
    assert by_input(scan("in", status=1)) == {
        "counter": ["nearly_frozen"],
        "grain": ["nearly_frozen"],
        "still": ["frozen"],
    }
    for setting in "enabled = no", "seconds = 5":
        Path("game.ini").write_text(f"[frozen]\n{setting}\n")
        scan("in", "-c", "game.ini", status=0)


def test_a_window_that_is_resized_and_gains_bars():
    halves = "trim=0:1", "trim=1:2,setpts=PTS-STARTPTS,pad=426:240:52"
    parts = [edit(clip("clean"), half, f"{n}.h264").read_bytes() for n, half in enumerate(halves)]
    Path("play.h264").write_bytes(b"".join(parts))
    assert scan("play.h264", "-m", MODEL, status=0) == []
    assert results()["inputs"][0]["notes"] == [
        "has black bars, which were left out",
        "changes size at frame 30",
    ]
    assert len(scores()) == 60


def test_black_over_one_side_of_the_game_is_not_taken_for_a_bar():
    edit(clip("clean"), "trim=0:1,drawbox=0:0:100:240:black:fill", "play.mp4")
    scan("play.mp4", "-m", MODEL, status=None)
    assert results()["inputs"][0]["notes"] == []
