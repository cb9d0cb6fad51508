"""Counts what an extractor found against the gold labels, page by page."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from foxing.api.study.corpus import Text
from foxing.api.study.readings import Reading
from foxing.document.events import trigger_of
from foxing.document.noisy import NoisyText
from foxing.document.projection import Span
from foxing.report.study.figures import Unit
from foxing.score import events
from foxing.score.entities.matching import Counts, Labelled, correct_labels
from foxing.v1.document_pb2 import Document, Entity, Event

#: By task, then by page. A task that judges a text whole has its counts on the first page.
Counted = dict[str, dict[int, Unit]]


class _Mention(NamedTuple):
    entity: Entity
    #: The tokens that it has in the text that was read. A lost mention has none.
    tokens: range
    intact: bool = True


def count_entities(
    text: Text, reading: Reading, found: Document, types: Collection[str], links: bool
) -> Counted:
    """Entities must match in tokens and type. Links, as in HIPE, need only overlap."""
    noisy = reading.noisy
    gold_starts = [page.start for page in text.pages]
    gold, given = defaultdict(list), defaultdict(list)
    for mention in _gold_mentions(text, noisy, types):
        gold[bisect_right(gold_starts, mention.entity.start) - 1].append(mention)
    entities = [entity for entity in found.entities if entity.type in types]
    shares = noisy.tokens.share_out((entity.start, entity.end) for entity in entities)
    # A mention's page is that of its gold, even where noise has moved its start across the break.
    pages = {at: page for page, mentions in gold.items() for m in mentions for at in m.tokens}
    for entity, tokens in zip(entities, shares, strict=True):
        if tokens:
            page = pages.get(tokens[0], bisect_right(reading.starts, entity.start) - 1)
            given[page].append(_Mention(entity, tokens))
    return {
        task: {
            page: _count_mentions(gold[page], given[page], by_link=task == "links")
            for page in range(len(text.pages))
            if page not in reading.failed
        }
        for task in (("entities", "links") if links else ("entities",))
    }


def _gold_mentions(text: Text, noisy: NoisyText, types: Collection[str]) -> Iterator[_Mention]:
    """Of nested mentions, the outermost."""
    entities = [entity for entity in text.gold.entities if entity.type in types]
    entities.sort(key=lambda entity: (entity.start, -entity.end))
    shares = text.tokens.share_out((entity.start, entity.end) for entity in entities)
    outer = [(e, text.tokens.span_of(own)) for e, own in zip(entities, shares, strict=True) if own]
    places = noisy.tokens.share_out(noisy.carry(*span) for _, span in outer)
    for (entity, span), tokens in zip(outer, places, strict=True):
        read = noisy.tokens.span_of(tokens) if tokens else None
        yield _Mention(entity, tokens, noisy.is_intact(*span, read))


def _count_mentions(gold: list[_Mention], given: list[_Mention], by_link: bool) -> Unit:
    if by_link:
        gold, given = ([each for each in side if each.entity.links] for side in (gold, given))

    def labelled(mentions: list[_Mention]) -> list[Labelled]:
        return sorted(
            Labelled(tokens.start, tokens.stop, "", (each.links[0].id if by_link else each.type,))
            for each, tokens, _ in mentions
            if tokens
        )

    right = len(correct_labels(labelled(gold), labelled(given), strict=not by_link))
    damaged = sum(not mention.intact for mention in gold)
    return Unit(right, len(given) - right, len(gold) - right, damaged, len(gold))


def count_events(text: Text, reading: Reading, found: Document, by_trigger: bool) -> Counted:
    noisy = reading.noisy
    if not by_trigger:
        whole = _count_events(text.gold, found, noisy, 0)
        return {task: {} if reading.failed else {0: unit} for task, unit in whole.items()}
    gold = _by_page(text.gold.events, [page.start for page in text.pages])
    given = _by_page(found.events, reading.starts)
    counted: Counted = {task: {} for task in events.TASKS}
    for page in set(range(len(text.pages))) - reading.failed:
        # With the next page, on which a trigger may end.
        start, end = reading.starts[page], [*reading.starts[page + 2 : page + 3], None][0]
        part = Document(text=noisy.text[start:end], events=given[page])
        for trigger in filter(None, map(trigger_of, part.events)):
            trigger.start, trigger.end = trigger.start - start, trigger.end - start
        for task, unit in _count_events(Document(events=gold[page]), part, noisy, start).items():
            counted[task][page] = unit
    return counted


def _by_page(found: Iterable[Event], starts: Sequence[int]) -> dict[int, list[Event]]:
    pages = defaultdict(list)
    for event in found:
        trigger = trigger_of(event)
        pages[bisect_right(starts, trigger.start) - 1 if trigger else 0].append(event)
    return pages


def _count_events(gold: Document, found: Document, noisy: NoisyText, shift: int) -> dict[str, Unit]:
    """`found` begins at `shift` in the text that was read."""

    def carry(start: int, end: int) -> list[Span]:
        place = noisy.carry(start, end)
        return [(place[0] - shift, place[1] - shift)] if place else []

    stated = [
        (argument.start, argument.end)
        for event in gold.events
        for argument in event.arguments
        if argument.end and trigger_of(event) in (argument, None)
    ]
    damaged = sum(not noisy.is_intact(*span, noisy.carry(*span)) for span in stated)
    counts: dict[str, Counts] = events.count_events(gold, found, carry)
    return {task: Unit(*each, damaged, len(stated)) for task, each in counts.items()}
