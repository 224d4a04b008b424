"""How many submissions this machine, or the container on it, can run at once."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from sparkcourse.classroom.run.limits import MB

_MEMORY_PER_JOB = 2048 * MB


def jobs_that_fit(system: Path = Path("/")) -> int:
    """One for each core, as far as memory allows with one job's worth left over."""
    cores: float = psutil.cpu_count() or 1
    with suppress(AttributeError):  # macOS cannot confine a process to some cores
        cores = len(psutil.Process().cpu_affinity())
    memory: float = psutil.virtual_memory().total
    for group in _control_groups(system):
        quota = _numbers(group, "cpu.max") or _numbers(
            group, "cpu.cfs_quota_us", "cpu.cfs_period_us"
        )
        cores = min(cores, quota[0] / quota[1]) if quota else cores
        memory = min(
            [memory, *_numbers(group, "memory.max"), *_numbers(group, "memory.limit_in_bytes")]
        )
    return max(1, math.floor(min(cores, memory / _MEMORY_PER_JOB - 1)))


def _control_groups(system: Path) -> Iterator[Path]:
    """Linux keeps a container's limits in these folders, and a parent's limits apply too."""
    with suppress(OSError):
        for line in (system / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            group = Path(name.lstrip("/"))
            top = system / "sys/fs/cgroup" / controllers
            yield from (top / each for each in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """Empty where there is no limit, which is written as `max` or as -1."""
    try:
        numbers = [int(word) for file in files for word in (group / file).read_text().split()]
    except (OSError, ValueError):
        return []
    return numbers if all(number > 0 for number in numbers) else []
