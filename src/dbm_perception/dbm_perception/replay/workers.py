"""Many jobs at once, on this computer or on a Dask cluster. A job that fails takes no other with it."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, NamedTuple

from dbm_perception.errors import DbmError, one_line
from dbm_perception.progress import progress
from dbm_perception.replay.job import Job, Result, evaluate_bag


class Failure(NamedTuple):
    name: str
    error: str


def _failure(job: Job, error: Exception) -> Failure:
    if isinstance(error, DbmError):
        return Failure(job.name, one_line(error))
    return Failure(job.name, f"bag {job.bag}: {type(error).__name__}: {one_line(error)}")


def _attempt(job: Job) -> Result | Failure:
    try:
        return evaluate_bag(job)
    except Exception as error:
        return _failure(job, error)


def _in_own_process(job: Job) -> Result | Failure:
    """In a shared pool, one crash in a decoder would end every job."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        try:
            return process.submit(_attempt, job).result()
        except BrokenProcessPool:
            return Failure(job.name, f"bag {job.bag}: its process was killed, or ran out of memory")


@contextmanager
def _local_futures(jobs: Sequence[Job], processes: int) -> Iterator[list[Future[Result | Failure]]]:
    multiprocessing.set_forkserver_preload([__name__])
    threads = ThreadPoolExecutor(processes)
    try:
        yield [threads.submit(_in_own_process, job) for job in jobs]
    finally:
        threads.shutdown(cancel_futures=True)


@contextmanager
def _dask_futures(jobs: Sequence[Job], address: str) -> Iterator[list[Any]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise DbmError("--dask needs the dask extra: pip install distributed") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DbmError(f"cannot reach the Dask scheduler {address}: {one_line(error)}") from error
    with client:
        yield [client.submit(_attempt, job, pure=False) for job in jobs]


def run_jobs(jobs: Sequence[Job], processes: int, dask_address: str | None) -> list[Result | Failure]:
    """The outcomes, in the order of the jobs."""
    if not dask_address and min(len(jobs), processes) == 1:
        return [_attempt(job) for job in progress(jobs, "bags")]
    outcomes = []
    with _dask_futures(jobs, dask_address) if dask_address else _local_futures(jobs, processes) as futures:
        for job, future in progress(zip(jobs, futures, strict=True), "bags", len(jobs)):
            try:
                outcomes.append(future.result())
            except Exception as error:  # a worker that died, or that lacks this package
                outcomes.append(_failure(job, error))
    return outcomes
