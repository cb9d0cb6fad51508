"""The degradations' speed and memory beside Augraphy's: python -m benchmarks.degrade

FOXING_AUGRAPHY names the Python of an environment that has augraphy.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table
from benchmarks.pages import benchmark_pages
from foxing.degrade.render.pages import Printer, Style
from foxing.document.formats.corpus import read_annotated
from foxing.document.images import decode_page

EXAMPLE = Path(__file__).parents[1] / "examples" / "corpus.conll"
#: Each of ours, with its peer if it has one.
EFFECTS = {
    "bleed:0.14": "BleedThrough",
    "character:0.7": "InkBleed",
    **dict.fromkeys(
        ("phantom:0.12", "blur:1", "skew:2", "resolution:0.5", "jpeg:0.9", "light:0.5")
    ),
}

_OURS = """
from foxing.degrade.conditions import conditions_named
from foxing.degrade.effects import degrade
[condition] = conditions_named(sys.argv[1])
apply = lambda page: degrade(page, 300, condition)
"""
_PEERS = """
import augraphy
apply = getattr(augraphy, sys.argv[1])(p=1)
"""
# Warmed up on a corner. Memory is the growth of the resident size, which Linux lets us reset.
_MEASURER = """
import ctypes, re, sys, time, cv2, numpy as np
cv2.setNumThreads(1)
{}
def resident(name):
    return 1024 * int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
for page in map(np.load, sys.argv[2:]):
    apply(page[300:600, 300:600].copy())
    ctypes.CDLL(None).malloc_trim(0)
    open("/proc/self/clear_refs", "w").write("5")
    before, seconds = resident("VmRSS"), []
    for _ in range(3):
        started = time.process_time()
        apply(page)
        seconds.append(time.process_time() - started)
    print(sorted(seconds)[1], (resident("VmHWM") - before) / page.size)
"""


def costs(python: str, script: str, effect: str, pages: list[Path]) -> list[list[float]]:
    """For each page, the median CPU seconds and the peak bytes a pixel."""
    command = [python, "-c", _MEASURER.format(script), effect, *pages]
    done = subprocess.run(command, cwd=pages[0].parent, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return [list(map(float, line.split())) for line in done.stdout.splitlines()]


def main() -> None:
    peer = os.environ.get("FOXING_AUGRAPHY") or sys.exit(__doc__)
    text = "\n\n".join(document.text for document in read_annotated(EXAMPLE))
    with benchmark_pages()[0].image.open("rb") as scan:
        pages = {
            "printed": next(Printer(Style()).pages(text * 2)).pixels,
            "real scan": decode_page(scan).pixels,
        }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.npy") for name in pages]
        for file, pixels in zip(files, pages.values(), strict=True):
            np.save(file, pixels)
        for effect, peer_name in EFFECTS.items():
            ours = costs(sys.executable, _OURS, effect, files)
            theirs = costs(peer, _PEERS, peer_name, files) if peer_name else []
            for at, (name, pixels) in enumerate(pages.items()):
                seconds, memory = ours[at]
                row = [f"`{effect}`", f"{name}, {pixels.size / 1e6:.1f} MP"]
                row += [f"{1000 * seconds:.1f}", f"{memory:.1f}", "", "", "", ""]
                if theirs:
                    slower, more = theirs[at]
                    row[4:] = (
                        peer_name,
                        f"{1000 * slower:.0f}",
                        f"{more:.0f}",
                        f"{slower / seconds:.1f}x",
                    )
                rows.append(row)
    heads = "Effect", "Page", "ms", "Bytes a pixel", "Augraphy", "ms", "Bytes a pixel", "Ratio"
    print_table(heads, rows)


if __name__ == "__main__":
    main()
