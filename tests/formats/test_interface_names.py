"""Names that users type or index by: DataFrame columns, lesson facts and command-line flags."""

import argparse
from pathlib import Path

import pandas as pd

from explorer import C45Classifier
from explorer.cli import arguments
from explorer.language import lazy
from explorer.lessons.catalogue import LessonStep

ATTRIBUTE_FACTS = "gain split_info ratio remaining penalty cuts minimum test known verdict shares"
TREE_FACTS = "leaves depth training_errors estimated_errors validation_errors"
FACTS_BY_LINK = {
    "table=weather&preset=c45": [f"{fact}[humidity]" for fact in ATTRIBUTE_FACTS.split()],
    "table=weather": ["entropy", "impurity", "weight", "count[yes]", "average", "chosen", "chance[yes]"],
    "table=iris&folds=2&preset=c45&versus=id3": ["own[leaves]", "own[accuracy]", "versus[leaves]", "versus[accuracy]"],
    "table=contact-lenses&preset=id3&prune=ebp&step=2": ["action", "side[leaf]", "side[subtree]", "side[branch]"],
    "table=watermelon-2.0-train-en&prune=rep": [
        f"{stage}[{fact}]" for stage in ("before", "after") for fact in (*TREE_FACTS.split(), "accuracy")
    ],
}


def test_estimator_frames_match_sample(assert_matches_sample):
    table = pd.read_csv(Path(__file__).parents[2] / "datasets" / "weather-missing.csv", na_values="?")
    sections = []
    for preset in ("c45", "cart"):
        model = C45Classifier(preset).fit(table.drop(columns="play"), table["play"])
        frames = {
            "gain_table()": model.gain_table(),
            "gain_table(leaf)": model.gain_table(int(model.apply(table.drop(columns="play"))[0])),
            "cuts('humidity')": model.cuts("humidity").head(3),
            "weights()": model.weights().iloc[4:7],
            "explain().ends": model.explain({"humidity": 90}).ends,
        }
        if preset == "cart":
            frames["cuts('outlook')"] = model.cuts("outlook")
        for call, frame in frames.items():
            dtypes = ",".join(dtype.kind for dtype in frame.dtypes)
            sections.append(f"# {preset} {call} {dtypes}\n" + frame.to_csv(index=False, lineterminator="\n"))
    assert_matches_sample("estimator-frames.txt", "\n".join(sections).encode())


def test_lesson_facts_match_sample(assert_matches_sample):
    values = {}
    for link, facts in FACTS_BY_LINK.items():
        step = LessonStep("prune" if "prune" in link else "grow", link, lazy(""))
        values[link] = {fact: step.fill_facts(f"{{{fact}}}") for fact in facts}
    assert_matches_sample("lesson-facts.json", values)


def describe_argument(action):
    parts = [" ".join(action.option_strings) or action.metavar]
    if action.choices:
        parts.append("{" + " ".join(action.choices) + "}")
    if action.default not in (None, argparse.SUPPRESS):
        parts.append(f"default={action.default}")
    return " ".join(parts + ["required"] * action.required)


def test_flags_match_sample(assert_matches_sample):
    """Each line is an argument, its choices and default, and the commands that take it."""
    parser = arguments._build_parser()
    (subparsers,) = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    commands_by_argument = {}
    for command, command_parser in {"(top)": parser, **subparsers.choices}.items():
        for action in command_parser._actions:
            commands_by_argument.setdefault(describe_argument(action), []).append(command)
    lines = (f"{argument}: {' '.join(commands)}\n" for argument, commands in sorted(commands_by_argument.items()))
    assert_matches_sample("flags.txt", "".join(lines).encode())
