"""Counts how many of a document's events a system identified, and how many it classified.

Where events have triggers, as in ACE, each trigger counts: it is identified if its span is right,
and classified if its type is too. Where they have none, as in DAnIEL, a document is identified if
it is rightly said to report an event, and an event is classified if its arguments are right.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from rapidfuzz.distance import Prefix

from foxing.document.accents import bare_words
from foxing.document.events import trigger_of
from foxing.score.entities.matching import Counts
from foxing.v1.document_pb2 import Argument, Document, Event

Span = tuple[int, int]
#: Gives the spans in the system's text of one in the gold's.
Carry = Callable[[int, int], Sequence[Span]]

TASKS = ("identification", "classification")

# Boros et al. ask for the pair of disease and location. Labels often lack the number.
_UNSCORED_ROLES = frozenset({"cases"})
# Labellers wrote `flu` for `bird flu`, too. But South Africa is not Africa.
_REFINABLE_ROLES = frozenset({"disease"})
_LONGEST_ENDING, _SHORTEST_STEM = 2, 4


def count_events(
    gold: Document, found: Document, carry: Carry | None = None, *, exact: bool = False
) -> dict[str, Counts]:
    """Without `carry`, the two have the same text. With `exact`, `bird flu` is not `flu`."""
    if any(map(trigger_of, gold.events or found.events)):
        counts = _by_trigger(gold, found, carry)
    else:
        counts = _by_document(gold, found, exact)
    return dict(zip(TASKS, counts, strict=True))


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def event_scores(pairs: Iterable[tuple[Document, Document]]) -> dict[str, object]:
    """All that `foxing score` gives for documents as the gold and as a system has them."""
    overall, by_type = [], defaultdict(list)
    for gold, found in pairs:
        overall.append(count_events(gold, found))
        spelled = {event.type.casefold(): event.type for event in (*found.events, *gold.events)}
        for kind, spelling in spelled.items():
            counts = count_events(_of_type(gold, kind), _of_type(found, kind))
            by_type[spelling].append(counts["classification"])
    return {task: total(each[task] for each in overall).as_json() for task in TASKS} | {
        "by_type": {kind: total(by_type[kind]).as_json() for kind in sorted(by_type)}
    }


def _of_type(document: Document, kind: str) -> Document:
    events = [event for event in document.events if event.type.casefold() == kind]
    return Document(text=document.text, events=events)


def _carried(argument: Argument, carry: Carry | None) -> Sequence[Span]:
    return carry(argument.start, argument.end) if carry else [(argument.start, argument.end)]


def _by_trigger(gold: Document, found: Document, carry: Carry | None) -> tuple[Counts, Counts]:
    text = found.text
    wanted = Counter(_triggers(gold, text, carry))
    given = Counter(_triggers(found, text, None))
    wanted_spans, given_spans = (Counter(s for s, _ in side.elements()) for side in (wanted, given))
    identified, classified = (wanted_spans & given_spans).total(), (wanted & given).total()
    sizes = len(found.events), len(gold.events)
    return _counts(identified, *sizes), _counts(classified, *sizes)


def _triggers(document: Document, text: str, carry: Carry | None) -> Iterator[tuple[Span, str]]:
    """A trigger that OCR lost has no span, and stays a miss."""
    for event in document.events:
        if (trigger := trigger_of(event)) and (spans := _carried(trigger, carry)):
            yield _whole_words(text, spans[0][0], spans[-1][1]), event.type.casefold()


def _whole_words(text: str, start: int, end: int) -> Span:
    """OCR adds and drops letters and specks at a word's edges, and a tagger takes words whole."""
    while start < end - 1 and not text[start : start + 1].isalnum():
        start += 1
    while start < end - 1 and not text[end - 1 : end].isalnum():
        end -= 1
    while start and _in_spaced_word(text[start - 1 : start]):
        start -= 1
    while _in_spaced_word(text[end : end + 1]):
        end += 1
    return start, end


def _in_spaced_word(character: str) -> bool:
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"


def _by_document(gold: Document, found: Document, exact: bool) -> tuple[Counts, Counts]:
    free, right = list(gold.events), 0
    for event in found.events:
        if match := next((each for each in free if _same_event(each, event, exact)), None):
            free.remove(match)
            right += 1
    said, true = bool(found.events), bool(gold.events)
    return _counts(said and true, said, true), _counts(right, len(found.events), len(gold.events))


def _same_event(gold: Event, found: Event, exact: bool) -> bool:
    return gold.type.casefold() == found.type.casefold() and all(
        any(
            _same_name(
                wanted.value or wanted.text, name, wanted.role in _REFINABLE_ROLES and not exact
            )
            for given in found.arguments
            if given.role == wanted.role
            for name in (given.value, given.text)
        )
        for wanted in gold.arguments
        if wanted.role not in _UNSCORED_ROLES
    )


def _same_name(gold: str, found: str, refinable: bool) -> bool:
    """Labels are in any case, with or without accents, and inflected as the labeller chose."""
    wanted, given = bare_words(gold), bare_words(found)
    if "".join(wanted) == "".join(given):
        return bool(given)
    spare = len(given) - len(wanted)
    starts = range(spare + 1) if wanted and (refinable or not spare) else ()
    return any(all(map(_same_word, wanted, given[at:])) for at in starts)


def _same_word(one: str, other: str) -> bool:
    stem = max(len(one), len(other)) - _LONGEST_ENDING
    return one == other or Prefix.similarity(one, other) >= max(stem, _SHORTEST_STEM)


def _counts(right: int, found: int, gold: int) -> Counts:
    return Counts(int(right), found - right, gold - right)
