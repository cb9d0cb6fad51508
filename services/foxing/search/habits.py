"""Learns, with no transcription, how a collection's words tend to be misread.

Common words are surrounded by rare strings one edit away. Expectation-maximisation shares each
such string between being a word of its own and being a misreading, starting from the generic
confusions, and counts the edits of the misreadings.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.document.channel import UNSEEN, Channel, differing, patterns
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.document.formats.plain import blaming
from foxing.search.evidence import as_itself, frequency_of_entry
from foxing.search.index import Index
from foxing.search.language import Language, languages_of, letter_runs
from foxing.search.vocabulary import COMMON
from foxing.search.words import fold_pattern, parts_of

Edit = tuple[str, str]

_SOURCES = 3000
_SAMPLE = 40_000
_ROUNDS = 4
_STALE_SHARE = 0.1
# What the generic confusions weigh, in occurrences of a pattern and in errors.
_PRIOR_OCCURRENCES = 500
_PRIOR_ERRORS = 5


class Habits(msgspec.Struct):
    languages: dict[str, float]
    letter_runs: dict[str, int]
    #: Errors, as a multiple of those that the generic confusions predict.
    noise: float
    #: A pattern, what it is read as, the chance of that, and how often it happened.
    edits: list[tuple[str, str, float, float]]

    def channel(self) -> Channel:
        return Channel.from_chances({(a, b): p for a, b, p, _ in self.edits}, self.noise)


def refresh_habits(index: Index, confusions: Path) -> None:
    """Learn them again if a tenth of the collection has changed, or its measured confusions."""
    totals, measured = index.totals(), confusions.read_bytes() if confusions.exists() else b""
    then, digest = msgspec.json.decode(index.fact("learnt") or b'[0, ""]', type=tuple[int, str])
    now = hashlib.sha256(measured).hexdigest()
    if digest != now or totals.turnover - then > totals.words * _STALE_SHARE:
        with blaming(confusions):
            model = ConfusionModel.from_json(measured) if measured else None
        index.set_fact("habits", msgspec.json.encode(learn_habits(index, model)))
        index.set_fact("learnt", msgspec.json.encode([totals.turnover, now]))


def stored_habits(index: Index) -> Habits:
    return msgspec.json.decode(index.fact("habits") or b"", type=Habits)


def learn_habits(index: Index, measured: ConfusionModel | None = None) -> Habits:
    """`measured` holds the confusions of those pages that have a reference."""
    totals, commonest = index.totals(), index.vocabulary.commonest(_SOURCES * 4)
    languages = languages_of(dict(list(commonest.items())[:500]))
    lexicons = Language(languages, {})
    lexicons.look_up(commonest)
    sound = {w: n for w, n in commonest.items() if w.isalpha() and (n > 2 or lexicons.listed(w))}
    runs = letter_runs(sound)
    language = Language(languages, runs)
    sources = dict([(word, n) for word, n in sound.items() if len(word) > 3][:_SOURCES])
    entries, sampled = index.vocabulary.sample(_SAMPLE)
    suspected = _readings(sources, entries)
    language.look_up(word for entry in suspected for word in parts_of(entry))

    suspects = [
        (
            entries[entry],
            1 if entries[entry] >= COMMON else 1 / sampled,
            totals.words * frequency_of_entry(entry, language),
            readings,
        )
        for entry, readings in suspected.items()
    ]
    occurrences = Counter[str]()
    for word, count in sources.items():
        occurrences[""] += count * (len(word) - 1)
        for pattern in patterns(word[:-1]):
            occurrences[pattern] += count

    generic = Channel(ConfusionModel.from_json(GENERIC.read_bytes()), fold_pattern).chances
    generic = {edit: p for edit, p in generic.items() if " " not in "".join(edit)}
    predicted = sum(p * occurrences[pattern] for (pattern, _), p in generic.items())
    known = Counter[Edit]()
    if measured:
        known, seen = measured.folded(fold_pattern)
        known = Counter({e: n for e, n in known.items() if " " not in "".join(e) and e[0] != e[1]})
    else:
        seen = Counter()
    chances, noise = generic, 1.0
    for _ in range(_ROUNDS):
        counts = _expected_edits(suspects, chances, noise)
        noise = (sum(counts.values()) + _PRIOR_ERRORS) / (predicted + _PRIOR_ERRORS)
        chances = {
            edit: (
                counts.get(edit, 0)
                + known[edit]
                + _PRIOR_OCCURRENCES * noise * (generic.get(edit) or _unseen(edit))
            )
            / (occurrences[edit[0]] + seen[edit[0]] + _PRIOR_OCCURRENCES)
            for edit in sorted({*generic, *known, *(e for e, n in counts.items() if n > 0.5)})
        }
    edits = [(*edit, p, counts.get(edit, 0) + known[edit]) for edit, p in chances.items()]
    return Habits(languages, runs, noise, edits)


def _readings(
    sources: Mapping[str, int], entries: Mapping[str, int]
) -> dict[str, list[tuple[Edit, int]]]:
    """For each entry, the edits that would make it of a commoner word, with that word's count."""
    found = defaultdict(list)
    for word, entry in _close_pairs(list(sources), list(entries)):
        # Endings differ by grammar far more than by accident.
        if entries[entry] <= sources[word] * 4 and word[-1] == entry[-1]:
            edit = differing(word, entry)
            if 0 < len(edit[0]) + len(edit[1]) <= 3 and len(parts_of(entry)) <= 2:
                found[entry].append((edit, sources[word]))
    return found


def _close_pairs(words: list[str], entries: list[str]) -> Iterator[tuple[str, str]]:
    """One edit leaves the first two letters of a word, or the last two."""
    for end in (slice(2), slice(-2, None)):
        groups = defaultdict(list)
        for entry in entries:
            groups[entry[end]].append(entry)
        for word in words:
            close = process.extract(
                word, groups[word[end]], scorer=Levenshtein.distance, score_cutoff=2, limit=None
            )
            yield from ((word, e) for e, _, _ in close if end.start is None or e[:2] != word[:2])


def _expected_edits(
    suspects: list[tuple[int, float, float, list[tuple[Edit, int]]]],
    chances: Mapping[Edit, float],
    noise: float,
) -> dict[Edit, float]:
    counts: dict[Edit, float] = defaultdict(float)
    for count, weight, expected, readings in suspects:
        made = [n * (chances.get(edit) or noise * _unseen(edit)) for edit, n in readings]
        total = sum(made) + as_itself(count, expected, sum(made))
        for (edit, _), share in zip(readings, made, strict=True):
            counts[edit] += weight * count * share / total
    return counts


def _unseen(edit: Edit) -> float:
    reference, output = map(len, edit)
    if reference + output > 2:
        return UNSEEN.insertion
    return UNSEEN.substitution if reference == output else UNSEEN[1 + (reference < output)]
