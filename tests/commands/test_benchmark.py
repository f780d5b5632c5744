"""The benchmark's recorder and its table. Tests that play a game are skipped without it."""

import json
import os
import random
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import FFMPEG, MODEL, PROGRAM, ROOT, clip, run

np = pytest.importorskip("numpy")
pytest.importorskip("PIL")
pytest.importorskip("fontTools")
sys.path.insert(0, str(ROOT / "eval"))

from benchmark import cache, clips, figures, installed, labels, nuisances  # noqa: E402
from benchmark.data_set import DataSet, Sizes  # noqa: E402
from benchmark.game import (  # noqa: E402
    Change,
    Family,
    RecordingError,
    Scene,
    game_names,
    load_game,
)
from benchmark.stage import Stretch, open_stage  # noqa: E402


@pytest.fixture(autouse=True)
def with_these_tools(monkeypatch):
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setenv("PATH", str(Path(shutil.which(FFMPEG)).parent), prepend=os.pathsep)


def record(*arguments, **options):
    return run(
        ROOT / "eval/benchmark/record",
        *arguments,
        *["--program", PROGRAM] * bool(arguments),
        **options,
    )


def installed_game(name):
    game = load_game(name)
    try:
        installed.check_packages(game.packages)
    except RecordingError as error:
        pytest.skip(str(error))
    return game


def test_lists_the_games():
    assert record().stdout.split() == game_names() and len(game_names()) == 7


@pytest.mark.parametrize(
    "words", ["quake out", "supertux out --parts trian", "supertux out --clips 0", "supertux"]
)
def test_refuses_bad_arguments_and_writes_nothing(words):
    assert "usage:" in record(*words.split(), status=2).stderr
    assert not Path("out").exists()


def test_names_the_command_that_installs_a_game():
    with pytest.raises(RecordingError, match="apt-get install .*some-game") as error:
        installed.check_packages({"some-game": "absent", "there": "."})
    assert "there" not in str(error.value)


def test_never_mixes_two_data_sets():
    installed_game("freedoom")
    Path("out").mkdir()
    Path("out/recorded.json").write_text('{"game": "supertux"}')
    assert "another data set" in record("freedoom", "out", status=2).stderr


@pytest.mark.parametrize("width,height", [(320, 240), (480, 360), (1280, 720)])
def test_a_label_holds_what_changed(width, height):
    rng, step = random.Random(width), labels.spacing(width)
    clean = np.full((height, width, 3), 100, np.uint8)
    for _ in range(20):
        left, top = rng.randrange(width // 2), rng.randrange(height // 2)
        right, bottom = rng.randrange(left + 40, width), rng.randrange(top + 40, height)
        shown, change = clean.copy(), rng.choice([-90, -17, -16, 16, 17, 90])
        shown[top : bottom + 1, left : right + 1, rng.randrange(3)] = 100 + change
        found = labels.label(labels.difference(shown, clean), (width, height), 0.001)
        if abs(change) <= 16:
            assert found == labels.Label(0)
            continue
        assert np.abs(np.subtract(found.box, (left, top, right, bottom))).max() < step
        area = (right - left + 1) * (bottom - top + 1) / (width * height)
        assert found.share == pytest.approx(area, rel=0.2)
        assert found.plain == (abs(change) == 90)
        assert found.mask.mean() / 255 == pytest.approx(found.share, abs=0.01)


def test_a_play_that_slips_is_labelled_by_its_fault_alone():
    moments = np.random.default_rng(0).integers(0, 200, (40, 24, 32, 3), np.uint8)
    clean = moments[[*range(20), 19, *range(21, 40)]]  # It skips a moment.
    shown = moments[[*range(10), 9, *range(10, 30), 31, *range(32, 40)]]
    shown[:, 2:6, 3:9] = 255
    for slips in True, False:
        found = [labels.label(one, (32, 24), 0) for one in labels.differences(shown, clean, slips)]
        assert ({one.box for one in found} == {(3, 2, 8, 5)}) == slips


def test_stretches_are_never_joined_into_one():
    for seed in range(200):
        for lengths, period in ((1, 1), 45), ((10, 30), 90):
            plan = clips.pick_stretches("kind", random.Random(seed), 600, lengths, period)
            assert len(plan) == 600 // period and plan[-1].last < 600
            assert all(b.first - a.last > 36 for a, b in zip(plan, plan[1:], strict=False))


@pytest.mark.parametrize(
    "name,seed,lasting",
    [
        ("flare", 0, "hud_moved"),
        ("freedoom", 0, "font_missing"),
        ("godot3", 0, "raw_key"),
        ("minetest", 4, "hud_gone"),
        ("openarena", 0, "hud_gone"),
        ("openttd", 3, "placeholder_unfilled"),
        ("supertux", 0, "player_wrong"),
    ],
)
def test_a_game_plays_the_same_with_and_without_a_fault(name, seed, lasting):
    game = installed_game(name)
    with open_stage(game, PROGRAM) as stage:
        twin = clips.play(stage, Scene(game.levels[0], seed, 24))
        _, passing = clips.passing(stage, twin, [Stretch("texture_missing", 5, 9, 1)])
        _, broken = clips.lasting(stage, twin, game.lasting[lasting])
        if game.shims:
            other = twin._replace(scene=replace(twin.scene, seed=6))
            with pytest.raises(clips.UnlikePlaysError):
                clips.lasting(stage, other, game.lasting[lasting])
    assert {i for i, one in enumerate(passing) if one.box} == {5, 6, 7, 8, 9}
    assert 0 < max(one.share for one in broken) < 0.3


@pytest.mark.parametrize("name", game_names())
def test_every_level_can_be_launched(name, tmp_path_factory):
    game = installed_game(name)
    for level in *game.levels, *game.new_levels:
        assert game.launch(Scene(level, 5, 60), tmp_path_factory.mktemp(level)).command


def test_every_game_has_each_sort_of_change_and_two_are_kept_apart():
    games = {name: load_game(name) for name in game_names()}
    for game in games.values():
        assert len(game.lasting) >= 8 and "texture_missing" in game.passing and game.intended
        assert game.shims or set(game.passing) <= set(game.lasting)
        assert not set(game.levels) & set(game.new_levels)
    assert [name for name, game in games.items() if game.kept_apart] == ["freedoom", "godot3"]


def test_a_data_set_goes_on_where_it_stopped():
    game = installed_game("godot3")
    lasting = {"same": Change(Family.HUD, lambda *_: None), "hud_gone": game.lasting["hud_gone"]}
    sizes = Sizes(0.1, 0.1, 0.1, 0.1, clips=1, clip_seconds=1, twins=1, spare_twins=0)

    def go():
        with open_stage(replace(game, lasting=lasting), PROGRAM) as stage:
            data_set = DataSet(stage, Path("out").absolute(), 1, sizes)
            data_set.record("lasting")
            data_set.record("loose")
        assert data_set.short_kinds == ["test/lasting_same"]
        return len(data_set.twins), {one: one.stat().st_mtime_ns for one in Path().rglob("*.*")}

    played, files = go()
    assert played == 1 and go() == (0, files)
    assert {str(one.parent) for one in files if one.suffix == ".mp4"} == {
        "out/twins",
        "out/loose/1",
        "out/loose/2",
        "out/test/lasting_hud_gone",
        "out/baseline/test/lasting_hud_gone",
    }
    assert "plain to see in only 0" in next(Path("out/left_out").rglob("*.txt")).read_text()
    assert "Godot Engine" in next(Path("out/twins").glob("*.log")).read_text()
    assert np.load(next(Path("out/masks").rglob("*.npy"))).shape == (15, 24, 32)
    takes = [next(Path("out", one).glob("*.mp4")).read_bytes() for one in ("twins", "loose/1")]
    assert takes[0] != takes[1]


def test_intervals_are_those_of_the_textbooks():
    assert figures.Share(0, 10).interval() == pytest.approx((0, 0.2775), abs=1e-4)
    assert figures.Share(81, 263).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert figures.Hourly(0, 0.5).interval() == pytest.approx((0, 7.38), rel=0.01)
    assert figures.Hourly(10, 1).interval() == pytest.approx((4.795, 18.39), rel=0.01)


def copy_clip(name, folder, as_name=None):
    folder.mkdir(parents=True, exist_ok=True)
    for file in clip(name).parent.glob(f"{name}.*"):
        shutil.copy(file, folder / f"{as_name or name}{file.suffix}")
    return folder / f"{as_name or name}.mp4"


def test_the_table_has_each_set_and_resumes():
    data = Path("data/openarena")
    copy_clip("black_frame", data / "test/black_screen")
    source = copy_clip("missing_texture", data / "test/lasting_texture_missing")
    for folder in "twins", "loose/1", "new_level/normal":
        copy_clip("clean", data / folder)
    copy_clip("black_frame", data / "hour/normal")
    game = replace(load_game("openarena"), encoding=["-preset", "ultrafast"])
    nuisances.add_nuisances(game, source, data / "nuisances")
    for name in "codec", "gamma", "overlay":
        shutil.rmtree(data / "nuisances" / name)
    before = labels.read_labels(source.with_suffix(".csv"))
    after = labels.read_labels(next(data.glob("nuisances/resolution/*/*.csv")))
    assert [max(one.box[2] for one in each if one.box) for each in (before, after)] == [319, 239]

    words = "--data data --work work --games openarena --no-record --every-kind".split()
    command = [ROOT / "eval/benchmark/table", *words, "--program", PROGRAM, "--model", MODEL]
    first = run(*command)
    rows = {row[0]: row[1:] for row in (one[2:-2].split(" | ") for one in first.stdout.split("\n"))}
    assert rows["Model, **passing bugs caught**"] == ["2/2 (34-100%)"] * 2
    assert rows["Model, builds: textures"][0] == "1/1 (21-100%)"
    assert rows["Model, kind `black_screen`"][0].startswith("2/2")
    assert rows["Model, **false alarms an hour**"][0].startswith("360.0 ")
    assert rows["Model, **clean new levels called a bug**"][0].startswith("0/1")
    assert rows["Loose run, **clean tests that fail**"][0].startswith("0/1")
    assert "Model, with the nuisance `resolution`, bugs caught" in rows
    assert "Model, builds: text" not in rows
    second = run(*command)
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert "not found: absent.gwm" in run(*command, "--model", "absent.gwm", status=2).stderr


def test_the_cache_learns_nothing_from_a_game_that_is_kept_apart():
    for name, kept_apart, source in ("a", False, "clean"), ("b", True, "hole_in_the_world"):
        copy_clip(source, Path("data", name, "train")).with_suffix(".csv").unlink(missing_ok=True)
        Path("data", name, "recorded.json").write_text(json.dumps({"kept_apart": kept_apart}))
    broken = copy_clip("missing_texture", Path("data/b/test/kind"))
    bugs = [one.box is not None for one in labels.read_labels(broken.with_suffix(".csv"))]
    masks = np.multiply.outer(bugs, np.full((24, 32), 255, np.uint8))
    labels.write_array(Path("data/b/masks/test/kind/missing_texture.npy"), masks)

    def pixels(frames):
        patches = frames.reshape(-1, 12, 14, 16, 14, 3)[:, :, ::2, :, ::2].swapaxes(2, 3)
        return patches.reshape(len(frames), 1, 192, -1).astype(np.float32)

    cache.fill(Path("data"), Path("both"), cache.SETS, pixels)
    index = json.loads(Path("both/index.json").read_text())["recordings"]
    assert [(one["set"], one["kept_apart"]) for one in index] == [
        ("train", False),
        ("train", True),
        ("test", True),
    ]
    folder = Path("both", index[2]["folder"])
    assert np.load(folder / "features.npy").shape == (100, 1, 192, cache.AXES)
    assert list(np.load(folder / "masks.npy").any((1, 2))) == index[2]["bug"] == bugs[::3]
    shutil.rmtree("data/b")
    cache.fill(Path("data"), Path("one"), ["train"], pixels)
    assert Path("one/axes.npy").read_bytes() == Path("both/axes.npy").read_bytes()
