"""Sums of scores, and the rates that follow from them. A rate that is undefined is None."""

from collections import Counter
from collections.abc import Iterable, Mapping, MutableMapping

from foxing.v1.score_pb2 import METHOD_ANCHORED, EditCounts, Scores

Rates = dict[str, float | None]

_SUMMED = (
    "bag_of_words_difference",
    "order_edits",
    "unaligned_reference",
    "unaligned_output",
    "moves",
)


def edit_count(counts: EditCounts) -> int:
    return counts.substitutions + counts.deletions + counts.insertions


def reference_length(counts: EditCounts) -> int:
    return counts.hits + counts.substitutions + counts.deletions


def output_length(counts: EditCounts) -> int:
    return counts.hits + counts.substitutions + counts.insertions


def error_rate(counts: EditCounts) -> float | None:
    """CER or WER. It may exceed 1."""
    return _share(edit_count(counts), reference_length(counts))


def _share(part: float, whole: int) -> float | None:
    """No errors in nothing is a rate of 0; some errors in nothing have no rate."""
    if whole:
        return part / whole
    return None if part else 0.0


def _complement(rate: float | None) -> float | None:
    return None if rate is None else 1 - rate


def edit_rates(characters: EditCounts, words: EditCounts) -> Rates:
    """The rates that need only the two counts of edits: OCR-D's and KaMI's."""
    edits = edit_count(characters)
    lengths = reference_length(characters) * output_length(characters)
    preserved = characters.hits**2 / lengths if lengths else float(not edits)
    hunt_edits = words.substitutions + (words.deletions + words.insertions) / 2
    return {
        "cer": error_rate(characters),
        "wer": error_rate(words),
        # KaMI calls this the match error rate.
        "normalized_cer": _share(edits, edits + characters.hits),
        "normalized_wer": _share(edit_count(words), edit_count(words) + words.hits),
        "word_accuracy": _complement(error_rate(words)),
        "hunt_wer": _share(hunt_edits, reference_length(words)),
        "mer": _share(edits, edits + characters.hits),
        "cip": preserved,
        "cil": 1 - preserved,
    }


def rates(scores: Scores) -> Rates:
    """Every rate by name, as a fraction."""
    characters, words = scores.characters, scores.words
    length = reference_length(characters)
    recognition_cer = _share(edit_count(characters) - scores.order_edits, length)
    found = edit_rates(characters, words) | {
        "bag_of_words_error": _share(
            scores.bag_of_words_difference, reference_length(words) + output_length(words)
        ),
        "flexible_accuracy": _complement(recognition_cer),
        "recognition_cer": recognition_cer,
        "order_cer": _share(scores.order_edits, length),
    }
    if scores.method == METHOD_ANCHORED:
        # Anchored blocks match in any order, so what their order costs was never counted.
        found["order_cer"] = None
        if not length and (scores.unaligned_reference or scores.unaligned_output):
            return dict.fromkeys(found)
    return found


def total(parts: Iterable[Scores]) -> Scores:
    """The sum of the counts. The parts are read once, so they may be a stream."""
    result = Scores(hamming_distance=0)
    confusions: Counter[tuple[str, str]] = Counter()
    for part in parts:
        result.profile = part.profile
        result.method = max(result.method, part.method)
        add_edits(result.characters, part.characters)
        add_edits(result.words, part.words)
        for field in _SUMMED:
            setattr(result, field, getattr(result, field) + getattr(part, field))
        for tally, more in (
            (result.by_character, part.by_character),
            (result.by_word, part.by_word),
        ):
            _add_counts(tally.occurrences, more.occurrences)
            _add_counts(tally.errors, more.errors)
        for confusion in part.confusions:
            confusions[confusion.reference, confusion.output] += confusion.count
        if result.HasField("hamming_distance") and part.HasField("hamming_distance"):
            result.hamming_distance += part.hamming_distance
        else:
            result.ClearField("hamming_distance")
        for name, transformed in part.transformed.items():
            add_edits(result.transformed[name].characters, transformed.characters)
            add_edits(result.transformed[name].words, transformed.words)
    set_confusions(result, confusions)
    return result


def set_confusions(scores: Scores, confusions: Mapping[tuple[str, str], int]) -> None:
    """The commonest come first."""
    for (reference, output), count in sorted(confusions.items(), key=lambda row: (-row[1], row[0])):
        scores.confusions.add(reference=reference, output=output, count=count)


def add_edits(counts: EditCounts, more: EditCounts) -> None:
    counts.hits += more.hits
    counts.substitutions += more.substitutions
    counts.deletions += more.deletions
    counts.insertions += more.insertions


def _add_counts(counts: MutableMapping[str, int], more: Mapping[str, int]) -> None:
    for key in more:
        counts[key] += more[key]
