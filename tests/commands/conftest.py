"""What the tests of whole commands share. They run the real program on real files."""

import csv
import importlib
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GLITCHWATCH_PROGRAM", ROOT / "build/bin/glitchwatch"))
FFMPEG = os.environ.get("GLITCHWATCH_FFMPEG", "ffmpeg")
LIBRARIES = PROGRAM.resolve().parent.parent / "lib"
# Of format 1. It never changes, and scores soonest, so most tests use it.
MODEL = ROOT / "tests/data/formats_1/arena.gwm"
DEMO_MODEL = ROOT / "examples/demo/arena.gwm"
FAST = "--preset", "fast"


def clip(name):
    return ROOT / f"examples/demo/clips/{name}.mp4"


def run(*arguments, status=0, **options):
    done = subprocess.run(
        [*map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def glitchwatch(*arguments, **options):
    return run(PROGRAM, *arguments, **options)


def ffmpeg(*arguments):
    """The last argument is the file to write."""
    Path(arguments[-1]).parent.mkdir(parents=True, exist_ok=True)
    run(FFMPEG, "-v", "error", "-y", *arguments)
    return Path(arguments[-1])


def edit(source, filters, to, *options):
    return ffmpeg(
        "-i", source, "-filter_complex", filters, "-preset", "ultrafast", "-crf", 16, *options, to
    )


def results(folder="out"):
    return json.loads(Path(folder, "events.json").read_text())


def scan(*arguments, status, folder="out"):
    glitchwatch("scan", *arguments, "-o", folder, status=status)
    return results(folder)["events"]


def scores(folder="out"):
    with open(Path(folder, "scores.csv"), newline="") as file:
        return list(csv.DictReader(file))


def by_input(events, field="inspector"):
    found = {}
    for event in events:
        found.setdefault(Path(event["input"]).stem, []).append(event[field])
    return found


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed; .ci/run installs it")


@contextmanager
def server(*arguments, model=MODEL, listen="127.0.0.1:0"):
    """Yields a real server's address and process."""
    command = [
        PROGRAM,
        "serve",
        "-m",
        model,
        "--listen",
        listen,
        "--drain-seconds",
        "0",
        *arguments,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1], process
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))


@pytest.fixture
def python_client(monkeypatch):
    for name in "numpy", "grpc":
        pytest.importorskip(name)
    monkeypatch.syspath_prepend(ROOT / "client/python")
    return importlib.import_module("glitchwatch")


@pytest.fixture
def browser():
    need("chromium")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=shutil.which("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def open_report(browser):
    problems = []

    def open_page(**options):
        page = browser.new_context(offline=True, **options).new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on(
            "request",
            lambda request: request.url.startswith("http") and problems.append(request),
        )
        page.goto(Path("out/report.html").resolve().as_uri())
        return page

    yield open_page
    assert problems == []


def compile_c(source, to, *flags):
    """With the system's compiler and graphics libraries, as a game would be."""
    if not all(Path("/usr/include", name).exists() for name in ("EGL/egl.h", "SDL2/SDL.h")):
        pytest.skip("libegl-dev or libsdl2-dev is not installed; .ci/run installs them")
    run(
        "/usr/bin/cc",
        "-O1",
        ROOT / source,
        "-o",
        to,
        *flags,
        "-lEGL",
        "-lGL",
        "-lm",
        env={"PATH": "/usr/bin"},
    )
    return Path(to).resolve()
