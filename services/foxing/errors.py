"""The errors that Foxing expects. Anything else that is raised is a bug."""

import contextlib
import shlex
import sys
from collections.abc import Iterator
from importlib.util import find_spec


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


def refuse_newer(stored: object, version: int, known: int, otherwise: str = "") -> None:
    """`otherwise` is what the user may do in place of upgrading, such as "delete it"."""
    if version > known:
        raise WrongCall(
            f"{stored} is from a newer Foxing: its format is {version}, and this one reads up to "
            f"{known}. Upgrade Foxing{f', or {otherwise}' if otherwise else ''}."
        )


@contextlib.contextmanager
def writing_to(out: object) -> Iterator[None]:
    """Wrap the writing of a file or folder that the user has named."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise WrongCall(f"{out} cannot be written ({cause}). Give another path.") from error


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
    """Either tool adds the extra to the Foxing that is installed, wherever that came from."""
    python = shlex.quote(sys.executable)
    # An environment that uv made has no pip.
    tool = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f'Run: {tool} "foxing[{extra}]"'
