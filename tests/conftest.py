import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.needs import missing
from tests.support.scripted import PLUGINS

pytest_plugins = ["tests.support.fixtures"]

# What scripts/install-tools installed.
TOOLS = Path(__file__).parents[1] / ".tools"
os.environ["PATH"] = os.pathsep.join(
    [os.environ["PATH"], str(TOOLS / "bin"), str(TOOLS / "uv/bin")]
)
if (dinglehopper := TOOLS / "dinglehopper" / "bin" / "python").exists():
    os.environ.setdefault("FOXING_DINGLEHOPPER", str(dinglehopper))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("FOXING_CORPORA"):
        missing("FOXING_CORPORA does not name the folder of real pages and corpora")
    return Path(os.environ["FOXING_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def foxing_cli():
    """Runs the real command, and returns the finished process."""

    def run(*arguments, env=None, timeout=300, **options):
        return subprocess.run(
            [sys.executable, "-m", "foxing", *map(str, arguments)],
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            **options,
        )

    return run


@pytest.fixture
def scripted(monkeypatch):
    """Installs the `scripted` engine and the `capitals` extractor, here and in child processes."""
    monkeypatch.syspath_prepend(PLUGINS)
    monkeypatch.setenv("PYTHONPATH", str(PLUGINS))
