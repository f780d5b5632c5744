"""The inspector `log`, and the causes that it gives to pictures."""

import codecs
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from conftest import FAST, clip, compile_c, edit, glitchwatch, results, scan, server
from watching import replay, watch

PAINT = "uniform vec4 tint;\nvoid main() {\n  gl_FragColor = tint;\n}\n"
USUAL = "2026-03-01 10:00:07: ERROR[Main]: no sound device at 0x7f3a12, retrying 2 times\n"
USUAL_AGAIN = "2026-11-23 02:14:59: ERROR[Main]: no sound device at 0x55d0c8e4, retrying 1 time\n"
BRICK = 'ERROR[Main]: Could not load image "brick_v2.png"'


def looks(events, inspector="log"):
    return [event["look"] for event in events if event["inspector"] == inspector]


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    edit(clip("clean"), "trim=0:1", folder / "good.mp4")
    edit(clip("clean"), "trim=0:1,drawbox=100:80:90:70:magenta:fill", folder / "bad.mp4")
    return folder


def run_of(footage, name, log, to="night"):
    """A recording of the test level.mp4, with that log beside it."""
    Path(to).mkdir(exist_ok=True)
    shutil.copy(footage / f"{name}.mp4", f"{to}/level.mp4")
    Path(to, "level.log").write_bytes(log if isinstance(log, bytes) else log.encode())
    return to


@pytest.fixture
def approved(footage):
    assert scan(run_of(footage, "good", USUAL, "first"), status=0) == []
    glitchwatch("approve", "out", "--baseline", "base")
    return "--baseline", "base"


def test_with_nothing_to_compare_errors_are_listed_and_fail_nothing(footage):
    night = run_of(footage, "good", f"loaded error.png\n0 errors\n<b>{BRICK}\n")
    told = glitchwatch("scan", night, "-o", "out")
    assert BRICK in told.stderr
    (listed,) = results()["inputs"][0]["logged_errors"]
    assert listed == {"source": "log", "line": f"<b>{BRICK}", "status": "unknown"}
    assert "log" in results()["not_run"]
    for page in "report.html", "junit.xml":
        assert "&lt;b&gt;ERROR[Main]" in Path("out", page).read_text()


def test_only_a_new_error_is_an_event_however_the_log_was_saved(footage, approved):
    assert scan(run_of(footage, "good", USUAL_AGAIN), *approved, status=0) == []
    assert "log" not in results()["not_run"]
    text = f"{USUAL_AGAIN}\x1b[31m{BRICK}\x1b[0m\n{BRICK}"
    for saved in (
        text.encode(),
        codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
        b"caf\xe9\r" + text.encode(),
    ):
        assert looks(scan(run_of(footage, "good", saved), *approved, status=1)) == [BRICK]

    Path("qa.ini").write_text("[log]\nignore = BRICK_V2\nerror = fell through\n")
    night = run_of(footage, "good", f"{BRICK}\nbot 3 fell through the floor\n")
    events = scan(night, *approved, "-c", "qa.ini", status=1)
    assert looks(events) == ["bot 3 fell through the floor"]

    late = {"frame": 9000, "time": 300}
    error = {"source": "log", "line": BRICK, "first": late, "last": late}
    seen = {
        "kind": "log",
        "format": 1,
        "sources": ["log"],
        "errors": [error],
        "assets": [],
        "cut_short": False,
    }
    Path("night/level.log.json").write_text(json.dumps(seen))
    (event,) = scan(night, *approved, status=1)
    assert event["last_frame"] == results()["inputs"][0]["frames"] - 1

    Path("night/level.log.json").write_text("{")
    told = glitchwatch("scan", night, *approved, "-o", "out", status=2)
    assert "night/level.log.json: is damaged" in told.stderr


def test_an_error_and_its_picture_are_one_bug_with_its_cause_and_no_secret(footage, approved):
    log = f"{BRICK}\nlogin failed: https://qa:hunter22@example.test/?token=s3cr3tvalue\n"
    events = scan(run_of(footage, "bad", log), *approved, status=1)
    (picture,) = (event for event in events if event["inspector"] == "baseline")
    assert picture["causes"][0] == BRICK
    assert [event["look"] for event in events if event["bug"] == picture["bug"]] == [
        picture["look"],
        BRICK,
    ]
    assert results()["verdict"].startswith("2 bugs found")
    glitchwatch("history", "add", "store", "out", "--build", "1", status=None)
    glitchwatch("history", "report", "store", "-o", "site")
    tickets = [ticket.read_text() for ticket in Path("site/tickets").iterdir()]
    assert len(tickets) == 2
    assert sum("Likely cause" in ticket and "Could not load" in ticket for ticket in tickets) == 1
    for page in "report.html", "junit.xml":
        assert "Likely causes: ERROR[Main]: Could not load" in Path("out", page).read_text()
    for file in *Path("out").rglob("*.*"), *Path("site").rglob("*.*"), Path("store"):
        assert b"hunter22" not in file.read_bytes() and b"s3cr3t" not in file.read_bytes()


def test_a_known_error_hides_no_other_and_is_fixed_only_once_a_log_is_judged(footage, approved):
    def add(build):
        glitchwatch("history", "add", "store", "out", "--build", build, status=None)
        glitchwatch("history", "report", "store", "-o", "site", status=None)
        return [bug["status"] for bug in json.loads(Path("site/history.json").read_text())["bugs"]]

    scan(run_of(footage, "good", f"10:00:01 {BRICK}"), *approved, status=1)
    assert add("1") == ["new"]
    glitchwatch("known", "known.ini", "out", 1, "--ticket", "GAME-7")
    known = *approved, "--known", "known.ini"
    scan(run_of(footage, "good", f"23:41:18 {BRICK}"), *known, status=0)
    assert add("2") == ["open"]
    events = scan(
        run_of(footage, "good", f"1:00:00 {BRICK}\n1:00:00 {BRICK.replace('2', '3')}"),
        *known,
        status=1,
    )
    assert [event["status"] for event in events] == ["known", "new"]
    Path("night/level.log").unlink()
    scan("night", *approved, status=0)
    assert add("3") == ["open"]
    scan(run_of(footage, "good", ""), *approved, status=0)
    assert add("4") == ["fixed"]


def test_a_new_error_is_approved_only_by_name_and_can_be_taken_back(footage, approved):
    night = run_of(footage, "good", BRICK)
    scan(night, *approved, status=1)
    told = glitchwatch("approve", "out", *approved, status=None)
    assert "brick_v2.png" in told.stdout + told.stderr
    scan(night, *approved, status=1)
    glitchwatch("approve", "out", "level.mp4", *approved)
    scan(night, *approved, status=0)
    glitchwatch("approve", "--undo", *approved)
    scan(night, *approved, status=1)
    glitchwatch("approve", "--prune", 0, *approved)
    assert len(list(Path("base").rglob("*.log.json"))) == 1


def test_clean_play_says_what_is_normal_here_and_on_a_server(footage, python_client):
    Path("clean").mkdir()
    shutil.copy(clip("clean"), "clean/play.mp4")
    Path("clean/play.log").write_text(USUAL)
    glitchwatch("train", "clean", "-o", "game.gwm", *FAST, "--steps", 1, "--size", "32x32")
    Path("qa.ini").write_text("[regularity]\nenabled = no\n[model_fit]\nenabled = no\n")
    night = run_of(footage, "good", USUAL_AGAIN + BRICK)
    assert looks(scan(night, "-m", "game.gwm", "-c", "qa.ini", status=1)) == [BRICK]

    with server("-c", "qa.ini", "--out", "kept", model="game.gwm") as (address, _):
        assert looks(scan(night, "--server", address, status=1)) == [BRICK]
        numpy = pytest.importorskip("numpy")
        random = numpy.random.default_rng(1)
        with python_client.Stream(address) as stream:
            for frame in range(12):
                if frame == 5:
                    stream.log(f"{USUAL_AGAIN}{BRICK}\nNullReferenceException: no target")
                stream.submit(
                    random.integers(1 if frame == 8 else 255, size=(48, 48, 3), dtype="uint8")
                )
    assert [(event.first_frame, event.look, event.causes[:1]) for event in stream.events] == [
        (5, BRICK, ()),
        (6, "NullReferenceException: no target", ()),
        (8, "blank picture", (BRICK,)),
    ]
    kept = [event for part in Path("kept").iterdir() for event in results(part)["events"]]
    assert len(looks(kept)) == 2

    (line,) = (
        row
        for row in glitchwatch("excuses", "list", "game.gwm").stdout.splitlines()
        if "sound" in row
    )
    glitchwatch("excuses", "remove", "game.gwm", line.split()[0])
    assert len(looks(scan(night, "-m", "game.gwm", "-c", "qa.ini", status=1))) == 2


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_c("tests/programs/loads.c", tmp_path_factory.mktemp("game") / "loads")


@pytest.fixture
def play(program):
    """Approves a good build, and gives what plays another against it."""
    Path("data").mkdir()
    Path("data/wall.png").write_text("A")
    Path("data/paint.frag").write_text(PAINT)
    common = "--name", "level", "--replay", replay("level.replay", 20)
    assert watch(*common, "--", program, status=0) == []
    glitchwatch("approve", "out", "--baseline", "base")

    def against_it(*words, status, before="", options=()):
        command = f"{before}\nexec {program} {' '.join(words)}"
        watch(*common, *options, "--baseline", "base", "--", "sh", "-c", command, status=status)
        return results()["events"]

    return against_it


def test_a_file_that_is_nowhere_is_named_and_one_that_is_found_in_the_end_is_not(play):
    with zipfile.ZipFile("data/pack.pk3", "w") as pack:
        pack.writestr("floor.jpg", "B")
    assert play("probes", "packed", status=0) == []

    Path("data/wall.png").write_text("\x01")
    (changed,) = play(status=1)
    assert changed["causes"] == ["data/wall.png differs from the approved run's"]
    assert "Likely cause: data/wall.png differs" in Path("out/summary.md").read_text()

    (changed,) = play("packed", status=1)
    assert changed["causes"][1:] == ["data/pack.pk3 was not loaded in the approved run"]

    Path("data/wall.png").unlink()
    events = play(status=1)
    assert looks(events) == ["file found nowhere: data/wall.png"]
    assert [event["causes"] for event in events if event["inspector"] == "baseline"] == [
        looks(events)
    ]
    assert results()["verdict"].startswith("1 bug found")
    assert looks(
        scan("out/recordings", "--baseline", *Path("base").rglob("*.mp4"), status=1, folder="again")
    ) == looks(events)


def test_graphics_errors_are_seen_though_the_game_says_nothing(play):
    (link,) = play("no_link", status=1)
    assert link["look"].startswith("shaders failed to link: ")
    (error,) = play("gl_error", status=1)
    assert error["look"] == "OpenGL error GL_INVALID_ENUM" and error["first_frame"] in (9, 10)

    Path("data/paint.frag").write_text(PAINT.replace("= tint", "= tnit"))
    for words in (), ("looked_up",):
        (broken,) = looks(play(*words, status=1))
        assert broken.startswith("fragment shader data/paint.frag failed to compile: ")
        assert "tnit" in broken


def test_log_files_are_found_or_named_and_only_what_this_run_wrote_counts(play):
    Path("Saved/Logs").mkdir(parents=True)
    Path("Saved/Logs/Game.log").write_text("Error: from last night\n")
    Path("console.txt").write_text("Error: from last week\n")
    writes = "echo 'LogTexture: Error: no mip' >> Saved/Logs/Game.log\n"
    writes += "echo 'Fatal: no save slot' >> console.txt\necho 'login failed, password=hunter22'"
    events = play(before=writes, options=("--log", "console.txt"), status=1)
    assert sorted(looks(events)) == [
        "Fatal: no save slot",
        "LogTexture: Error: no mip",
        "login failed, password=HIDDEN",
    ]
    assert "hunter22" not in "".join(
        file.read_text() for file in Path("out/recordings").glob("*.log*")
    )
    play(options=("--log", "typo.txt"), status=2)
    assert "typo.txt" in results()["inputs"][0]["unseen"][0]
