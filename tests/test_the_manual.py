"""A page's fenced examples run in order, in a folder that holds only examples/.

Indented ones are patterns for a user's own files or servers, and are not run.
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.servers import free_port

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize(
    "page", [page for page in PAGES[1:] if EXAMPLE.search(page.read_text("utf-8"))], ids=name_of
)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    text, log = page.read_text("utf-8").replace("50051", str(free_port())), tmp_path / "log"
    with contextlib.ExitStack() as stack, log.open("w") as output:
        for language, code in EXAMPLE.findall(text):
            example = subprocess.Popen(
                [*RUNNERS[language], code],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            stack.callback(end_what_it_left_running, example.pid)
            assert example.wait(300) == 0, f"{code}\n{log.read_text()[-3000:]}"


def end_what_it_left_running(group):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{file}#{anchor}")
    assert not broken
