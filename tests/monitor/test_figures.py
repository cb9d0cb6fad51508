import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import CollectorRegistry

from foxing.monitor.figures import MAX_SOURCES, Figures
from foxing.monitor.history import History
from foxing.v1.item_pb2 import CAUSE_BAD_INPUT, FLAG_BLANK, Outcome

NOW = 1_800_000_000


def outcome(name, ago=1, collection="news", engine="default", **fields):
    return Outcome(
        id=f"{collection}/{engine}/{name}",
        collection=collection,
        engine=engine,
        finished_at=NOW - ago,
        **fields,
    )


def registry_of(outcomes, **options):
    history, registry = History(**options), CollectorRegistry()
    for each in outcomes:
        history.add(each)
    registry.register(Figures(history, lambda: NOW))
    return registry


def figure(registry, name, window="5m", collection="news", engine="default"):
    labels = {"collection": collection, "engine": engine, "window": window}
    return registry.get_sample_value(f"foxing_window_{name}", labels)


def samples(registry, name):
    return next(family.samples for family in registry.collect() if family.name == name)


def raised(outcomes):
    drift = samples(registry_of(outcomes), "foxing_drift")
    return {(each.labels["collection"], each.labels["signal"]) for each in drift if each.value}


def batch(count, ago, cer=0.02, collection="news", seconds=60, **fields):
    """Pages spread widely about an error rate, the last of which finished `ago`."""
    chance = random.Random(ago)
    return [
        outcome(
            f"{ago}-{number}",
            ago + seconds * number / count,
            collection,
            estimated_cer=min(1, cer * chance.lognormvariate(0, 0.8)),
            **fields,
        )
        for number in range(count)
    ]


def test_windows_go_by_when_items_finished_and_keep_sources_apart():
    registry = registry_of(
        [
            outcome("a", 10),
            outcome("b", 299, cause=CAUSE_BAD_INPUT),
            outcome("c", 301),
            outcome("d", 3601),
            outcome("a", 400, engine="kraken"),
            outcome("a", 4000, collection="idle"),
        ]
    )
    assert [figure(registry, "items", window) for window in ("5m", "1h")] == [2, 3]
    assert figure(registry, "items_per_second") == 2 / 300
    assert figure(registry, "failure_ratio") == 0.5
    assert figure(registry, "items", engine="kraken") == 0
    assert figure(registry, "failure_ratio", engine="kraken") is None
    assert figure(registry, "items", "1h", collection="idle") is None


def test_error_rates_are_sums_of_counts_not_means_of_rates():
    registry = registry_of(
        [
            outcome(
                "a", characters=10, estimated_cer=0.1, character_edits=1, reference_characters=10
            ),
            outcome("b", characters=990, estimated_cer=0, reference_characters=990),
            outcome("no estimate or reference", characters=5000),
        ]
    )
    assert figure(registry, "cer") == figure(registry, "estimated_cer") == pytest.approx(0.001)
    assert figure(registry, "confidence") is None


@given(st.lists(st.integers(0, 30)))
def test_any_repeats_in_any_order_count_once(numbers):
    registry = registry_of(
        outcome(n, ago=when % 200, characters=n) for when, n in enumerate(numbers)
    )
    assert (figure(registry, "items") or 0) == len(set(numbers))
    assert (figure(registry, "characters") or 0) == sum(set(numbers))


def test_a_retried_item_counts_once_as_done():
    failed = outcome("a", 20, cause=CAUSE_BAD_INPUT)
    registry = registry_of([failed, outcome("a", 10), failed])
    assert (figure(registry, "items"), figure(registry, "failed_items")) == (1, 0)


def test_a_full_history_forgets_the_oldest_whatever_order_they_came_in():
    recent = [outcome(f"recent {number}") for number in range(50)]
    old = [outcome(f"old {number}", 1000) for number in range(1000)]
    registry = registry_of(recent + old + recent, capacity=100)
    assert figure(registry, "items") == 50
    assert figure(registry, "items", "1h") <= 100


def test_labels_are_bounded_without_losing_a_count_or_a_drift():
    many = [each for n in range(70) for each in batch(90, 5, collection=f"{n}{'x' * 500}")]
    bad = batch(40, 9000, collection="small") + batch(40, 5, cer=0.3, collection="small")
    items = samples(registry_of(many + bad), "foxing_window_items")
    assert len(items) == 2 * (MAX_SOURCES + 1)
    assert max(len(each.labels["collection"]) for each in items) <= 100
    assert sum(each.value for each in items if each.labels["window"] == "5m") == 70 * 90 + 40
    assert ("small", "estimated_cer") in raised(many + bad)


def test_a_steady_noisy_feed_raises_nothing():
    assert raised(batch(20_000, 1, seconds=1800)) == set()


def test_a_collection_that_is_always_hard_raises_nothing():
    assert raised(batch(400, 2000) + batch(400, 1, cer=0.15, collection="fraktur")) == set()


def test_a_few_plates_or_a_book_printed_on_one_side_raise_nothing():
    plates = batch(35, 1) + batch(5, 2, cer=0.9)
    one_sided = batch(200, 100) + batch(200, 100.1, flags=[FLAG_BLANK])
    assert raised(batch(400, 2000) + one_sided + plates) == set()


@pytest.mark.parametrize(
    ("signal", "good", "bad"),
    [
        ("estimated_cer", {}, {"cer": 0.15}),
        ("failures", {}, {"cause": CAUSE_BAD_INPUT}),
        ("no_text", {}, {"flags": [FLAG_BLANK]}),
        ("confidence", {"confidence": 0.98}, {"confidence": 0.8}),
        ("cer", {"reference_characters": 99}, {"reference_characters": 99, "character_edits": 9}),
    ],
)
def test_a_scanner_that_turns_bad_after_a_weekend_is_named(signal, good, bad):
    others = batch(400, 30, collection="books")
    friday = batch(400, 60 * 3600, **good)
    assert raised(friday + others + batch(40, 1, seconds=7200, **bad)) == {("news", signal)}


@pytest.mark.parametrize(("ago", "is_raised"), [(600, True), (1200, False)])
def test_a_short_bad_batch_in_a_fast_feed_shows_for_a_quarter_of_an_hour(ago, is_raised):
    feed = batch(3000, ago + 10) + batch(70, ago, cer=0.2, seconds=5) + batch(3013, 1)
    assert bool(raised(feed)) == is_raised
