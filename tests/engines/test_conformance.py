"""Each rule of the suite catches an engine that breaks it."""

import itertools

import pytest

from foxing.document.builder import DocumentBuilder
from foxing.recognize.conformance import DRAWN_LINES, check_engine, drawn_sample
from foxing.v1.document_pb2 import Box

SAMPLE = drawn_sample()


class Sound:
    """Knows the sample by heart."""

    version, model, lines = "1", "none", DRAWN_LINES

    def read(self, page):
        builder = DocumentBuilder()
        builder.add_page(*page.pixels.shape[::-1])
        if page is SAMPLE.page:
            for row, line in enumerate(self.lines):
                box = Box(left=140, top=120 + 66 * row, right=960, bottom=170 + 66 * row)
                self.spoil(builder.add_line(line, box))
        return builder.build()

    def spoil(self, line):
        pass


class Nameless(Sound):
    version = None


class Backwards(Sound):
    lines = DRAWN_LINES[::-1]


class Miscounting(Sound):
    def spoil(self, line):
        line.end += 1


class Misplacing(Sound):
    def spoil(self, line):
        line.box.left, line.box.right = 1, 9


class Overreaching(Sound):
    def spoil(self, line):
        line.box.right *= 2


class InPerCent(Sound):
    def spoil(self, line):
        line.confidence = 97


class Imaginative(Sound):
    def read(self, page):
        return super().read(SAMPLE.page)


class Fragile(Sound):
    def read(self, page):
        page.pixels[5, 5]
        return super().read(page)


class Drifting(Sound):
    counter = itertools.count()

    def spoil(self, line):
        line.confidence = next(self.counter) / 1000


class Scribbling(Sound):
    def read(self, page):
        page.pixels[0] = 0


class Wordy(Sound):
    def read(self, page):
        return "a string"


def broken_rules(engine):
    return [finding.rule for finding in check_engine(engine, SAMPLE) if finding.fault]


def test_a_sound_engine_passes():
    assert broken_rules(Sound) == []


@pytest.mark.parametrize(
    ("engine", "rule"),
    [
        (Nameless, "Names its version and model"),
        (Backwards, "Reads a plain page in order"),
        (Miscounting, "Gives spans that match its text"),
        (Misplacing, "Gives boxes that lie on the ink"),
        (Overreaching, "Gives boxes that lie on the ink"),
        (InPerCent, "Gives confidences from 0 to 1"),
        (Imaginative, "Finds no text on a blank page"),
        (Fragile, "Reads or refuses odd pages"),
        (Drifting, "Gives the same result every time"),
        (Scribbling, "Gives a Document for a plain page"),
        (Wordy, "Gives a Document for a plain page"),
    ],
)
def test_a_fault_breaks_its_own_rule_and_no_other(engine, rule):
    assert broken_rules(engine) == [rule]


def test_more_cpu_time_than_time_shows_several_threads(monkeypatch):
    # Real threads would show only on an idle machine with cores to spare.
    monkeypatch.setattr("time.process_time", itertools.count(step=10).__next__)
    assert broken_rules(Sound) == ["Uses one thread"]
