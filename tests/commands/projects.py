"""What the tests of init, check and review share."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import PROGRAM, compile_c, glitchwatch, need, results, run
from watching import replay

LATEST = Path("glitchwatch/results/latest")
CI_PREFIXES = "GITHUB_", "CI_", "BUILD", "SYSTEM_PULL", "CIRCLE_", "CHANGE_", "BRANCH_", "GIT_"
SHADER = "void main() { gl_FragColor = vec4(1.0); }"


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(CI_PREFIXES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


def git(*arguments):
    who = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    return run("git", *who, *arguments).stdout.strip()


def commit():
    git("add", "--all")
    git("commit", "--quiet", "--allow-empty", "--message=More")
    return git("rev-parse", "HEAD")


def check(*arguments, status, **options):
    return glitchwatch("check", *arguments, status=status, **options)


def latest():
    return results(LATEST)


def bugs(folder=LATEST):
    """Each bug's number and status."""
    return {event["bug"]: event["status"] for event in results(folder)["events"]}


def history():
    glitchwatch("history", "report", "glitchwatch/history.sqlite", "-o", "site")
    return json.loads(Path("site/history.json").read_text())


def small_game():
    """A project of two tests of a game that shows data/wall.png, or magenta without it."""
    need("Xvfb")
    compile_c("tests/programs/loads.c", "loads")
    Path("data").mkdir()
    Path("data/wall.png").write_text("@")
    Path("data/paint.frag").write_text(SHADER)
    Path("game.sh").write_text("exec ./loads\n")
    Path("glitchwatch/replays").mkdir(parents=True)
    for name in "docks", "sewer":
        replay(f"glitchwatch/replays/{name}.replay", 20)
    Path("calm.ini").write_text("[frozen]\nenabled = no\n[text]\nenabled = no\n")
    return glitchwatch("init", "--fast", "--config", "calm.ini", "--", "sh", "game.sh")


def fail_once():
    """The next run of that game, and only that, lacks its texture."""
    shutil.copytree("data", "broken/data", ignore=shutil.ignore_patterns("wall.png"))
    Path("game.sh").write_text(
        "mkdir once 2>/dev/null && cd broken && exec ../loads\nexec ./loads\n"
    )


@contextmanager
def review(*arguments):
    """Yields the link of a real server."""
    command = [PROGRAM, "review", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
    assert process.returncode == 0
