"""Deciding whether the assumptions made in parsing a program's trees allow a verdict.

Assumptions are compared by `assumption[:2]`, which is the pair (submitted, reference).
"""

from collections.abc import Sequence

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.parse.assumptions import Assumption
from explorer.check.program.diagnosis import Diagnosis
from explorer.check.program.output import ProgramOutput

# A wrong assumption gives the same trees as these mistakes do.
_LABEL_MISTAKES = {Mistake.NAMES_SHIFTED, Mistake.LEAVES_SWAPPED, Mistake.CLASSES_SWAPPED, Mistake.BRANCHES_SWAPPED}


def list_assumptions(outputs: Sequence[ProgramOutput]) -> list[Assumption]:
    """Return each pair of a text and its assumed meaning once."""
    assumptions: dict[tuple[str, str], Assumption] = {}
    for output in outputs:
        for assumption in output.names.assumptions:
            if assumption[:2] not in assumptions or assumption.is_reversal:
                assumptions[assumption[:2]] = assumption
    return list(assumptions.values())


def has_only_assumptions(output: ProgramOutput, accepted: Sequence[Assumption]) -> bool:
    return {assumption[:2] for assumption in output.names.assumptions} <= {assumption[:2] for assumption in accepted}


def _is_contradiction(first: Assumption, second: Assumption) -> bool:
    """Whether they give one text two meanings. A text may have a column prefix, as in `grade:gut`, or none."""
    shorter, longer = sorted((first.submitted, second.submitted), key=len)
    return first.reference != second.reference and (shorter == longer or longer.endswith(f":{shorter}"))


def _list_inconsistent(outputs: Sequence[ProgramOutput]) -> list[Assumption]:
    """Return the reversals, and the assumptions about a text that the tables give different meanings."""
    assumptions = list_assumptions(outputs)
    return [
        assumption
        for assumption in assumptions
        if assumption.is_reversal or any(_is_contradiction(assumption, other) for other in assumptions)
    ]


def is_parse_confirmed(diagnosis: Diagnosis) -> bool:
    """Whether a mistake reproduces every parsed tree, which rules out a parsing error."""
    return bool(diagnosis.mistakes) and _LABEL_MISTAKES.isdisjoint(diagnosis.mistakes)


def list_supported_assumptions(outputs: Sequence[ProgramOutput], diagnosis: Diagnosis) -> list[Assumption]:
    """Return the assumptions under which some tree is correct, or matches a known mistake."""
    if is_parse_confirmed(diagnosis):
        return list_assumptions(outputs)
    return list_assumptions([output for output in outputs if output.matches_convention(diagnosis.convention)])


def find_unconfirmed(outputs: Sequence[ProgramOutput], diagnosis: Diagnosis) -> list[Assumption]:
    """Return the assumptions that the user must confirm before `diagnosis` is a verdict."""
    if inconsistent := _list_inconsistent(outputs):
        return inconsistent
    supported = list_supported_assumptions(outputs, diagnosis)
    wrong_outputs = [output for output in outputs if not output.matches_convention(diagnosis.convention)]
    if any(has_only_assumptions(output, supported) for output in wrong_outputs):
        return []
    return list_assumptions(wrong_outputs)


def has_misnamed_tests(outputs: Sequence[ProgramOutput]) -> bool:
    return any(output.has_misnamed_test and not output.table.has_shared_values for output in outputs)


def exclude_ambiguous(outputs: Sequence[ProgramOutput]) -> list[ProgramOutput]:
    """Where values are shared, a test under another attribute's name cannot be told from a test of that attribute."""
    if has_misnamed_tests(outputs):
        return [output for output in outputs if not output.table.has_shared_values]
    return list(outputs)
