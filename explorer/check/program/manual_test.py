"""The manual test: the student runs the program and pastes its output."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from explorer.check.parse.assumptions import Assumption
from explorer.check.program.assumption_checks import exclude_ambiguous, find_unconfirmed, is_parse_confirmed
from explorer.check.program.diagnosis import Diagnosis, diagnose_program
from explorer.check.program.generation import add_conflict, draw_table
from explorer.check.program.output import ProgramOutput, parse_output
from explorer.check.program.runs import RunFailure
from explorer.check.program.small_table import SmallTable
from explorer.check.program.suite import LEVELS, list_tables
from explorer.check.program.tester import reject_untestable_settings
from explorer.engine.settings import Settings

CURRENT_VERSION = 2  # of the tables. A draft names the version that its trees were printed for
# Indices into each level's tables. These distinguish the known mistakes; the other tables are for unknown ones.
_TABLE_INDICES = {"nominal": (4, 5, 9, 10), "numeric": (0, 1, 2, 5), "gaps": (0, 1, 2, 3)}


class ManualStep(NamedTuple):
    level: str
    table: SmallTable


@cache
def list_steps(version: int = CURRENT_VERSION) -> list[ManualStep]:
    if version == CURRENT_VERSION:
        return [ManualStep(level, list_tables(level)[index]) for level in LEVELS for index in _TABLE_INDICES[level]]
    steps = [ManualStep("nominal", add_conflict(draw_table("nominal", seed), seed)) for seed in range(4)]
    return steps + [ManualStep(level, draw_table(level, seed)) for level in ("numeric", "gaps") for seed in range(4)]


@dataclass(frozen=True)
class ManualSubmission:
    """The pasted trees, as a saved session's draft stores them."""

    trees: tuple[tuple[int, str], ...] = ()  # each with its step index
    renames: tuple[tuple[str, str], ...] = ()
    version: int = CURRENT_VERSION

    @classmethod
    def from_draft(cls, draft: str) -> ManualSubmission:
        """Version 1 is a JSON object of the texts by step. A damaged draft is empty."""
        with suppress(ValueError, AttributeError, LookupError, TypeError):
            record: dict[str, Any] = json.loads(draft)
            if "version" not in record:
                record = {"version": 1, "trees": record, "renames": []}
            if record["version"] in (1, CURRENT_VERSION):
                step_indices = range(len(list_steps(record["version"])))
                texts = {int(key): text for key, text in record["trees"].items() if isinstance(text, str)}
                trees = tuple(sorted((index, text) for index, text in texts.items() if index in step_indices))
                renames = tuple((str(submitted), str(reference)) for submitted, reference in record["renames"])
                return cls(trees, renames, record["version"] if trees else CURRENT_VERSION)
        return cls()

    def to_draft(self) -> str:
        return json.dumps({"version": self.version, "trees": dict(self.trees), "renames": self.renames})

    @property
    def steps(self) -> list[ManualStep]:
        return list_steps(self.version)

    def replace_tree(self, step_index: int, text: str) -> ManualSubmission:
        trees = dict(self.trees) | {step_index: text}
        return replace(self, trees=tuple(sorted((index, text) for index, text in trees.items() if text.strip())))

    def add_rename(self, submitted: str, reference: str) -> ManualSubmission:
        return replace(self, renames=tuple((dict(self.renames) | {submitted: reference}).items()))


class ManualTestResult(NamedTuple):
    results: dict[int, ProgramOutput | RunFailure]  # by step index
    outputs: Sequence[ProgramOutput]  # those that `diagnosis` is based on
    diagnosis: Diagnosis
    unconfirmed: Sequence[Assumption]  # the assumptions that prevent a verdict
    has_verdict: bool

    @property
    def wrong_outputs(self) -> list[ProgramOutput]:
        return [output for output in self.outputs if not output.matches_convention(self.diagnosis.convention)]

    def is_step_correct(self, step_index: int) -> bool | None:
        """Return None if the step has no tree, or no verdict."""
        output = self.results.get(step_index)
        if not isinstance(output, ProgramOutput) or output not in self.outputs:
            return None
        if self.unconfirmed and output.names.assumptions:
            return None
        if output.matches_convention(self.diagnosis.convention):
            return True
        return False if self.has_verdict else None


def evaluate_submission(submission: ManualSubmission, settings: Settings) -> ManualTestResult:
    reject_untestable_settings(settings)
    results = {
        step_index: parse_output(submission.steps[step_index].table, text, settings, submission.renames)
        for step_index, text in submission.trees
    }
    parsed_outputs = [result for result in results.values() if isinstance(result, ProgramOutput)]
    outputs = exclude_ambiguous(parsed_outputs)
    diagnosis = diagnose_program(outputs)
    unconfirmed = find_unconfirmed(outputs, diagnosis)
    # If some output cannot be read, the trees that seem wrong may have been misread.
    is_all_parsed = len(parsed_outputs) == len(results)
    has_verdict = not unconfirmed and (diagnosis.is_correct or is_all_parsed or is_parse_confirmed(diagnosis))
    return ManualTestResult(results, outputs, diagnosis, unconfirmed, has_verdict)
