"""Each client, built and installed as its users would, against a real server."""

import shutil
import sys
from pathlib import Path

import pytest
from conftest import DEMO_MODEL, LIBRARIES, MODEL, ROOT, clip, need, run, server
from sending import CALM, CMAKE, CONSUMER, SYSTEM, build, check, write_play


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    calm = tmp_path_factory.mktemp("server") / "calm.ini"
    calm.write_text(CALM)
    with server("--precision", "fp32", "--config", calm) as (address, _):
        yield address


@pytest.fixture
def wanted():
    return write_play()


def test_the_c_library_brings_nothing_into_a_game():
    need("nm")
    library = LIBRARIES / "libglitchwatch.so"
    names = [
        line.split()[-1] for line in run("nm", "-D", "--defined-only", library).stdout.splitlines()
    ]
    assert "glitchwatch_open" in names and all(name.startswith("glitchwatch_") for name in names)
    for file in library, LIBRARIES / "libglitchwatch_preload.so":
        needed = {
            Path(line.split()[0]).name.split(".")[0]
            for line in run("ldd", file).stdout.splitlines()
        }
        assert needed <= {
            "linux-vdso",
            "libc",
            "libm",
            "libdl",
            "libpthread",
            "librt",
            "ld-linux-x86-64",
        }


def test_an_installed_copy_is_found_by_cmake_and_pkg_config(address, wanted):
    need("make", "cc", "pkg-config")
    prefix = Path("prefix").resolve()
    run(CMAKE, "--install", LIBRARIES.parent, "--prefix", prefix)
    build(CONSUMER, "consumer", f"-DCMAKE_PREFIX_PATH={prefix}")
    check(run("consumer/send_frames", address, "play.rgb"), wanted)
    flags = run(
        "pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/glitchwatch.pc"
    ).stdout.split()
    run("cc", "-std=c99", "-pedantic-errors", CONSUMER / "send_frames.c", *flags, env=SYSTEM)

    program = prefix / "bin/glitchwatch"
    run(
        program, "train", clip("clean"), "-o", "a.gwm", "--steps", 1, "--preset", "fast", env=SYSTEM
    )
    run(program, "scan", "play.mkv", "-m", MODEL, "-o", "again", status=1, env=SYSTEM)
    assert (
        "drew no frame"
        in run(program, "watch", "-o", "again", "--", "true", status=2, env=SYSTEM).stderr
    )


def test_the_csharp_binding(address, wanted):
    need("mcs", "mono")
    run(
        "mcs",
        "-warnaserror",
        "-nowarn:649",
        "-out:send.exe",
        ROOT / "client/csharp/Glitchwatch.cs",
        ROOT / "tests/programs/SendFrames.cs",
    )
    check(
        run(
            "mono",
            "send.exe",
            address,
            "play.rgb",
            env=SYSTEM | {"LD_LIBRARY_PATH": str(LIBRARIES)},
        ),
        wanted,
    )


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """From a wheel of a clone, as `pip install git+URL#subdirectory=client/python` makes it."""
    for name in "grpc", "numpy", "hatchling":
        pytest.importorskip(name)
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(ROOT / "client/python", folder / "repository/client/python")
    git = (
        "git",
        "-C",
        folder / "repository",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
    )
    for command in ["init"], ["add", "."], ["commit", "-m", "A copy"]:
        run(*git, *command)
    pip, offline = (
        (sys.executable, "-m", "pip"),
        ("--no-deps", "--no-index", "--no-build-isolation"),
    )
    run(
        *pip,
        "wheel",
        *offline,
        "-w",
        folder,
        f"git+file://{folder}/repository#subdirectory=client/python",
    )
    (wheel,) = folder.glob("*-py3-none-any.whl")
    run(*pip, "install", *offline, "--target", folder / "site", wheel)
    sys.path.insert(0, str(folder / "site"))
    return __import__("glitchwatch")


def test_python_takes_numpy_frames_and_recordings(package, address, wanted):
    import numpy as np

    found = []
    with package.Stream(address, tags={"build": 7}, on_score=found.append) as stream:
        for index, frame in enumerate(np.fromfile("play.rgb", np.uint8).reshape(-1, 240, 320, 3)):
            stream.submit(frame, context={"step": index})
        with pytest.raises(ValueError, match="not float64 of"):
            stream.submit(np.zeros((8, 8)))
    assert [score.regularity for score in found] == wanted
    assert [(event.first_frame, event.context) for event in stream.events] == [
        (40, {"build": "7", "step": "40"})
    ]
    with pytest.raises(package.ServerError, match="no model is named 'other'"):
        package.Stream(address, model="other")

    pytest.importorskip("av")
    assert [event.first_frame for event in package.scan_recording("play.mkv", address)] == [40]


def test_python_gets_the_same_scores_from_coarse_colour(package, wanted):
    import numpy as np

    frames = np.fromfile("play.rgb", np.uint8).reshape(-1, 240, 320, 3)[:20]
    found = {False: [], True: []}
    with server(model=DEMO_MODEL) as (address, _):
        for coarse, scores in found.items():
            with package.Stream(address, coarse_colour=coarse, on_score=scores.append) as stream:
                for frame in frames:
                    stream.submit(frame)
    assert len(found[True]) == 20
    assert [s.regularity for s in found[True]] == [s.regularity for s in found[False]]


def test_python_raises_when_its_server_dies(package):
    import numpy as np

    with server() as (address, process), pytest.raises(package.ServerError, match=address):
        stream = package.Stream(address)
        process.kill()
        for _ in range(1000):
            stream.submit(np.zeros((8, 8), np.uint8))


def test_a_gymnasium_agent_tests_as_it_plays(package, address, wanted):
    gymnasium = pytest.importorskip("gymnasium")
    import numpy as np
    from glitchwatch.gymnasium import Watched

    class Film(gymnasium.Env):
        render_mode = "rgb_array"
        frames = np.fromfile("play.rgb", np.uint8).reshape(-1, 240, 320, 3)

        def reset(self, **_):
            self.at = 0
            return 0, {}

        def step(self, _):
            self.at += 1
            return 0, 0, self.at == len(self.frames), False, {}

        def render(self):
            return self.frames[self.at]

    game = Watched(Film(), address)
    for _ in range(2):
        game.reset()
        while not game.step(0)[2]:
            pass
    game.close()
    assert [event.context for event in game.stream.events] == [
        {"episode": episode, "step": "40"} for episode in "01"
    ]
