"""Run jobs such as folds in parallel, with progress reports and cancellation."""

import threading
from collections.abc import Callable, Sequence

from explorer.engine.progress import CancelledError, Progress
from explorer.language import Text
from explorer.threads import map_in_parallel

_MAX_CONCURRENT_CELLS = 100_000_000  # each running job holds its own copy of the table


def run_jobs[Job, Result](
    function: Callable[[Job, Progress], Result],
    jobs: Sequence[Job],
    cells_per_job: int,
    stage: Text,
    progress: Progress | None,
) -> list[Result]:
    """Return `function`'s result for each of `jobs`, in order. `cells_per_job` limits how many run at once."""
    overall_progress = progress or Progress()
    job_progress = Progress(parent=overall_progress)  # a child, so that jobs do not overwrite the overall fraction
    overall_progress.report(stage)
    finished_count, lock, failures = 0, threading.Lock(), list[Exception]()

    def run_job(job: Job) -> Result:
        nonlocal finished_count
        try:
            job_progress.raise_if_cancelled()
            result = function(job, job_progress)
        except CancelledError:
            raise failures[0] if failures else CancelledError from None
        except Exception as error:
            failures.append(error)
            job_progress.cancel()  # stops the other jobs
            raise
        with lock:
            finished_count += 1
            overall_progress.report(stage, finished_count / len(jobs))
        return result

    return map_in_parallel(run_job, jobs, max_workers=max(1, _MAX_CONCURRENT_CELLS // max(cells_per_job, 1)))
