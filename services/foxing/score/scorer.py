"""Counts the errors in an alignment."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Hamming

from foxing.document.alignments import differences, output_spans, reference_spans, uncovered
from foxing.document.edits import comparable, count_edits, fewest_edits
from foxing.document.profiles import Profile, profile_named
from foxing.document.scores import add_edits, set_confusions
from foxing.score.order import order_edits
from foxing.score.transforms import count_transformed
from foxing.v1.score_pb2 import METHOD_EXACT, Alignment, Scores, Tally

#: The most characters on either side of a confusion.
MAX_CONFUSION = 3


def score(alignment: Alignment) -> Scores:
    profile = profile_named(alignment.profile)
    scores = Scores(profile=profile.name, method=alignment.method)
    reference, output = alignment.reference, alignment.output
    pairs = [
        (reference[b.reference_start : b.reference_end], output[b.output_start : b.output_end])
        for b in alignment.blocks
    ]
    _count_characters(scores, alignment, profile)
    _count_confusions(scores, alignment, profile)
    _count_words(scores, pairs, profile)
    if profile.transformed:
        count_transformed(scores, pairs)
    if alignment.method == METHOD_EXACT:
        scores.order_edits = order_edits(alignment, profile)
        units = profile.characters(reference), profile.characters(output)
        if len(units[0]) == len(units[1]):
            scores.hamming_distance = Hamming.distance(*comparable(*units))
    else:
        scores.unaligned_reference = _left_out(reference, reference_spans(alignment), profile)
        scores.unaligned_output = _left_out(output, output_spans(alignment), profile)
        scores.moves = sum(a.output_start > b.output_start for a, b in pairwise(alignment.blocks))
    return scores


def _count_characters(scores: Scores, alignment: Alignment, profile: Profile) -> None:
    reference, output = alignment.reference, alignment.output
    occurrences: Counter[str] = Counter()
    misread: list[str] = []
    substitutions = insertions = 0
    for block in alignment.blocks:
        occurrences.update(
            profile.characters(reference[block.reference_start : block.reference_end])
        )
        for edit in block.edits:
            lost = reference[edit.reference_start : edit.reference_end]
            added = output[edit.output_start : edit.output_end]
            if lost:
                characters = profile.characters(lost)
                misread += characters
                substitutions += len(characters) if added else 0
            else:
                insertions += len(profile.characters(added))
    counts = scores.characters
    counts.hits = occurrences.total() - len(misread)
    counts.substitutions, counts.insertions = substitutions, insertions
    counts.deletions = len(misread) - substitutions
    _fill(scores.by_character, occurrences, misread)


def _count_confusions(scores: Scores, alignment: Alignment, profile: Profile) -> None:
    reference, output = alignment.reference, alignment.output
    found = Counter(
        (reference[start:end], output[output_start:output_end])
        for block in alignment.blocks
        for start, end, output_start, output_end in differences(block)
    )
    short = {
        pair: count
        for pair, count in found.items()
        if all(len(profile.characters(side)) <= MAX_CONFUSION for side in pair)
    }
    set_confusions(scores, short)


def _count_words(scores: Scores, pairs: list[tuple[str, str]], profile: Profile) -> None:
    in_reference: Counter[str] = Counter()
    in_output: Counter[str] = Counter()
    misread: list[str] = []
    for reference, output in pairs:
        reference_words, output_words = profile.words(reference), profile.words(output)
        in_reference.update(reference_words)
        in_output.update(output_words)
        edits = fewest_edits(reference_words, output_words)
        add_edits(scores.words, count_edits(edits, len(reference_words)))
        for start, end, _, _ in edits:
            misread += reference_words[start:end]
    in_output.subtract(in_reference)
    scores.bag_of_words_difference = sum(map(abs, in_output.values()))
    _fill(scores.by_word, in_reference, misread)


def _fill(tally: Tally, occurrences: Counter[str], misread: Sequence[str]) -> None:
    tally.occurrences.update(occurrences)
    tally.errors.update(Counter(misread))


def _left_out(text: str, spans: list[tuple[int, int]], profile: Profile) -> int:
    gaps = uncovered(spans, len(text))
    return sum(len(profile.characters(text[start:end])) for start, end in gaps)
