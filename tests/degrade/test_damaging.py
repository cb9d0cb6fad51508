import io
import tracemalloc

import cv2
import numpy as np
import pytest

from foxing.degrade.conditions import conditions_named, written_out
from foxing.degrade.effects import degrade
from foxing.degrade.render.pages import Printer, Style
from foxing.degrade.sheet import Sheet
from foxing.degrade.stage import DegradeStage
from foxing.document.blobs import blob_of_bytes
from foxing.document.images import decode_page, encode_losslessly
from foxing.errors import BadItem, WrongCall
from foxing.runtime.plugins import plugin_class, plugin_names
from foxing.v1.item_pb2 import Item
from tests.support.printing import STORIES
from tests.support.servers import ROOT

#: A strength at which each kind plainly shows.
STRONG = {"bleed": 0.4, "blur": 1, "character": 1, "phantom": 0.8}
STRONG |= {"jpeg": 0.95, "light": 0.6, "resolution": 0.6, "skew": 0.3}


def printed(dpi=144):
    return next(Printer(Style(dpi=dpi)).pages(" ".join(STORIES))).pixels


PAGE = printed()
with (ROOT / "examples/pages/harbour.jpg").open("rb") as file:
    SCAN = decode_page(file).pixels


def damaged(written, page=PAGE, seed=0):
    return degrade(page, 144, conditions_named(written, seed)[0]).pixels


def change(written, page=PAGE):
    back = cv2.resize(damaged(written, page), page.shape[::-1])
    return cv2.absdiff(back, page).mean()


def test_these_are_all_the_kinds():
    assert plugin_names("degradation") == sorted(STRONG)


@pytest.mark.parametrize("page", [PAGE, SCAN], ids=["print", "scan"])
@pytest.mark.parametrize("kind", STRONG)
def test_damage_grows_from_nothing_with_the_strength(kind, page):
    changes = [change(f"{kind}:{STRONG[kind] * share}", page) for share in (0, 0.2, 0.6, 1)]
    assert changes[0] == 0
    assert changes == sorted(set(changes))


@pytest.mark.parametrize("method", ["box", "median"])
def test_windows_of_whole_pixels_still_blur_continuously(method):
    changes = [change(f"blur:{strength}:method={method}") for strength in (0.4, 0.42, 0.44)]
    assert changes == sorted(set(changes))


def test_blur_can_keep_to_a_band():
    tall = np.vstack([PAGE[48:-48]] * 4)
    assert change("blur:1:share=0.3", tall) / change("blur:1", tall) == pytest.approx(0.3, abs=0.07)


@pytest.mark.parametrize("kind", ["bleed", "blur", "character", "phantom"])
def test_damage_scales_with_the_strokes(kind):
    large = printed(432)
    assert Sheet.measured(large, 1).stroke / Sheet.measured(PAGE, 1).stroke == pytest.approx(3, 0.1)
    written = f"{kind}:{STRONG[kind]}"
    assert 0.6 < change(written, large) / change(written) < 1.6


def test_each_kind_does_what_it_is_named_for():
    assert (damaged("bleed:0.2") <= PAGE).all()
    assert (PAGE - damaged("bleed:0.2")).max() == 51
    spotted = damaged("character:1")
    assert (spotted[PAGE < 50] > 200).any()
    assert (spotted[PAGE == 255] < 80).any()
    haunted = damaged("phantom:1")
    assert (haunted <= PAGE).all()
    far_from_ink = cv2.erode(PAGE, np.ones((25, 25), np.uint8)) == 255
    assert (haunted[far_from_ink] == 255).all()
    assert (spotted[far_from_ink] == 255).all()
    assert (255.0 - damaged("skew:30")).sum() == pytest.approx((255.0 - PAGE).sum(), rel=0.05)


def test_the_bytes_depend_on_the_seed_and_not_on_what_came_before():
    before, first = PAGE.copy(), damaged("LEV-MIX")
    damaged("LEV-MIX", SCAN)
    assert np.array_equal(damaged("LEV-MIX"), first)
    assert not np.array_equal(damaged("LEV-MIX", seed=1), first)
    assert np.array_equal(PAGE, before)


@pytest.mark.parametrize("kind", STRONG)
def test_odd_pages_take_the_greatest_strength(kind):
    noise = np.random.default_rng(0).integers(0, 256, (40, 50), np.uint8)
    halves = np.repeat(np.uint8([[0, 255]]), 20, axis=1).repeat(30, axis=0)
    flat = [np.full(shape, grey, np.uint8) for shape in ((1, 1), (30, 2)) for grey in (0, 255)]
    for page in (noise, noise[:1], noise[:, :1], halves, *flat):
        result = damaged(f"{kind}:{plugin_class('degradation', kind).strongest}", page)
        assert (result.dtype, result.ndim, result.size > 0) == (np.uint8, 2, True)


@pytest.mark.parametrize("kind", STRONG)
def test_arrays_take_under_25_bytes_a_pixel(kind):
    page = np.vstack([PAGE] * 3)
    damaged(f"{kind}:0.1")
    tracemalloc.start()
    damaged(f"{kind}:{STRONG[kind]}", page)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25 * page.size


def test_the_stage_replaces_the_scan_and_keeps_its_resolution_true():
    item = Item(scan={"image": blob_of_bytes(encode_losslessly(PAGE)), "dpi": 144})
    item.request.degradation.CopyFrom(conditions_named("character:1+resolution:0.4")[0])
    DegradeStage()(item)
    pixels = decode_page(io.BytesIO(item.scan.image.data)).pixels
    assert np.array_equal(pixels, damaged("character:1+resolution:0.4"))
    assert item.scan.dpi == pytest.approx(144 * len(pixels) / len(PAGE), rel=0.01)
    item.request.degradation.effects[0].strength = float("nan")
    with pytest.raises(BadItem, match="strength of character"):
        DegradeStage()(item)


def test_the_papers_conditions_sweeps_and_files(tmp_path):
    hamdi = {each.condition: each for each in conditions_named("hamdi,lev-mix")}
    assert (len(hamdi), len(conditions_named("boros"))) == (10, 6)
    firsts = {written_out(each.effects) for name, each in hamdi.items() if name.endswith("-1")}
    assert set(written_out(hamdi["LEV-MIX"].effects).split("+")) == firsts
    swept = [each.condition for each in conditions_named("blur:0.5..1/3+skew:2")]
    assert swept == ["blur:0.5+skew:2", "blur:0.75+skew:2", "blur:1+skew:2"]
    example = ROOT / "examples/conditions.toml"
    assert conditions_named(str(example))[-1].condition == "out of focus blur:1.4"
    (tmp_path / "w.toml").write_text(example.read_text(), "utf-16", newline="\r\n")
    assert conditions_named(str(tmp_path / "w.toml")) == conditions_named(str(example))


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("LEV-3", "LEV-MIX"),
        ("rust:1", "bleed, blur"),
        ("blur:9", "from 0 to 5"),
        ("blur:-1", "KIND:STRENGTH"),
        ("blur:1..2/1", "KIND:FIRST"),
        ("blur:1:shape=round", "method, share"),
        ("blur:0..1/999+skew:0..9/999", "at most 200"),
        ("absent.toml", "cannot be read"),
        (",", "needs a condition"),
    ],
)
def test_a_wrong_condition_is_refused_with_advice(written, advice):
    with pytest.raises(WrongCall, match=advice):
        conditions_named(written)
