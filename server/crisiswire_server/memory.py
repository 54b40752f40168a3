"""How a Crisiswire process manages its memory."""

import ctypes
import gc
import os
import platform

HEAP_SETTINGS = {
    "MALLOC_ARENA_MAX": (-8, 1),
    "MALLOC_MMAP_THRESHOLD_": (-3, 16 << 20),
    "MALLOC_TOP_PAD_": (-2, 32 << 20),
}
"""For each of glibc's variables, its number in `mallopt` and our value."""


def collect_rarely() -> None:
    """Imports make many objects that stay, and a batch makes thousands that go. Few are garbage in a cycle."""
    gc.set_threshold(20_000)


def settle() -> None:
    """The libraries' objects last as long as the process, so no collection need look at them again."""
    collect_rarely()
    gc.freeze()


def tune_heap() -> None:
    """glibc gives each thread a heap of its own. Ours take turns under the GIL, so that only wastes memory.

    It also hands a batch's arrays back to the system, which must then clear fresh pages for the next.
    """
    if platform.libc_ver()[0] == "glibc":
        for variable, (number, value) in HEAP_SETTINGS.items():
            if variable not in os.environ:
                ctypes.CDLL(None).mallopt(number, value)
                os.environ[variable] = str(value)  # For worker processes.
