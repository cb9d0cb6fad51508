"""What a whole process costs, start-up and children included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

FOXING = (sys.executable, "-m", "foxing")


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    #: The largest resident size of any one of its processes.
    peak_megabytes: float


# Linux counts a parent's memory in the peak of a child that it forks, so a small process forks it.
_MEASURER = """
import os, sys
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{used.ru_utime + used.ru_stime} {used.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure(command: Sequence[object], env: Mapping[str, str] | None = None) -> Cost:
    """Runs a command, which must succeed. Only children that it waits for are counted."""
    with tempfile.NamedTemporaryFile("r") as usage:
        arguments = [sys.executable, "-S", "-c", _MEASURER, usage.name, *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(arguments, env={**os.environ, **(env or {})}, capture_output=True)
        wall = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
        cpu, kilobytes = map(float, usage.read().split())
    return Cost(cpu, wall, kilobytes / 1024)


def corpora() -> Path:
    if not os.environ.get("FOXING_CORPORA"):
        sys.exit("Set FOXING_CORPORA to the folder of real pages and corpora.")
    return Path(os.environ["FOXING_CORPORA"]).resolve()


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heads, ["---"] * len(heads), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
