import re

from conftest import ROOT, glitchwatch, run


def test_each_command_has_an_example_and_completes():
    assert glitchwatch("--version").stdout.split() == [
        "glitchwatch",
        (ROOT / "VERSION").read_text().strip(),
    ]
    script = glitchwatch("completion", "bash").stdout

    def complete(*words):
        ask = 'COMP_WORDS=(glitchwatch "$@"); COMP_CWORD=$#; _glitchwatch; echo "${COMPREPLY[@]}"'
        return run("bash", "-c", script + ask, "-", *words).stdout.split()

    assert complete("scan", "a.mp4", "--fai") == ["--fail-on"]
    assert complete("catalog", "re") == ["rename", "remove"]
    assert complete("scan", "") == []
    assert {"train", "scan", "serve", "eval", "cluster", "watch", "bench"} <= set(complete(""))
    for command in complete(""):
        assert re.search(
            rf"Example: .*glitchwatch {command} ", glitchwatch(command, "--help").stdout
        )


def test_bench_measures_each_stage_with_no_model():
    told = glitchwatch(
        "bench",
        "--seconds",
        0.01,
        "--input",
        ROOT / "examples/demo/clips/clean.mp4",
        "--json",
        "bench.json",
    )
    figures = dict(line.split()[:2] for line in told.stdout.splitlines()[1:])
    assert all(
        float(figures[name]) > 0
        for name in ("decode", "score_batch_8", "train_step", "make_faults")
    )
