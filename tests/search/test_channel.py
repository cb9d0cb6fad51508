from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from foxing.document import channel
from foxing.document.channel import Channel
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.errors import BadItem

WORDS = st.text("abcm", max_size=7)


def test_the_costs_of_edits_add_up():
    known = Channel.from_chances({("m", "rn"): 0.1, ("e", "c"): 0.01, ("tt", "u"): 0.5})
    assert known.cost("rotterdam", "roucrdarn") == pytest.approx(-log(0.1 * 0.01 * 0.5))
    assert known.cost("darn", "dam") > known.cost("dam", "darn") > known.cost("dam", "dam") == 0
    assert known.cost_intact("memo") == pytest.approx(0.21)


def test_a_folded_model_prefers_look_alikes():
    generic = Channel(ConfusionModel.from_json(GENERIC.read_bytes()), str.casefold)
    assert generic.cost("james", "iames") < generic.cost("james", "xames")


@given(WORDS, WORDS)
def test_with_equal_chances_the_cost_is_the_edit_distance(reference, output):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(channel, "UNSEEN", (0.5, 0.5, 0.5))
        cost = Channel.from_chances({}).cost(reference, output)
    assert cost == pytest.approx(log(2) * Levenshtein.distance(reference, output))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"count": ', '"count": -', "count"), ('"profile"', '"p"', "profile"), (": 1,", ": 2,", "2")],
)
def test_a_faulty_confusion_model_names_its_fault(old, new, cause):
    with pytest.raises(BadItem, match=cause):
        ConfusionModel.from_json(GENERIC.read_text("utf-8").replace(old, new, 1).encode())
