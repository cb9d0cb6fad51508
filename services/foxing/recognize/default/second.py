"""The second reading: the general reader's view of doubtful words and of very doubtful lines."""

import functools
from collections.abc import Sequence

import numpy as np

from foxing.recognize.default.candidates import Frames
from foxing.recognize.default.decoding import Reading, best_path
from foxing.recognize.default.general import HEIGHT, GeneralReader
from foxing.recognize.default.languages import IDEOGRAPH
from foxing.recognize.layout.lines import TextLine

#: How much of a line's surroundings the general reader sees, in sizes of the line.
_VIEW = 2.55
#: A line read with less confidence than this is replaced by one read with more.
_TRUSTED = 0.93
_SHORTEST_RESCUE = 4
_PLAIN_FORMS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹ᵉᵐʳᵒˢᵗſ", "0123456789emrosts", strict=True))


class SecondReading:
    def __init__(self, general: GeneralReader, alphabet: Sequence[str]) -> None:
        self._general, self._alphabet = general, alphabet

    def word(self, lines: Sequence[TextLine], index: int, start: float, end: float) -> Frames:
        """See `decoding.SecondReader`."""
        line = lines[index]
        part = line.between(*(line.xs[0] + share * line.length for share in (start, end)))
        classes, known = self._classes
        return np.where(known, self._general.chances(part.cut(HEIGHT, _VIEW))[:, classes], np.nan)

    def rescue(self, lines: Sequence[TextLine], readings: Sequence[Reading]) -> dict[int, Reading]:
        """New readings for lines in a type or a state that the reader does not know.

        Most such lines are no text at all, so it gives up once it fails more than it succeeds.
        """
        failed = [
            index
            for index, (line, reading) in enumerate(zip(lines, readings, strict=True))
            if reading.confidence < _TRUSTED and line.length > _SHORTEST_RESCUE * line.size
        ]
        rescued: dict[int, Reading] = {}
        for tried, index in enumerate(sorted(failed, key=lambda i: -len(readings[i].characters))):
            if tried >= 2 * len(rescued) + 3:
                break
            frames = self._general.chances(lines[index].cut(HEIGHT, _VIEW))
            reading = best_path(frames, self._general.alphabet)
            reading.characters = [_PLAIN_FORMS.get(c, c) for c in reading.characters]
            whole = len(reading.text) > len(readings[index].text) / 2
            # It takes a dash or an ornament for an ideograph now and then.
            stray = 0 < len(IDEOGRAPH.findall(reading.text)) < len(reading.text) / 2
            if reading.confidence > _TRUSTED and whole and not stray:
                rescued[index] = reading
        return rescued

    @functools.cached_property
    def _classes(self) -> tuple[list[int], list[bool]]:
        classes = self._general.classes_for(self._alphabet)
        return [index or 0 for index in classes], [index is not None for index in classes]
