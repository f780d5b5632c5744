"""The inspector `text`, on words that FFmpeg draws over real play."""

import os
from pathlib import Path

import pytest
from conftest import FAST, clip, edit, ffmpeg, glitchwatch, results, scan, server

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
pytestmark = pytest.mark.skipif(not FONT.exists(), reason="fonts-dejavu-core is not installed")

PANEL = "drawbox=20:{}:{}:50:0x202860:fill"


def words(text, row, x=40, more=""):
    name = f"words{len(list(Path().glob('words*')))}"
    Path(name).write_text(text)
    place = f"x={x}:y={130 + 60 * row}{more}"
    return f"drawtext={FONT}:textfile={name}:expansion=none:fontsize=22:fontcolor=0xffffa0:{place}"


def footage(to, *drawn, seconds=1.2):
    """At 1280x720, which a scan reduces for all but its text."""
    return edit(clip("clean"), ",".join([f"trim=0:{seconds},scale=1280:720", *drawn]), to)


def found(events):
    return sorted(event["look"] for event in events if event["inspector"] == "text")


def test_faults_are_found_with_no_baseline_and_good_text_is_not():
    good = "Health 100% - Ammo 20/80", "See www.example.com now", "Zoë’s café: 3 000 coins"
    drawn = [words(text, row) for row, text in enumerate(good)]
    assert scan(footage("good.mp4", *drawn), status=0) == []
    assert "text" not in results()["not_run"]

    bad = (
        "@QUEST_MILLER",
        "You found {0} coins",
        "Speed: NaN km/h",
        "Quest: 粉屋を見つ",
        "The cafÃ© is fermÃ©",
    )
    drawn = [words(text, row) for row, text in enumerate(bad)]
    drawn += PANEL.format(415, 280), words("Find the miller by the river today", 5)
    drawn += PANEL.format(475, 700), words("Find the miller by the river today", 6)
    drawn += (words("Press any key to go on", 6, 160, "+3"),)
    events = scan(footage("bad.mp4", *drawn), status=1)
    assert [look.partition(' in "')[0] for look in found(events)] == [
        "missing glyphs, left",
        "missing value",
        "mojibake",
        "overlapping text, bottom left",
        "placeholder",
        'raw key "@QUEST_MILLER"',
        "text that does not fit, left",
    ]
    (key,) = (event["region"] for event in events if "raw key" in event["look"])
    assert (
        key["left"] < 45 / 1280 < key["right"] < 0.25
        and key["top"] < 140 / 720 < key["bottom"] < 0.25
    )


@pytest.mark.parametrize("sky", ["0x78a8d8", "0x90b8e0"])
def test_the_sky_between_the_shadows_of_letters_is_no_ink(sky):
    def at_the_edge(to, text):
        shadowed = words(text, 0, "w-tw-6", ":shadowx=1:shadowy=1:fontsize=14")
        return footage(to, f"drawbox=0:0:iw:ih/2:{sky}:fill", shadowed)

    assert scan(at_the_edge("good.mp4", "Quest: find the miller"), status=0) == []
    events = scan(at_the_edge("bad.mp4", "@QUEST_MILLER"), status=1)
    assert found(events) == ['raw key "@QUEST_MILLER"']


def test_text_that_never_settles_or_is_masked_skipped_or_ignored_is_no_fault():
    assert scan(footage("moves.mp4", words("MENU_START", 0, "40+200*t")), status=0) == []
    footage("key.mp4", words("MENU_START", 0))
    for settings in (
        "[mask]\nright = 0.3\nbottom = 0.3",
        "[skip]\nto = 0.7",
        "[text]\nignore = menu_",
        "[text]\nenabled = no",
    ):
        Path("qa.ini").write_text(settings)
        assert scan("key.mp4", "-c", "qa.ini", status=0) == []
    assert "text" in results()["not_run"]

    assert found(scan("key.mp4", status=1)) == ['raw key "MENU_START"']
    glitchwatch("known", "known.ini", "out", 1, "--ticket", "GAME-9")
    footage("two.mp4", words("MENU_START", 3), words("MENU_QUIT", 0))
    events = scan("two.mp4", "--known", "known.ini", status=1)
    assert {event["look"]: event["status"] for event in events} == {
        'raw key "MENU_START"': "known",
        'raw key "MENU_QUIT"': "new",
    }


def test_other_scripts_are_read_or_said_not_to_be():
    lines = "Найдено золотых монет: %d", "Καλώς ήρθες στο χωριό, {name}", "Найди мельника у реки"
    footage("play.mp4", *(words(text, row) for row, text in enumerate(lines)))
    assert len(found(scan("play.mp4", status=1))) == 2
    assert "Not judged: text that could not be read" in results()["verdict"]

    Path("qa.ini").write_text("[text]\nlanguages = eng, rus, ell\n")
    looks = found(scan("play.mp4", "-c", "qa.ini", status=1))
    assert len(looks) == 2 and "χωριό" in looks[0] and "золотых" in looks[1]
    assert "Not judged" not in results()["verdict"]

    Path("qa.ini").write_text("[text]\nlanguages = klingon\n")
    told = glitchwatch("scan", "play.mp4", "-c", "qa.ini", "-o", "out", status=2)
    assert "klingon.traineddata is missing" in told.stderr
    no_data = os.environ | {"TESSDATA_PREFIX": str(Path.cwd())}
    glitchwatch("scan", "play.mp4", "-o", "out", env=no_data)
    assert "text" in results()["not_run"] and "could not be read" in results()["verdict"]
    Path("eng.traineddata").write_text("version https://git-lfs")
    told = glitchwatch("scan", "play.mp4", "-o", "out", env=no_data, status=2)
    assert "eng.traineddata: is damaged" in told.stderr


def test_an_approved_run_says_what_is_normal_and_what_the_text_was():
    def run(name, quest):
        return footage(name, words("DARK_KNIGHT", 4), words(quest, 0).replace("=22", "=30"))

    run("approved.mp4", "Find the miller")
    assert scan("approved.mp4", "--baseline", "approved.mp4", status=0) == []
    (event,) = scan(run("other.mp4", "Pay the baker"), "--baseline", "approved.mp4", status=1)
    assert event["look"].startswith('text changed from "Find the miller" to "Pay the baker", ')
    events = scan(run("key.mp4", "QUEST_MILLER"), "--baseline", "approved.mp4", status=1)
    assert found(events) == ['raw key "QUEST_MILLER"'] and len(events) == 2
    assert results()["verdict"].startswith("1 bug found")

    for folder, video in ("shots", "other.mp4"), ("good", "approved.mp4"):
        ffmpeg("-i", video, "-frames:v", 1, f"{folder}/menu.png")
    (event,) = scan("shots", "--stills", "--baseline", "good", status=1)
    assert event["look"].startswith('text changed from "Find the miller" to "Pay the baker"')


def test_clean_play_says_what_is_normal_and_a_server_reads_whole_frames(python_client):
    name = words("DARK_KNIGHT", 0)
    edit(clip("clean"), f"scale=480:360,{name}", "clean.mp4")
    glitchwatch("train", "clean.mp4", "-o", "game.gwm", *FAST, "--steps", 1, "--size", "32x32")
    edit("clean.mp4", f"trim=0:1.2,{words('MENU_START', 1)},{words('MENU_QUIT', 3)}", "play.mp4")
    Path("qa.ini").write_text(
        "[regularity]\nenabled = no\n[model_fit]\nenabled = no\n[mask]\ntop = 0.8"
    )
    wanted = ['raw key "MENU_START"']
    assert found(scan("play.mp4", "-m", "game.gwm", "-c", "qa.ini", status=1)) == wanted

    with server("-c", "qa.ini", model="game.gwm") as (address, _):
        assert found(scan("play.mp4", "--server", address, status=1)) == wanted
        numpy = pytest.importorskip("numpy")
        pixels = ffmpeg("-i", "play.mp4", "-pix_fmt", "rgb24", "-f", "rawvideo", "play.rgb")
        for read_text in True, False:
            with python_client.Stream(address, read_text=read_text) as stream:
                for frame in numpy.fromfile(pixels, "uint8").reshape(-1, 360, 480, 3):
                    stream.submit(frame)
            assert [event.look for event in stream.events] == (wanted if read_text else [])
