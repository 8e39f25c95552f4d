"""How much of the computer this process may use."""

import os


def usable_cores() -> int:
    """The cores that it is allowed, which on a cluster may be few of those there are."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
