"""The errors that Foxing expects. Anything else that is raised is a bug."""

import contextlib
import shlex
import sys
from collections.abc import Iterator


class FoxingError(Exception):
    """Its message says what happened and what to do, and is shown without a traceback."""

    exit_status = 1


class WrongCall(FoxingError):
    """The arguments, settings or installation are at fault, so no item could succeed."""

    exit_status = 2


class BadItem(FoxingError):
    """This input can never succeed. It is recorded with its cause, and the feed goes on."""


class TryLater(FoxingError):
    """Something that the work needs is away for now. The host retries with back-off."""


@contextlib.contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an optional library, so that a missing one gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise WrongCall(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing). "
            + install_command(extra)
        ) from error


def install_command(extra: str) -> str:
    """pip adds the extra to the Foxing that is installed, wherever that came from."""
    return f'Run: {shlex.quote(sys.executable)} -m pip install "foxing[{extra}]"'
