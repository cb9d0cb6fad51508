"""What a test does when a corpus, program or server that it needs is not here."""

import os
import shutil

import pytest


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    """The path of a program on PATH."""
    return shutil.which(name) or missing(f"{name} is not on PATH")
