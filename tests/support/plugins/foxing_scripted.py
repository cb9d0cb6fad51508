"""An engine that reads nothing, and misbehaves on cue; and an extractor with no model."""

import os
import re
import signal
import time
from enum import IntEnum
from pathlib import Path

from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import TryLater
from foxing.extract.extractor import Mention
from foxing.runtime import plugins
from foxing.v1.document_pb2 import Box


class Cue(IntEnum):
    """A page's width says what the engine does with it. Its height is its number."""

    READ = 100
    CRASH = 101
    HANG = 102
    BUSY = 103
    BUSY_ONCE = 104
    RAISE = 105
    NOTHING = 106
    SLOW = 107
    KILL_HOST = 108
    TELL_THREADS = 109
    LEAK = 110


class ScriptedEngine:
    class Options(plugins.Options):
        #: A file that gets a line as each page is begun: its number and the worker's process id.
        diary: str = ""
        slow_seconds: float = 1.0
        api_key: str = ""
        #: Treat every cue as READ, as an engine does once it is mended.
        mended: bool = False

    version, model = "1.0", "none"

    def __init__(self, options):
        self._options = options
        self._was_busy = False

    def read(self, page):
        number, cue = page.pixels.shape
        if self._options.diary:
            with Path(self._options.diary).open("a") as diary:
                diary.write(f"{number} {os.getpid()}\n")
        text = self._act(Cue.READ if self._options.mended else cue)
        if text is None:
            text = f"Page {number} from Leith at {page.dpi:.0f} dpi"
        builder = DocumentBuilder()
        words = enumerate(text.split())
        builder.add_line(
            [WordText(w, Box(left=10 * n, right=10 * n + 9, bottom=1), 0.75) for n, w in words]
        )
        return builder.build()

    def _act(self, cue):
        match cue:
            case Cue.CRASH:
                os._exit(70)
            case Cue.HANG:
                time.sleep(3600)
            case Cue.BUSY:
                raise TryLater("the engine's server is busy")
            case Cue.BUSY_ONCE if not self._was_busy:
                self._was_busy = True
                raise TryLater("the engine's server is busy")
            case Cue.RAISE:
                raise ZeroDivisionError("a fault in the engine")
            case Cue.NOTHING:
                return ""
            case Cue.SLOW:
                time.sleep(self._options.slow_seconds)
            case Cue.KILL_HOST:
                os.kill(os.getppid(), signal.SIGKILL)
                time.sleep(3600)
            case Cue.TELL_THREADS:
                return f"{os.environ['OMP_THREAD_LIMIT']} {os.environ['OMP_NUM_THREADS']}"
            case Cue.LEAK:
                raise ValueError(f"{self._options.api_key} {os.environ.get('FOXING_TOKEN')}")
        return None


class CapitalsExtractor:
    """Takes each capitalised word after "from" or "and" for a place."""

    class Options(plugins.Options):
        pass

    version, model = "1.0", "none"

    def __init__(self, options):
        pass

    def find(self, text, language):
        for match in re.finditer(r"\b(?:from|and)\s([A-Z]\w+)", text):
            yield Mention(*match.span(1), "LOC", 0.5)
