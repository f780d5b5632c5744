"""What the table says of one game: each row's title, and its figure."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from benchmark.figures import Count, Figure, Hourly, Share, total
from benchmark.game import LASTING, RATE, Family, Game
from benchmark.scans import CLEAN, Findings, Json, Trial

Rows = Iterator[tuple[str, Figure]]
MODEL_FIT = "model_fit"


def tally(figures: Json) -> Share:
    return Share(figures["bugs_caught"], figures["bugs"])


def caught(game: Game, found: Findings, every_kind: bool) -> Rows:
    kinds = {
        name: Share(round((one["caught"] or 0) * one["stretches"]), one["stretches"])
        for name, one in found.figures["kinds"].items()
    }
    yield "**broken builds caught**", tally(found.figures["lasting"])
    for family in Family:
        names = [LASTING + name for name, one in game.lasting.items() if one.family == family]
        yield f"builds: {family.value}", total([kinds.get(n, Share(0, 0)) for n in ("", *names)])
    for size, one in found.figures["lasting"]["sizes"].items():
        yield f"builds: {size} of the screen", tally(one)
    yield "**passing bugs caught**", tally(found.figures["passing"])
    for size, one in found.figures["passing"]["sizes"].items():
        yield f"passing: {size} of the screen", tally(one)
    if every_kind:
        yield from ((f"kind `{name}`", one) for name, one in kinds.items())


def with_events(found: Findings, of: Collection[str] = (), but: Collection[str] = ()) -> Share:
    """The recordings that have an event of some inspectors, or of any but some."""
    events = (one for one in found.scan["events"] if one["inspector"] not in but)
    inputs = {one["input"] for one in events if not of or one["inspector"] in of}
    return Share(len(inputs), len(found.scan["inputs"]))


def false_alarms(found: Findings) -> Rows:
    hours = sum(one["frames"] for one in found.scan["inputs"]) / RATE / 3600
    yield "**false alarms an hour**", Hourly(len(found.scan["events"]), hours)
    yield "minutes of clean play", Count(round(hours * 60))
    for name, count in sorted(Counter(one["inspector"] for one in found.scan["events"]).items()):
        yield f"false alarms from `{name}`", Count(count)


def by_model(
    game: Game, trial: Trial, model: Path, sets: Collection[str], every_kind: bool
) -> Rows:
    def scan(name: str) -> Findings | None:
        return trial.by_model(trial.data / name, model) if name in sets else None

    if found := scan("test"):
        yield from caught(game, found, every_kind)
    if found := scan("long"):
        yield "broken builds caught in a minute", tally(found.figures["lasting"])
    if found := scan("one_frame"):
        yield "bugs of one frame caught", tally(found.figures["passing"])
    if found := scan("hour"):
        yield from false_alarms(found)
    if found := scan("new_level"):
        yield "**clean new levels called a bug**", with_events(found, but=[MODEL_FIT])
        yield f"clean new levels with `{MODEL_FIT}`", with_events(found, of=[MODEL_FIT])
    if found := scan("intended"):
        yield "intended changes called a bug", with_events(found, but=[MODEL_FIT])
    for folder in sorted(trial.data.glob("nuisances/*/")) if "nuisances" in sets else ():
        if found := trial.by_model(folder, model):
            name, figures = f"with the nuisance `{folder.name}`", found.figures
            yield (
                f"{name}, bugs caught",
                total([tally(figures["lasting"]), tally(figures["passing"])]),
            )
            events = [
                one for one in found.scan["events"] if Path(one["input"]).parent.name == CLEAN
            ]
            yield (
                f"{name}, false alarms an hour",
                Hourly(len(events), figures["clean_minutes"] / 60),
            )


def by_loose_run(game: Game, trial: Trial, sets: Collection[str], every_kind: bool) -> Rows:
    def scan(name: str) -> Findings | None:
        return trial.by_loose_run(trial.data / name) if name in sets else None

    if found := scan("test"):
        yield from caught(game, found, every_kind)
    if found := scan("long"):
        yield "broken builds caught in a minute", tally(found.figures["lasting"])
    if "test" in sets and (found := trial.clean_by_loose_run()):
        yield "**clean tests that fail**", with_events(found)
    if found := scan("intended"):
        yield "intended changes shown for approval", with_events(found, of=["baseline"])
