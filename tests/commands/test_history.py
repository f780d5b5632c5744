import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from conftest import FFMPEG, PROGRAM, ROOT, clip, edit, glitchwatch, need, results, run

ODD = "<img src=x onerror=alert(1)> *[a](b)* `$(touch ran)` 'é'"
FAULTS = {
    "pink": "drawbox=10:20:70:50:magenta:fill:enable='between(t,0.3,0.8)'",
    "grid": "drawgrid=w=6:h=6:t=2:c=0x00c000:enable='between(t,2,2.5)'",
}


def play(scene, faults, to):
    """Three seconds of a game. Each scene is another place in it."""
    Path(to).parent.mkdir(parents=True, exist_ok=True)
    filters = ",".join(["scale=160:120", *(FAULTS[one] for one in faults)])
    source = "-ss", 3 * "abc".index(scene), "-t", 3, "-i", clip("clean")
    run(
        FFMPEG, "-v", "error", "-y", *source, "-vf", filters, "-preset", "ultrafast", "-crf", 14, to
    )


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """Gives the results of a test such as "a", or "a+pink" with a fault, and keeps them."""
    top = tmp_path_factory.mktemp("scans")
    for scene in "abc":
        play(scene, [], top / f"approved/{scene}.mp4")

    def scanned(name, *options):
        scene, *faults = name.split("+")
        out = top / "-".join([name, *options, "results"])
        if not out.exists():
            play(scene, faults, top / name / f"{scene}.mp4")
            judge = [] if "unjudged" in options else ["--baseline", top / "approved"]
            tags = [f"--tag=machine={one}" for one in options if one != "unjudged"]
            glitchwatch("scan", top / name / f"{scene}.mp4", *judge, *tags, "-o", out, status=None)
        return out

    return scanned


def add(build, *folders, **options):
    return glitchwatch("history", "add", "bugs.db", *folders, "--build", build, **options)


def report():
    glitchwatch("history", "report", "bugs.db", "-o", "site")
    return json.loads(Path("site/history.json").read_text())


def bugs(*fields):
    return [
        tuple(bug[name] for name in fields)
        for bug in sorted(report()["bugs"], key=lambda bug: bug["id"])
    ]


def query(text):
    with closing(sqlite3.connect("bugs.db")) as database, database:
        return database.execute(text).fetchall()


def test_a_bug_comes_stays_goes_and_is_back(scans):
    course = "status", "first_build", "last_build", "last_good_build", "flaky"
    add("z", scans("a"), scans("b"))
    assert bugs() == []
    add("10", scans("a+pink"), scans("b+pink"))
    assert bugs(*course, "tests") == [("new", "10", "10", "z", False, ["a.mp4", "b.mp4"])]
    assert re.search(
        r"### New\n\n- \*\*Bug 1\*\*.*last good z", Path("site/summary.md").read_text()
    )
    # One of its tests does not run, and then is not compared with anything.
    add("9", scans("a"))
    assert bugs("status", "waiting_for") == [("open", ["b.mp4"])]
    assert report()["not_judged"] == ["b.mp4: did not run"]
    add("8", scans("a"), scans("b+pink", "unjudged"))
    assert bugs("status") == [("open",)]
    add("7", scans("b"))
    assert bugs(*course, "fixed_build") == [("fixed", "10", "10", "z", False, "7")]
    assert "### Fixed" in Path("site/summary.md").read_text()
    add("6", scans("a+pink"))
    assert bugs(*course) == [("back", "10", "6", "8", False)]
    add("5", scans("a"))
    assert bugs("status", "flaky") == [("fixed", True)]


def test_a_bug_of_one_machine_is_not_fixed_by_another(scans):
    add("1", scans("a+pink", "amd"), scans("a", "intel"))
    add("2", scans("a", "intel"))
    assert bugs("status", "machines") == [("open", ["amd"])]
    add("3", scans("a", "amd"))
    assert bugs("status", "flaky") == [("fixed", False)]


def tagged(name, folder, *options, filters=None, status=None):
    """Scans a test such as "a+pink" with these options, or only what the filters leave of it."""
    scene, *faults = name.split("+")
    play(scene, [], f"approved/{scene}.mp4")
    play(scene, faults, f"{folder}/whole.mp4")
    video = edit(f"{folder}/whole.mp4", filters or "null", f"{folder}/{scene}.mp4")
    glitchwatch(
        "scan", video, "--baseline", "approved", *options, "-o", f"{folder}/out", status=status
    )
    return f"{folder}/out"


@pytest.mark.parametrize(
    "options, filters",
    [
        (["--tag", "branch=main", "--tag", "gpu=intel"], None),
        (["--tag", "branch=feature", "--tag", "gpu=amd"], None),
        (["--tag", "branch=main", "--tag", "gpu=amd"], "trim=end=1.5"),
        (["--tag", "branch=main", "--tag", "gpu=amd", "-c", "skip.ini"], None),
        (["--tag", "branch=main", "--tag", "gpu=amd", "-c", "mask.ini"], None),
    ],
)
def test_a_bug_is_fixed_only_by_a_run_that_could_have_shown_it(options, filters):
    Path("skip.ini").write_text("[skip]\nfrom = 1.9\nto = 2.6\n")
    Path("mask.ini").write_text("[mask]\nright = 0.9\n")
    lane = "--tag", "branch=main", "--tag", "gpu=amd"
    add("1", tagged("a", "first", *lane))
    add("2", tagged("a+grid", "broken", *lane))
    blind = tagged("a", "blind", *options, filters=filters)
    glitchwatch("history", "check", "bugs.db", 1, blind, status=125)
    add("3", blind)
    assert bugs("status")[0] != ("fixed",)
    add("4", tagged("a", "fixed", *lane))
    assert bugs("status", "fixed_build")[0] == ("fixed", "4")


def test_an_older_build_that_is_added_late_fixes_nothing(scans):
    add("100", scans("a"))
    add("102", scans("a+pink"))
    add("101", scans("a"))
    assert bugs("status", "last_good_build") == [("new", "101")]


def test_not_a_bug_hides_no_other_fault_in_that_test(scans):
    add("1", scans("a+pink"))
    glitchwatch("history", "set", "bugs.db", 1, "--not-a-bug")
    add("2", tagged("a+pink", "worse", filters="drawbox=80:0:80:120:blue:fill:enable='lt(t,1)'"))
    assert bugs("status") == [("new",)]


def test_one_cause_is_one_bug_and_testers_have_the_last_word(scans):
    night = scans("a+pink+grid"), scans("b+pink"), scans("c+pink")
    glitchwatch("merge", *night, "-o", "out", status=1)
    assert results()["verdict"] == "2 bugs found in 3 of 3 recordings, with 4 sightings."
    assert [event["bug"] for event in results()["events"]] == [1, 2, 1, 1]
    add("1", "out")
    numbers = {len(tests): number for number, tests in bugs("id", "tests")}
    pink, grid = numbers[3], numbers[1]

    glitchwatch("history", "split", "bugs.db", pink, "--test", "c.mp4")
    glitchwatch("history", "join", "bugs.db", grid, pink)
    glitchwatch("history", "set", "bugs.db", 2, "--ticket", "ART-7", "--title", "two in one")
    add("2", *night)
    assert bugs("id", "ticket", "sightings", "tests") == [
        (1, "ART-7", 6, ["a.mp4", "b.mp4"]),
        (3, None, 2, ["c.mp4"]),
    ]
    assert sorted(path.name for path in Path("site/tickets").iterdir()) == ["1.md", "3.md"]
    # A sighting takes those of the same moment in other builds with it.
    ((late,),) = query("SELECT max(id) FROM sightings WHERE start_time > 1")
    glitchwatch("history", "split", "bugs.db", 1, late)
    glitchwatch("history", "set", "bugs.db", 3, "--not-a-bug")
    add("3", *night)
    assert bugs("id", "sightings") == [(1, 6), (4, 3)]
    assert [one["sightings"] for one in report()["false_alarms"]] == [3]
    assert (
        "nothing of bug 4" in glitchwatch("history", "split", "bugs.db", 4, late, status=2).stderr
    )
    glitchwatch("history", "set", "bugs.db", 4, "--fixed")
    assert bugs("id", "status") == [(1, "open"), (4, "fixed")]


def test_another_model_does_not_make_a_bug_new():
    models = "tests/data/formats_1/arena.gwm", "examples/demo/arena.gwm"
    for build, model in enumerate(models):
        glitchwatch("scan", clip("missing_texture"), "-m", ROOT / model, "-o", build, status=1)
        add(build, build)
    assert set(bugs("status", "first_build", "last_build")) == {("open", "0", "1")}


def test_adding_twice_changes_nothing_and_many_may_add_at_once(scans):
    folders = [scans(name) for name in ("a+pink", "b+pink", "c+pink")] * 2
    command = PROGRAM, "history", "add", "bugs.db", "--build", "1"
    for adder in [subprocess.Popen([*command, folder]) for folder in folders]:
        assert adder.wait() == 0
    assert bugs("sightings") == [(3,)]
    before = Path("bugs.db").read_bytes()
    assert "already" in add("1", shutil.copytree(folders[0], "copy")).stdout
    assert Path("bugs.db").read_bytes() == before


def test_a_kill_in_the_middle_loses_nothing(scans):
    add("1", scans("a+pink"))
    command = PROGRAM, "history", "add", "bugs.db", scans("b+grid"), "--build", "2"
    # A reader keeps it from finishing, so the kill comes while its journal is open.
    with closing(sqlite3.connect("bugs.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM builds")
        with subprocess.Popen(command) as adder:
            while not Path("bugs.db-journal").exists():
                assert adder.poll() is None
                time.sleep(0.02)
            adder.kill()
        assert adder.returncode == -signal.SIGKILL
    assert bugs("first_build") == [("1",)]
    run(*command)
    assert bugs("first_build") == [("1",), ("2",)]


def test_pruning_keeps_the_record_and_the_best_pictures(scans):
    for build in range(4):
        add(build, scans("a+pink"))
    before, size = report(), Path("bugs.db").stat().st_size
    assert "of 3 sightings" in glitchwatch("history", "prune", "bugs.db", "--keep-builds", 1).stdout
    shutil.rmtree("site")
    assert report() == before and Path("bugs.db").stat().st_size < size
    assert (
        Path("site", before["bugs"][0]["evidence"]["picture"]).read_bytes().startswith(b"\xff\xd8")
    )


def test_what_is_not_a_history_is_left_alone(scans):
    assert (
        "holds no history"
        in glitchwatch("history", "report", "bugs.db", "-o", "site", status=2).stderr
    )
    assert "gone/events.json" in add("1", scans("a"), "gone", status=2).stderr
    assert "--build must" in add(" ", scans("a"), status=2).stderr
    assert not Path("bugs.db").exists()
    Path("bugs.db").write_text("notes " * 100)
    assert "bugs.db: is not a history" in add("1", scans("a"), status=2).stderr
    Path("bugs.db").unlink()
    query("CREATE TABLE saves (name)")
    assert "another program's" in add("1", scans("a"), status=2).stderr
    Path("bugs.db").unlink()
    add("1", ROOT / "tests/data/formats_1/results")
    assert bugs("status") == [("new",)]
    Path("mine/pictures").mkdir(parents=True)
    refused = glitchwatch("history", "report", "bugs.db", "-o", "mine", status=2)
    assert "mine: holds other files" in refused.stderr
    assert "has no bug 9" in glitchwatch("history", "join", "bugs.db", 1, 9, status=2).stderr
    query("PRAGMA user_version = 4")
    assert "needs a newer" in add("2", scans("a"), status=2).stderr


def test_the_site_works_from_a_folder_and_text_stays_text(scans, open_report):
    add("1", scans("a"), scans("b+grid"))
    for scene in "ac":
        play(scene, ["pink"], f"night/{ODD}{scene}.mp4")
        play(scene, [], f"approved/{ODD}{scene}.mp4")
    glitchwatch(
        "scan", "night", "--baseline", "approved", "--tag", f"machine={ODD}", "-o", "out", status=1
    )
    add(ODD, "out", scans("b"))
    glitchwatch("history", "set", "bugs.db", 2, "--ticket", ODD)
    report()
    ticket = Path("site/tickets/2.md").read_text()
    prose = re.sub(r"(?m)^    .*", "", ticket) + Path("site/summary.md").read_text()
    assert not re.search(r"<img|`|\[a\]", prose)
    path = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    run("bash", "-c", re.findall(r"(?m)^    (.*)", ticket)[0], env=os.environ | path, status=1)
    assert len(results("again")["events"]) == 1 and not Path("ran").exists()
    glitchwatch("history", "check", "bugs.db", 2, "again", status=1)

    page = open_report()
    assert page.locator(".event:visible").count() == 1
    page.keyboard.type("jo")
    assert page.locator(".event:visible").count() == 2
    page.goto(Path("site").rename("artifact").resolve().as_uri() + "/index.html")
    assert page.inner_text("h1") == f"Build {ODD}: 1 new, 1 fixed, 1 test not judged."
    assert page.locator("h2").first.inner_text() == "New or back in this build"
    page.wait_for_function("document.querySelector('article img').naturalWidth > 0")
    assert page.locator("script, [style]").count() == 0
    page.locator(".tests .came a").first.click()
    assert ODD in page.inner_text("h1") and ODD in page.inner_text(".facts")


def test_git_bisect_finds_the_commit_of_one_bug_among_others(scans):
    need("git")
    Path("game").mkdir()

    def git(*arguments):
        return run(
            "git", "-c", "user.name=t", "-c", "user.email=t@localhost", *arguments, cwd="game"
        ).stdout

    git("init")
    # The game draws what its one file says. Another bug comes sooner, and one commit is broken.
    states = [[], ["grid"], ["grid"], None, ["grid"], ["grid", "pink"], ["grid", "pink"], ["pink"]]
    commits = []
    for number, faults in enumerate(states):
        filters = ["scale=160:120", *(FAULTS[one] for one in faults or [])]
        Path("game/effects").write_text("broken" if faults is None else ",".join(filters))
        git("add", "effects")
        git("commit", "--allow-empty", "-m", number)
        commits.append(git("rev-parse", "HEAD").strip())
    add(commits[0], scans("a"))
    add(commits[-1], scans("a+pink"))
    ((bad, good),) = bugs("first_build", "last_good_build")

    steps = (
        f'{FFMPEG} -v error -y -t 3 -i {clip("clean")} -vf "$(cat effects)" -crf 14 a.mp4 && '
        f"{PROGRAM} scan a.mp4 --baseline {scans('a').parent}/approved -o again"
    )
    git("bisect", "start", bad, good)
    recipe = "env", f"GLITCHWATCH={PROGRAM}", ROOT / "examples/ci/bisect.sh"
    told = git("bisect", "run", *recipe, "../bugs.db", 1, "sh", "-c", steps)
    assert f"{commits[5]} is the first bad commit" in told
    glitchwatch("history", "check", "bugs.db", 1, scans("b"), status=125)
    glitchwatch("history", "check", "bugs.db", 1, scans("a", "unjudged"), status=125)
