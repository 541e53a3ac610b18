"""Runs long jobs in other processes, which share no interpreter lock with the window.

A job is a generator function that takes no arguments. It and all that it yields are pickled. A worker process is
started when none is idle, up to a few at once, and is kept for the next job. Workers end when the app's process does,
even if that is killed.
"""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from ctypes import c_bool
from typing import Any, TypeVar

from msgspec import Struct

from companion.dice.work_budget import Allowance, StoppedError, stop_if_abandoned
from companion.errors import InputError, StorageError

T = TypeVar("T")
Job = Callable[[], Generator[T, None, None]]
_POLL_SECONDS = 0.02
_MOST_BUSY = 6
_MOST_IDLE = 3


class _Ended(Struct, frozen=True):
    """A worker's last message about a job: the processor time that it took, and any error that ended it."""

    seconds: float
    error: Exception | None


class _Worker:
    """A worker process, the pipe to it, and a shared flag that tells it to give up its job."""

    def __init__(self) -> None:
        # A fork would copy Qt's threads in mid-step.
        context = multiprocessing.get_context("spawn")
        self.connection, workers_end = context.Pipe()
        self.abandoned = context.RawValue(c_bool)
        self.process = context.Process(target=_serve, args=(workers_end, self.abandoned), daemon=True)
        self.process.start()
        workers_end.close()  # The worker has its own copy. If ours stayed open, its death would go unnoticed.


class _Usage(threading.local):
    """The processor time that workers have spent on one thread's jobs."""

    seconds = 0.0


# A worker that drops off this queue is garbage collected. That closes its connection, which ends its process.
_idle: deque[_Worker] = deque(maxlen=_MOST_IDLE)
_job_slots = threading.Semaphore(_MOST_BUSY)
_usage = _Usage()


def run_in_worker(job: Job[T], abandoned: Callable[[], bool] = lambda: False) -> Iterator[T]:
    """Run a job in a worker process, and yield each thing that it yields, blocking while it works.

    The job's InputError or StorageError is raised here, and any other error as a RuntimeError. Once ``abandoned``
    returns True, the job is asked to stop, and this ends early with no error.
    """
    while not _job_slots.acquire(timeout=_POLL_SECONDS):  # As many workers as are allowed are busy.
        if abandoned():
            return
    try:
        yield from _run(job, _take_worker(), abandoned)
    finally:
        _job_slots.release()
        multiprocessing.active_children()  # Called for its side effect: it reaps processes that have ended.


def _run(job: Job[T], worker: _Worker, abandoned: Callable[[], bool]) -> Iterator[T]:
    """Send a job to a worker and yield what it reports. At its end, free the worker and raise any error it met."""
    worker.abandoned.value = False  # The flag is still set if this worker's last job was abandoned.
    try:
        worker.connection.send(job)
        while True:
            worker.abandoned.value = abandoned()
            if worker.connection.poll(_POLL_SECONDS):
                message = worker.connection.recv()
                if isinstance(message, _Ended):
                    break
                yield message
    except (EOFError, OSError) as error:
        raise InputError("The system stopped that work before it was done, perhaps for lack of memory.") from error
    _idle.append(worker)
    _usage.seconds += message.seconds
    if message.error:
        raise message.error


def seconds_worked() -> float:
    """Return the processor time of this thread, and of the jobs that it has waited for."""
    return time.thread_time() + _usage.seconds


def _take_worker() -> _Worker:
    """Return an idle worker that is still alive, or else a new one."""
    # IndexError means that no worker is idle. Checking first would not do, as another thread could take the last one.
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            if worker.process.is_alive():
                return worker
    return _Worker()


def _serve(connection: Any, abandoned: c_bool) -> None:
    """Do jobs until the connection closes. This is all that a worker process runs."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The app handles Ctrl+C. This process ends when the app does.
    if hasattr(os, "nice"):
        os.nice(5)  # A lower priority keeps the window quick.
    threading.Thread(target=_abandon_when_the_app_ends, args=(abandoned,), daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            job = connection.recv()
            began = time.process_time()
            # Long calculations check the allowance as they go, and so stop soon after the flag is set.
            with Allowance(abandoned=lambda: abandoned.value).in_force():
                error = _work(job, connection.send)
            connection.send(_Ended(time.process_time() - began, error))


def _abandon_when_the_app_ends(abandoned: c_bool) -> None:
    """Wait for the app's process to end, and then tell this worker to give up its job.

    A busy worker does not read its connection, so it would not notice that the app had been killed. Giving up, unlike
    exiting at once, lets the job delete a file that it has half written.
    """
    app = multiprocessing.parent_process()
    assert app is not None
    app.join()
    abandoned.value = True


def _work(job: Job[T], send: Callable[[T], None]) -> Exception | None:
    """Do a job, sending each thing that it yields.

    Returns None if it finished or was abandoned. Otherwise returns its error, rebuilt as a plain InputError,
    StorageError or RuntimeError, because other exceptions may not survive pickling.
    """
    try:
        with closing(job()) as steps:
            for step in steps:
                send(step)
                stop_if_abandoned()
    except StoppedError:
        return None
    except InputError as error:
        return InputError(str(error))
    except StorageError as error:
        return StorageError(str(error))
    except Exception:
        return RuntimeError(traceback.format_exc())
    return None
