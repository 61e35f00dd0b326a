"""Has glibc keep freed memory, since fresh pages can cost a solve half of its time."""

import ctypes
import platform

import numpy as np

_MEGABYTE = 1 << 20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
# All threads share one heap, which holds blocks up to 32 MB and keeps 256 MB of them when free.
_SERVER_OPTIONS = {
    _M_ARENA_MAX: 1,
    _M_MMAP_THRESHOLD: 32 * _MEGABYTE,
    _M_TRIM_THRESHOLD: 256 * _MEGABYTE,
}


def expect_large_arrays() -> None:
    """Changes no setting, so it suits a process that is the user's.

    glibc keeps twice the largest block under 32 MB that has been freed. This one is never touched.
    """
    np.empty(31 * _MEGABYTE, np.uint8)


def reuse_freed_memory() -> None:
    """For a server, where each long job has a new thread."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in _SERVER_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
