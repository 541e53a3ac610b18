"""Runs long jobs in other processes, which share no interpreter lock with the window.

A job is a generator that has yet to be called. It and all that it yields are pickled. A process is started when no
other is idle, up to a few at once, and is kept for the next job. It ends with this one, even if this one is killed.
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
_LOOK_SECONDS = 0.02
_MOST_BUSY = 6
_MOST_IDLE = 3


class _Ended(Struct, frozen=True):
    seconds: float
    error: Exception | None


class _Worker:
    def __init__(self) -> None:
        # A fork would copy Qt's threads in mid-step.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.abandoned = context.RawValue(c_bool)
        self.process = context.Process(target=_serve, args=(theirs, self.abandoned), daemon=True)
        self.process.start()
        theirs.close()


class _Usage(threading.local):
    seconds = 0.0


_idle: deque[_Worker] = deque(maxlen=_MOST_IDLE)  # One that is let go ends, as its connection closes.
_places = threading.Semaphore(_MOST_BUSY)
_usage = _Usage()


def run_in_worker(job: Job[T], abandoned: Callable[[], bool] = lambda: False) -> Iterator[T]:
    """Wait for, and yield, each thing that the job yields. Raises what it raises. Once abandoned, it ends early."""
    while not _places.acquire(timeout=_LOOK_SECONDS):  # As many workers as are allowed are busy.
        if abandoned():
            return
    try:
        yield from _run(job, _take_worker(), abandoned)
    finally:
        _places.release()
        multiprocessing.active_children()  # This clears away those that have ended.


def _run(job: Job[T], worker: _Worker, abandoned: Callable[[], bool]) -> Iterator[T]:
    """Send a job to a worker and yield what it reports. At its end, free the worker and raise any error it met."""
    worker.abandoned.value = False
    try:
        worker.connection.send(job)
        while True:
            worker.abandoned.value = abandoned()
            if worker.connection.poll(_LOOK_SECONDS):
                if isinstance(message := worker.connection.recv(), _Ended):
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
    with suppress(IndexError):  # None is left. Another thread could take the last one, so this is not tested first.
        while True:
            worker = _idle.pop()
            if worker.process.is_alive():
                return worker
    return _Worker()


def _serve(connection: Any, abandoned: c_bool) -> None:
    """Do jobs until the connection closes. This is all that a worker process runs."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app, whose end then ends this.
    if hasattr(os, "nice"):
        os.nice(5)  # A lower priority keeps the window quick.
    with suppress(EOFError, OSError):
        while True:
            job = connection.recv()
            began = time.process_time()
            with Allowance(abandoned=lambda: abandoned.value).in_force():
                error = _work(job, connection.send)
            connection.send(_Ended(time.process_time() - began, error))


def _work(job: Job[T], send: Callable[[T], None]) -> Exception | None:
    """Do a job, sending each thing that it yields.

    Returns the error that ended it, as one of the few kinds that are sure to be unpickled.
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
