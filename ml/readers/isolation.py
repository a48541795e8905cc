"""Runs a parser in a child process, so that a crash, a hang or a bomb refuses only its own file.

The child stays for the next file, since starting one takes longer than reading an ECG.
"""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ml.refusal import Refusal
from ml.wording import Message

MAX_MEMORY_BYTES = 2 * 1024**3
MAX_SECONDS = 30
CHILD = [sys.executable, "-P", "-m", "ml.readers.isolation"]

Parsed = TypeVar("Parsed")

_one_at_a_time = threading.Lock()
_children: dict[
    int, "subprocess.Popen[bytes]"
] = {}  # by their parent's id: a fork must not share its parent's


def run_isolated(parse: Callable[..., Parsed], *arguments: object, too_hard: Message) -> Parsed:
    """`parse` is a module's function. Its refusals pass through, and `too_hard` is the one past a limit."""
    with _one_at_a_time:
        child = _running_child()
        assert child.stdin and child.stdout
        try:
            pickle.dump((parse, arguments), child.stdin)
            child.stdin.flush()
            outcome: Parsed | Exception = pickle.load(child.stdout)
        except BaseException as error:
            if not isinstance(error, EOFError | BrokenPipeError | pickle.UnpicklingError):
                _stop_child()  # or the next file would get this one's answer
                raise
            status = child.wait()
            _stop_child()
            if status < 0:  # killed by a signal
                raise Refusal(too_hard) from error
            raise RuntimeError(f"The parsers' process exited with {status}.") from error
        if isinstance(outcome, MemoryError):
            _stop_child()
            raise Refusal(too_hard)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _running_child() -> "subprocess.Popen[bytes]":
    child = _children.get(os.getpid())
    if child is None or child.poll() is not None:
        _stop_child()
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "OPENBLAS_NUM_THREADS": "1"}
        # A parser's complaints quote the file, which must not reach a log.
        child = _children[os.getpid()] = subprocess.Popen(
            CHILD, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        )
    return child


@atexit.register
def _stop_child() -> None:
    if child := _children.pop(os.getpid(), None):
        with suppress(BrokenPipeError), child:
            child.kill()


def _outcome(parse: Callable[..., Any], arguments: tuple[object, ...]) -> object:
    try:
        return parse(*arguments)
    except Refusal as refusal:
        return refusal
    except MemoryError:
        return MemoryError()
    except Exception as error:  # our fault; its message could quote the file
        return RuntimeError(f"{parse.__module__}.{parse.__name__} raised {type(error).__name__}.")


def _serve() -> None:
    """Until the parent goes, which closes the pipe."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the file
    if sys.platform == "linux":  # macOS doesn't enforce this limit
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no answer
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        signal.alarm(MAX_SECONDS)  # which nothing handles, so it ends the process
        pickle.dump(_outcome(*request), answers)
        answers.flush()
        signal.alarm(0)
        del request


if __name__ == "__main__":
    _serve()
