import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from benchmarks.compare import recovered_share
from foxing.align import aligner
from foxing.align.aligner import align
from foxing.document.alignments import Kind, output_spans, reference_spans, stretches
from foxing.document.profiles import PROFILES
from foxing.document.projection import Projection
from foxing.document.scores import edit_count, rates
from foxing.v1.score_pb2 import METHOD_ANCHORED, METHOD_EXACT
from tests.support.samples import misread, prose, scored

texts = st.lists(st.sampled_from([*"ab \nſ-", "q\u0307", "e\u0301", "👩‍🔬", "the pier "])).map(
    "".join
)
BOOK = prose(60_000)


def rebuilt(alignment, block):
    pieces, done = [], block.reference_start
    for edit in block.edits:
        pieces.append(alignment.reference[done : edit.reference_start])
        pieces.append(alignment.output[edit.output_start : edit.output_end])
        done = edit.reference_end
    return "".join(pieces) + alignment.reference[done : block.reference_end]


def check_sound(alignment):
    for block in alignment.blocks:
        assert rebuilt(alignment, block) == alignment.output[block.output_start : block.output_end]
    for spans in (reference_spans(alignment), sorted(output_spans(alignment))):
        offsets = [offset for span in spans for offset in span]
        assert offsets == sorted(offsets)
    assert "".join(each.reference for each in stretches(alignment)) == alignment.reference
    assert sorted("".join(each.output for each in stretches(alignment))) == sorted(alignment.output)


@given(
    texts, texts, st.sampled_from(list(PROFILES)), st.sampled_from([METHOD_EXACT, METHOD_ANCHORED])
)
def test_applying_the_edits_rebuilds_the_output(reference, output, profile, method):
    check_sound(align(reference, output, profile, method))


@given(st.integers(0, 999), st.sampled_from([0, 0.1, 0.4]), st.sampled_from([20, 300]))
def test_anchored_blocks_never_overlap_however_the_text_was_cut_up(seed, noise, width):
    lines = textwrap.wrap(BOOK[seed : seed + 12 * width], width)
    kept = random.Random(seed).choices(lines, k=len(lines))
    check_sound(align("\n".join(lines), misread("\n".join(kept), noise, seed), "", METHOD_ANCHORED))


@given(texts, texts)
def test_the_distance_is_that_of_the_textbook_algorithm(reference, output):
    strict = PROFILES["strict"]
    left, right = (strict.characters(strict.fold(text)) for text in (reference, output))
    row = list(range(len(right) + 1))
    for index, character in enumerate(left, 1):
        above, row = row, [index]
        for column, other in enumerate(right):
            row.append(
                min(row[-1] + 1, above[column + 1] + 1, above[column] + (character != other))
            )
    assert edit_count(scored(reference, output).characters) == row[-1]


@pytest.mark.parametrize(
    ("reference", "output"),
    [
        (BOOK, misread(BOOK, 0.05)),
        (BOOK, BOOK[:9000] + BOOK[9400:30_000] + BOOK[9000:9400] + BOOK[30_000:]),
        (BOOK[:300] * 100, misread(BOOK[:300] * 99, 0.01)),
    ],
    ids=["noisy", "moved", "repetitive"],
)
def test_long_texts_are_exact_too(reference, output):
    exact = Levenshtein.distance(reference, output, score_hint=1)
    assert edit_count(scored(reference, output).characters) == exact


def test_only_texts_over_the_limit_are_anchored_by_default(monkeypatch):
    monkeypatch.setattr(aligner, "MAX_EXACT", 1000)
    assert align(BOOK[:1000], BOOK[:1000]).method == METHOD_EXACT
    assert align(BOOK[:1001], BOOK[:1000]).method == METHOD_ANCHORED


@pytest.mark.parametrize("noise", [0, 0.05, 0.4])
def test_anchored_figures_match_exact_ones_on_text_in_order(noise):
    output = misread(BOOK, noise)
    anchored, exact = scored(BOOK, output, method=METHOD_ANCHORED), scored(BOOK, output)
    assert anchored.unaligned_reference == anchored.moves == 0
    assert rates(anchored)["cer"] == pytest.approx(rates(exact)["cer"], abs=0.001)
    assert rates(anchored)["wer"] == pytest.approx(rates(exact)["wer"], abs=0.005)


def test_a_missing_page_and_a_strange_one_are_reported_and_not_counted_as_errors():
    output = BOOK[:10_000] + BOOK[13_000:40_000] + prose(2000, seed=1) + BOOK[40_000:]
    scores = scored(BOOK, misread(output, 0.03), method=METHOD_ANCHORED)
    assert scores.unaligned_reference == pytest.approx(3000, abs=30)
    assert scores.unaligned_output == pytest.approx(2000, abs=30)
    assert rates(scores)["cer"] == pytest.approx(0.03, abs=0.003)


def test_unrelated_texts_have_no_anchored_rate():
    scores = scored(BOOK[:5000], "0123456789" * 500, method=METHOD_ANCHORED)
    assert scores.unaligned_reference == 5000
    assert rates(scores)["cer"] is None


def test_text_that_only_repeats_itself_is_aligned():
    alignment = align("ab " * 30_000, "ab " * 29_000, method=METHOD_ANCHORED)
    check_sound(alignment)
    assert sum(len(each.output) for each in stretches(alignment) if each.kind is Kind.SAME) > 86_000


@pytest.mark.parametrize(("width", "noise"), [(600, 0.02), (600, 0.25), (120, 0.05)])
def test_shuffled_paragraphs_keep_their_pairs(width, noise):
    paragraphs = [f"{line}\n" for line in textwrap.wrap(BOOK, width)]
    outputs = [misread(each, noise, seed) for seed, each in enumerate(paragraphs)]
    assert recovered_share(paragraphs, outputs) >= 0.98


def test_spans_project_both_ways_through_the_folding():
    reference, output = (
        "« Ge\u0301rard » ſailed to Rotter-\ndam today",
        '"Gerard" sailed Rotterdarn today',
    )
    projection = Projection(align(reference, output, "historical"), reference, output)
    for name, read_as in (("Ge\u0301rard", "Gerard"), ("Rotter-\ndam", "Rotterdarn")):
        span = reference.index(name), reference.index(name) + len(name)
        [(start, end)] = projection.to_output(*span)
        assert output[start:end] == read_as
        assert projection.to_reference(start, end) == [span]


def test_spans_follow_moved_blocks_and_vanish_with_lost_ones():
    first, second, lost = (BOOK[start : start + 1000] + "\n" for start in (0, 2000, 4000))
    reference, output = first + second + lost, second + first
    projection = Projection(align(reference, output, method=METHOD_ANCHORED), reference, output)
    assert projection.to_output(10, 20) == [(1011, 1021)]
    assert projection.to_reference(10, 20) == [(1011, 1021)]
    assert projection.to_output(991, 1011) == [(1992, 2002), (0, 10)]
    assert projection.to_output(2500, 2510) == []
