"""Evaluations as background jobs. A slow one waits for a click, so that a link cannot start it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from explorer.data.dataset import Dataset
from explorer.engine.settings import Settings
from explorer.evaluate.experiments.limits import count_fold_fits, estimate_fit_cells
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.run import Trial
from explorer.language import Message, tr
from explorer.ui.common.components import render_caption
from explorer.ui.session import results
from explorer.ui.session.session import Session

# A job at either limit takes about 4 seconds of one core.
_MAX_UNCONFIRMED_FITS = 1_000
_MAX_UNCONFIRMED_CELLS = 5_000_000  # summed over all fits


@dataclass(frozen=True)
class EvaluationJob[Result]:
    """A call of `compute(data, settings, *arguments, validation_data, forced, progress, model_kind=model_kind)`."""

    kind: str
    label: Message
    plan: EvaluationPlan
    compute: Callable[..., Result]
    settings: Settings
    arguments: tuple[Hashable, ...]
    run_count: int = 1  # values × repeats, for an experiment
    model_kind: str = "tree"

    @property
    def trial(self) -> Trial:
        return Trial(self.settings, self.plan, model_kind=self.model_kind)


def _build_key(session: Session, job: EvaluationJob[object]) -> Hashable:
    data, validation_data = results.get_dataset(session), results.get_validation_data(session)
    return job.compute, job.trial, job.arguments, data, validation_data, results.get_grow_result(session).forced


def _is_quick(data: Dataset, job: EvaluationJob[object]) -> bool:
    fold_count = job.plan.fold_count if job.plan.method == "folds" else 1
    fit_count = job.run_count * fold_count * count_fold_fits(job.trial)
    cell_count = fit_count * estimate_fit_cells(job.trial, data)
    is_within_limits = fit_count <= _MAX_UNCONFIRMED_FITS and cell_count <= _MAX_UNCONFIRMED_CELLS
    return is_within_limits and results.is_small_dataset(data)


def get_job_result[Result](session: Session, job: EvaluationJob[Result]) -> Result | None:
    """Return None if `job` is slow and the user has not started it."""
    data, key = results.get_dataset(session), _build_key(session, job)
    if not _is_quick(data, job) and hash(key) not in session.inputs.confirmed_job_hashes:
        return None
    validation_data, forced = results.get_validation_data(session), results.get_grow_result(session).forced
    arguments = data, job.settings, *job.arguments, validation_data, forced
    compute_result = partial(job.compute, *arguments, model_kind=job.model_kind)
    return session.jobs.get_result(job.kind, job.label, key, compute_result, cache_size=3)


def render_run_button(session: Session, job: EvaluationJob[object]) -> None:
    key = _build_key(session, job)
    st.button(tr("Run it"), type="primary", on_click=session.inputs.confirmed_job_hashes.add, args=[hash(key)])
    render_caption(tr("This takes a while, so it does not start by itself."))
