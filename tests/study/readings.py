"""Corpora as if an engine had read them, with the errors that a test chooses."""

from itertools import pairwise

from foxing.api.study.corpus import Page, read_corpus
from foxing.api.study.readings import reading_of
from foxing.v1.item_pb2 import Item


def corpus_of(folder, content, name="corpus.conll"):
    (folder / name).write_text(content, encoding="utf-8", newline="")
    return read_corpus(folder / name, None, as_events=False)


def conll(sentence):
    """From `from Leith/B-LOC`."""
    words = (word if "/" in word else f"{word}/O" for word in sentence.split())
    return "".join(word.replace("/", " ") + "\n" for word in words)


def read_as(text, *outputs, breaks=()):
    """An output of None is a page that failed."""
    bounds = pairwise([0, *breaks, len(text.gold.text)])
    text.pages = [Page(start, end, Item(name=str(start))) for start, end in bounds]
    failed = Item(failure={"message": "no"})
    return reading_of(text, [failed if o is None else Item(document={"text": o}) for o in outputs])
