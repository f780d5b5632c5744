#!/usr/bin/python3 -B
"""Learn how the parts of a description are weighed, and the built-in kinds, from the benchmark.

Writes detect/description/learned.inc from the games given, and prints how the built-in kinds do on
each game when they are learned from the others. Needs the games' files.
"""

import argparse
import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from benchmark_scans import MODES, ROOT, Floats, TrueEvents, scan_test_set, true_events

# As in detect/description/description.h.
TIME_MEASURES, MEASURES, BLOCKS = 5, 56, (64, 64, 64, 48)
SAME_KIND_DISTANCE = 0.42
STARTS = np.cumsum([0, *[1] * MEASURES, *BLOCKS[:-1]])

UNNAMED_SHARE = 0.8  # Of events whose kind has no example.
FALSE_JOIN_COST = 3
FAULT_MARGIN = 0.72  # One wrong pair is enough to join two bugs.
LEAST_SURENESS = 0.7
BUILT_IN = {
    "missing texture": "texture_missing tiles_missing wall_missing font_missing face_missing "
    "player_wrong weapon_wrong",
    "corrupted texture": "texture_corruption",
    "blurred texture": "textures_blurred tiles_blurred wall_blurred",
    "wrong colours": "colours_swapped palette_wrong",
    "blank picture": "black_screen",
}
NAMES = ["", *BUILT_IN]


def descend(slope: Callable[[Floats], Floats], start: Floats, steps: int = 150) -> Floats:
    """By Adam."""
    values, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(1, steps + 1):
        gradient = slope(values)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        values -= 0.05 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return values


def squares(events: TrueEvents) -> Floats:
    """[events, events, weights]: the squared distance in each measure and each block."""
    return np.array(
        [np.add.reduceat((events.values - one) ** 2, STARTS, 1) for one in events.values]
    )


def first_guess(sets: Sequence[TrueEvents]) -> Floats:
    """Squared weights under which the measures count alike, and each block as much as six."""
    spread = np.vstack([one.values[:, :MEASURES] for one in sets]).std(0)
    measures = np.where(spread > 0, 1 / (spread + 0.02) ** 2 / MEASURES, 0)
    return np.concatenate([measures, [0.25] * len(BLOCKS)])


def kind_weights(sets: Sequence[TrueEvents]) -> Floats:
    """So that an event's neighbours in other clips are of its kind, and others out of reach."""
    sharpness, start = 8, first_guess(sets)
    start[0] *= 9  # Whether it lasts.
    pairs = [
        (squares(one), one.clips[:, None] != one.clips, one.kinds[:, None] == one.kinds)
        for one in sets
    ]

    def slope(logs: Floats) -> Floats:
        weights = start * np.exp(logs)
        total: Floats = (4 * (logs - logs.mean()) + 0.1 * logs.mean()) / len(logs)
        for square, apart, same in pairs:
            distance = np.sqrt(square @ weights) + 1e-6
            near = np.exp(-sharpness * (distance - 0.9)) * apart
            own = (near * same).sum(1, keepdims=True)
            other = (near * ~same).sum(1, keepdims=True) + 1
            pull = (own > 0) * (same / (own + 1e-30) - 1 / (own + other)) - 0.5 * ~same / other
            factor = sharpness * near * pull / (2 * distance * len(near) * len(pairs))
            total += weights * np.tensordot(factor, square)
        return total

    weights = start * np.exp(descend(slope, np.zeros_like(start)))
    strangers = [np.where(same, np.inf, square @ weights).min(1) for square, _, same in pairs]
    # The model's events alone set the reach: they are the first of each game's two sets.
    reach = np.sqrt(np.quantile(np.concatenate(strangers[::2]), 1 - UNNAMED_SHARE))
    return np.array(np.sqrt(weights) * SAME_KIND_DISTANCE / reach)


def fault_weights(sets: Sequence[TrueEvents]) -> Floats:
    """So that events of one cause lie within 1 of each other, and those of other kinds beyond."""
    sharpness, start = 6, first_guess(sets)
    start[:TIME_MEASURES] = 0  # How long a fault stays in view says nothing of its cause.
    start[MEASURES : MEASURES + 2] = 1
    alike, unlike = [], []
    for one in sets:
        square, lasting = squares(one), one.causes != ""
        others = ~np.eye(len(square), dtype=bool) & lasting[:, None] & lasting
        alike.append(square[others & (one.causes[:, None] == one.causes)])
        unlike.append(square[others & (one.kinds[:, None] != one.kinds)])

    def slope(logs: Floats) -> Floats:
        weights = start * np.exp(logs)
        total: Floats = 0.6 * (logs - logs.mean()) / len(logs)
        for group, sign, cost in (alike, 1, 1), (unlike, -1, FALSE_JOIN_COST):
            for square in group:
                distance = np.sqrt(square @ weights) + 1e-6
                wrong = 1 / (1 + np.exp(-sign * sharpness * (distance - 1)))
                factor = cost * sign * sharpness * wrong / (2 * distance * len(square) * len(group))
                total += weights * (factor @ square)
        return total

    return np.array(np.sqrt(start * np.exp(descend(slope, np.zeros_like(start)))) / FAULT_MARGIN)


def built_in_numbers(events: TrueEvents) -> list[int]:
    numbers = {kind: NAMES.index(name) for name in BUILT_IN for kind in BUILT_IN[name].split()}
    return [numbers.get(kind.removeprefix("lasting_"), 0) for kind in events.kinds]


def chances(rules: Floats, measures: Floats) -> Floats:
    odds = rules[:, 0] + measures @ rules[:, 1:].T
    odds = np.exp(odds - odds.max(1, keepdims=True))
    return np.array(odds / odds.sum(1, keepdims=True))


def kind_rules(sets: Sequence[TrueEvents]) -> Floats:
    """[kinds, a bias and the measures' weights], by logistic regression."""
    measures = np.vstack([one.values[:, :MEASURES] for one in sets])
    wanted = np.eye(len(NAMES))[np.concatenate([built_in_numbers(one) for one in sets])]
    mean, scale = measures.mean(0), np.sqrt(first_guess(sets)[:MEASURES] * MEASURES)
    scale[:TIME_MEASURES] = 0  # A kind is the same whether it lasts or passes.
    scaled = (measures - mean) * scale

    def slope(rules: Floats) -> Floats:
        error = (chances(rules, scaled) - wanted) / len(wanted)
        return np.column_stack([error.sum(0), error.T @ scaled + 0.02 * rules[:, 1:]])

    rules = descend(slope, np.zeros((len(NAMES), 1 + MEASURES)), 300)
    weights = rules[:, 1:] * scale
    return np.column_stack([rules[:, 0] - weights @ mean, weights])


def try_kinds(rules: Floats, events: TrueEvents) -> str:
    chance, wanted = chances(rules, events.values[:, :MEASURES]), np.array(built_in_numbers(events))
    given = np.where(chance.max(1) >= LEAST_SURENESS, chance.argmax(1), 0)
    return (
        f"{len(given)} events, {np.sum(wanted > 0)} of a built-in kind; "
        f"{np.sum(given > 0)} named, {np.sum((given > 0) & (given == wanted))} of them rightly"
    )


def listed(values: Iterable[float]) -> str:
    text = ", ".join(f"{value:.4f}F" for value in values)
    return "{\n" + textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="    ") + "}"


def source(games: dict[str, list[TrueEvents]]) -> str:
    lines = [f"// Written by tools/measure/categories.py, from {' and '.join(games)}."]
    everything = [one for sets in games.values() for one in sets]
    lines.append(f"constexpr Weights kKindWeights = {listed(kind_weights(everything))};")
    lines.append(f"constexpr float kLeastSureness = {LEAST_SURENESS}F;")
    for number, mode in enumerate(map(str.title, MODES)):
        sets = [both[number] for both in games.values()]
        lines.append(f"constexpr Weights k{mode}FaultWeights = {listed(fault_weights(sets))};")
        lines.append(f"constexpr std::array<KindRule, {len(NAMES)}> k{mode}Kinds = {{{{")
        for name, rule in zip(NAMES, kind_rules(sets), strict=True):
            lines.append(f'  {{"{name}", {rule[0]:.4f}F, {listed(rule[1:])}}},')
        lines.append("}};")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="data sets, each named after its game")
    parser.add_argument("--model", required=True, help="such as models/{game}.gwm")
    parser.add_argument("--work", type=Path, required=True, help="where scans are kept")
    parser.add_argument("--without", default="freedoom", help="the game that is only reported on")
    given = parser.parse_args()
    games = {
        data.name: [
            true_events(scan_test_set(data, model, given.work), data, given.work)
            for model in (Path(given.model.format(game=data.name)), None)
        ]
        for data in given.data
    }
    for game, sets in games.items():
        for number, mode in enumerate(MODES):
            rules = kind_rules([games[other][number] for other in games if other != game])
            print(f"{game}, {mode}: {try_kinds(rules, sets[number])}")
    games.pop(given.without, None)
    (ROOT / "detect/description/learned.inc").write_text(source(games))


if __name__ == "__main__":
    main()
