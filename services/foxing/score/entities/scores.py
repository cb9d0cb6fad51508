"""All the figures that `foxing score` gives for one response."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from foxing.document.formats.corpus.table import Table
from foxing.score.entities.matching import Tally
from foxing.score.entities.mentions import (
    Pair,
    linked_mentions,
    paired_documents,
    ranked,
    timeless,
    typed_mentions,
)

REGIMES = {"strict": True, "fuzzy": False}
DEPTHS = (1, 3, 5)
#: From the first figure up to the second, which is left out unless the two are equal.
NOISE_BANDS = ((0.0, 0.0), (0.001, 0.1), (0.1, 0.3), (0.3, 1.1))
_HIPE_TYPES = frozenset({"PER", "LOC", "ORG", "PROD", "TIME"})

Documents = Sequence[list[Pair]]


def entity_scores(
    gold: Table, response: Table, *, links_by_runs: bool, main_ids: Mapping[str, str]
) -> dict[str, Any]:
    """`main_ids` gives the id that stands for each historical one, for the relaxed figures."""
    documents = list(paired_documents(gold, response))
    types = None
    if gold.columns:  # HIPE does not hold a type outside its task against a system.
        tagged = typed_mentions([pair.gold for pairs in documents for pair in pairs])
        types = _HIPE_TYPES | {mention.labels[0] for mention in tagged}
    scores = {"nerc": _nerc(documents, types), "nel": _nel(documents, links_by_runs, main_ids)}
    if any(pair.noise is not None for pairs in documents for pair in pairs):
        scores["by_noise"] = {
            f"{low}-{high}": _nerc(_in_band(documents, low, high), types)
            for low, high in NOISE_BANDS
        }
    return scores


def _nerc(documents: Documents, types: Collection[str] | None) -> dict[str, Any]:
    tallies = {regime: Tally(strict) for regime, strict in REGIMES.items()}
    for pairs in documents:
        gold = typed_mentions([pair.gold for pair in pairs])
        found = typed_mentions([pair.found for pair in pairs])
        for tally in tallies.values():
            tally.add(gold, [each for each in found if types is None or each.labels[0] in types])
    return {
        regime: _figures(tally) | {"by_type": {k: c.as_json() for k, c in tally.by_type().items()}}
        for regime, tally in tallies.items()
    }


def _nel(documents: Documents, by_runs: bool, main_ids: Mapping[str, str]) -> dict[str, Any]:
    sides = [
        (
            linked_mentions([pair.gold for pair in pairs], by_runs),
            linked_mentions(timeless([pair.found for pair in pairs]), by_runs),
        )
        for pairs in documents
    ]
    scores = {}
    mappings: dict[str, Mapping[str, str]] = (
        {"": {}, "-relaxed": main_ids} if main_ids else {"": {}}
    )
    for suffix, mapping in mappings.items():
        for regime, strict in REGIMES.items():
            for depth in DEPTHS:
                tally = Tally(strict)
                for gold, found in sides:
                    tally.add(ranked(gold, 1, mapping), ranked(found, depth, mapping))
                scores[f"{regime}{suffix}@{depth}"] = _figures(tally)
    return scores


def _figures(tally: Tally) -> dict[str, object]:
    return tally.micro().as_json() | {"macro": tally.macro()}


def _in_band(documents: Documents, low: float, high: float) -> Documents:
    def kept(noise: float | None) -> bool:
        return noise is None or low <= noise < high or noise == low

    return [[pair for pair in pairs if kept(pair.noise)] for pairs in documents]
