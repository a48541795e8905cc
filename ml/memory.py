"""Left alone, glibc keeps a process at the size of its largest job."""

import ctypes
import gc

M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Call this before starting threads: each would get a heap of its own, whose top is never given back."""
    ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def give_back() -> None:
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
