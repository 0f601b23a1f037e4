"""Keeps the server's resident memory close to what it uses."""

import ctypes
import platform

M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8


def limit_fragmentation() -> None:
    """glibc gives threads heaps of their own, and each keeps the logs and indexes it once held."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 2)
        mallopt(M_MMAP_THRESHOLD, 512 * 1024)  # larger blocks go back to the system when freed
        mallopt(M_TRIM_THRESHOLD, 4 * 2**20)  # or the heap would grow and shrink at every read
