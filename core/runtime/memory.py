"""Measuring the memory available to this process, and releasing unused memory."""

import ctypes
import gc
import os
import platform
import sys
from pathlib import Path

import psutil

_CGROUP_DIRECTORY = Path("/sys/fs/cgroup")


def get_address_space_limit() -> int | None:
    """Return the address space limit in bytes (`ulimit -v`, as on shared servers), or None."""
    if sys.platform != "linux":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit


def get_available_memory() -> int:
    """Return the bytes available under the system, address space and cgroup limits."""
    available_bytes = [psutil.virtual_memory().available]
    usage = psutil.Process().memory_info()
    if limit := get_address_space_limit():
        available_bytes.append(limit - usage.vms)
    cgroup_limit_path = _CGROUP_DIRECTORY / "memory.max"
    if (
        cgroup_limit_path.is_file()
        and (cgroup_limit := cgroup_limit_path.read_text().strip()).isdecimal()
    ):
        available_bytes.append(int(cgroup_limit) - usage.rss)
    return max(min(available_bytes), 0)


def release_memory() -> None:
    """Collect garbage and return freed memory to the operating system.

    Corpora are held in reference cycles, and both Arrow's allocator and glibc's retain freed pages.
    """
    import pyarrow

    gc.collect()
    gc.collect()  # collects objects released by finalizers in the first pass
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


# Arrow's default allocator reserves 1 GB of address space. Set this before pyarrow is imported.
if get_address_space_limit():
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
