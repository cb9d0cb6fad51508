import csv
import io
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from foxing.report.html import write_standalone
from foxing.report.outputs import write_item, write_totals
from foxing.report.pairing import Contestant, compare, measure_pages
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Flag, Item
from foxing.v1.quality_pb2 import REREAD_REPLACED
from tests.report.items import done, estimated, failed, outbreak, scanned, write_run
from tests.support.needs import program

MARKUP = "</script><!--<img/src=x/onerror=document.title='broken'>&amp;${x}$data#?%41"


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a report with no network. Any script error, or request that leaves the disk, fails."""
    context = browser.new_context(offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent))

    def open_report(path):
        page.goto(path.as_uri())
        return page

    yield open_report
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    leith = [("LOC", "Leith"), ("PER", "James\nOrrock")]
    items = [
        done("blank", "", flags=[Flag.FLAG_BLANK]),
        done("page 10", "ferry runs late", "ferry runs late"),
        scanned(
            done(
                "page 2",
                "𝔄 Leith: James\nOrrock is hore",
                "𝔄 Leith: James\nOrrock is here",
                entities=leith,
            )
        ),
        done("picture", "", flags=[Flag.FLAG_UNREAD]),
        done("smudge", "lovv tidc", "low tide"),
        failed("torn"),
    ]
    return write_run(items, tmp_path_factory.mktemp("run"))


def names(page):
    return page.locator("#list tbody a")


def open_page(page, name):
    page.locator("#list").get_by_role("link", name=name, exact=True).click()
    expect(page.locator("#page-name")).to_have_text(name)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_it_shows_totals_and_plots_and_the_worst_pages_first(visit, report):
    page = visit(report)
    expect(page.get_by_role("heading", level=1)).to_have_text("5 pages done, 1 failed")
    expect(page.locator("#totals")).to_contain_text(f"{4 / 52:.2%}")
    expect(page.locator("#confusions")).to_contain_text("w → vv")
    expect(page.locator("#classes")).to_contain_text("Small letter")
    expect(names(page)).to_have_text(["torn", "picture", "smudge", "page 2", "page 10", "blank"])


def test_without_references_the_least_confident_come_first(visit, tmp_path):
    items = [done(name, confidence=value) for name, value in [("a", 0.9), ("b", 0.4), ("c", 0.7)]]
    page = visit(write_run(items, tmp_path))
    expect(names(page)).to_have_text(["b", "c", "a"])
    expect(page.locator("#distribution h2")).to_have_text("Confidence")
    expect(page.get_by_role("button", name="CER")).to_have_count(0)


def test_the_work_list_goes_by_what_reading_again_would_repair_and_can_be_saved(visit, tmp_path):
    pages = [("ours", 0.3, 0), ("=short", 0.2, 12.4), ("long", 0.1, 300), ("clean", 0.01, 0)]
    items = [estimated(done(name), cer, gain) for name, cer, gain in pages]
    items[0].quality.reread, items[0].quality.other_cer = REREAD_REPLACED, 0.45
    page = visit(write_run(items, tmp_path))
    expect(names(page)).to_have_text(["long", "=short", "ours", "clean"])
    expect(page.locator("#list .interval").first).to_have_text("5.0% to 20.0%")
    expect(page.locator("#totals")).to_contain_text("Estimated CER15.")
    with page.expect_download() as saved:
        press(page, "Save as CSV")
    rows = csv.DictReader(io.StringIO(saved.value.path().read_text("utf-8-sig")))
    assert [(row["name"], row["gain"]) for row in rows][:2] == [
        ("long", "300"),
        ("'=short", "12"),
    ]
    open_page(page, "ours")
    expect(page.locator(".notice")).to_contain_text("replaced OCR with an estimated CER of 45.0%")


def test_links_events_and_corrections_are_shown(visit, tmp_path):
    page = visit(write_run([scanned(outbreak()), done("quiet")], tmp_path))
    entry = page.get_by_role("link", name="Port of Leith (Q1)")
    expect(entry).to_have_attribute("href", "https://example.org/Q1")
    expect(page.locator("#event-list")).to_contain_text("disease cholera location United Kingdom")
    page.get_by_label("Search").fill("1832-02")
    page.get_by_role("link", name="epidemic in gazette").click()
    assert page.locator("#text").text_content() == "𝔄 Cholera at Leith\nsince the spring"
    expect(page.locator("#text .in-event")).to_have_text("Cholera")
    expect(page.locator("#text .corrected")).to_have_text("h")
    expect(page.locator("#scan .events rect")).to_have_count(1)
    press(page, "Events")
    expect(page.locator("#reading tbody")).to_contain_text("United Kingdom")
    press(page, "Corrections")
    assert page.locator("#reading :is(del, ins)").all_text_contents() == ["b", "h"]


def test_only_a_web_address_becomes_a_link(visit, tmp_path):
    page = visit(write_run([outbreak(uri="javascript:void(0)")], tmp_path))
    expect(page.locator("#name-list")).to_contain_text("Port of Leith")
    expect(page.get_by_role("link", name="Port of Leith")).to_have_count(0)


def test_text_read_on_a_blank_page_counts_among_the_worst(visit, tmp_path):
    items = [
        done("poor", "xx", "ab"),
        done("specks", "x", ""),
        done("lost", "", "a", flags=[Flag.FLAG_BLANK]),
        done("good", "a", "a"),
    ]
    listed = names(visit(write_run(items, tmp_path))).all_text_contents()
    assert (listed[0], listed[-1]) == ("specks", "good")


def test_the_list_sorts_and_filters(visit, report):
    page = visit(report)
    press(page, "Page")
    expect(names(page)).to_have_text(["blank", "page 2", "page 10", "picture", "smudge", "torn"])
    press(page, "CER")
    press(page, "CER")
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("CER")
    assert names(page).all_text_contents()[:3] == ["page 10", "page 2", "smudge"]
    page.get_by_label("Find").fill("TRUNCATED")
    expect(names(page)).to_have_text(["torn"])
    page.get_by_label("Find").fill("")
    page.get_by_label("Status").select_option("unread")
    expect(names(page)).to_have_text(["picture"])
    page.get_by_label("Status").select_option("")
    press(page, "Character error rate 20+%: 1 page")
    expect(names(page)).to_have_text(["smudge"])


def test_a_page_shows_its_scan_boxes_entities_and_differences(visit, report):
    page = visit(report)
    open_page(page, "page 2")
    scan = page.locator("#scan svg")
    picture = Image.open(io.BytesIO(scan.screenshot())).convert("L")
    assert picture.getpixel((picture.width // 2, picture.height // 2)) == pytest.approx(90, abs=3)
    expect(page.locator("#scan .entities rect")).to_have_count(3)
    # The first letter takes two UTF-16 units, which must not shift the spans after it.
    assert page.locator("#text mark").all_text_contents() == ["Leith", "James\nOrrock"]
    page.locator("#text").get_by_text("hore").hover()
    expect(page.locator("#pointer")).to_have_attribute("x", "100")
    expect(page.locator("#scan .words")).to_be_hidden()
    page.get_by_label("Words").check()
    expect(page.locator("#scan .words")).to_be_visible()
    press(page, "Differences")
    expect(page.locator("#differences del")).to_have_text("e")
    expect(page.locator("#differences ins")).to_have_text("o")


def test_the_differences_hold_both_texts_whole(visit, tmp_path):
    reference, output = "abcdefg hij\nklmnop", "XbXdeXX hi\nkYlmYop!"
    page = visit(write_run([done("quay", output, reference)], tmp_path))
    open_page(page, "quay")
    press(page, "Differences")
    without = """(all, tag) => [...all.childNodes]
        .filter(node => node.localName != tag).map(node => node.textContent).join("")"""
    shown = [page.locator("#differences").evaluate(without, tag) for tag in ("ins", "del")]
    assert [text.replace("␣", " ").replace("↵", "\n") for text in shown] == [reference, output]


def test_the_keyboard_turns_pages_and_a_link_reopens_one(visit, report):
    page = visit(report)
    open_page(page, "torn")
    expect(page.locator("#page-body")).to_contain_text("the image is truncated")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#page-body")).to_contain_text("no text came back")
    page.reload()
    expect(page.locator("#page-name")).to_have_text("picture")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="picture")).to_be_focused()


def test_it_fits_a_phone(visit, report):
    page = visit(report)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    open_page(page, "page 2")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("standalone", [False, True])
def test_users_text_stays_text(visit, tmp_path, standalone):
    item = done(MARKUP, f"a {MARKUP}", "a", entities=[(MARKUP, MARKUP)])
    item.document.warnings.append(MARKUP)
    item.document.entities[0].links.add(id=MARKUP, label=MARKUP, uri=f"https://{MARKUP}")
    item.document.events.add(type=MARKUP, arguments=[{"role": MARKUP, "value": MARKUP}])
    items = [item, failed("torn", MARKUP)]
    if standalone:
        write_standalone(items, tmp_path / "report.html", MARKUP)
    else:
        write_run(items, tmp_path)
    page = visit(tmp_path / "report.html")
    expect(page.locator(".cause")).to_have_text(MARKUP)
    open_page(page, MARKUP)
    expect(page.locator("#text mark")).to_have_text(MARKUP)
    expect(page.locator(".notice").last).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_a_text_without_layout_has_no_scan(visit, tmp_path):
    page = visit(write_run([Item(name="note", document=Document(text="low\ntide"))], tmp_path))
    open_page(page, "note")
    assert page.locator("#text").text_content() == "low\ntide"
    expect(page.locator("#scan")).to_have_count(0)


def test_a_report_parted_from_its_folder_says_so(visit, report, tmp_path):
    shutil.copy(report, tmp_path)
    page = visit(tmp_path / "report.html")
    open_page(page, "smudge")
    expect(page.locator("#page-body")).to_contain_text("Keep the folder named report")


def test_an_empty_run_has_a_report(visit, tmp_path):
    expect(visit(write_run([], tmp_path)).locator("#headline")).to_have_text("No pages yet")


def test_ten_thousand_pages_load_one_screenful_and_one_page(visit, tmp_path):
    worst = done("7777", "lovv tide", "low tide")
    plain = done("", "low tide", "low tide")

    def items():
        for number in range(10_000):
            plain.name = str(number)
            yield worst if number == 7777 else plain

    write_item(worst, tmp_path)
    write_totals(items(), tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 1_200_000
    page = visit(tmp_path / "report.html")
    expect(page.locator("#shown")).to_have_text("1–100 of 10,000")
    assert page.locator("*").count() < 2000
    open_page(page, "7777")
    expect(page.locator("#text")).to_have_text("lovv tide")
    page.go_back()
    press(page, "Later")
    expect(page.locator("#shown")).to_have_text("101–200 of 10,000")


def test_engines_stand_side_by_side_with_links_to_where_they_differ(visit, tmp_path):
    runs = {
        ".": [done(f"page {number}", "lovv tide", "low tide") for number in range(6)],
        "engines/new": [done(f"page {number}", "low tide", "low tide") for number in range(6)],
    }
    contestants = [
        Contestant(name, folder, 0, measure_pages(items))
        for name, (folder, items) in zip(("old", "new"), runs.items(), strict=True)
    ]
    write_run(runs["engines/new"], tmp_path / "engines/new")
    page = visit(write_run(runs["."], tmp_path, compare(contestants)))
    expect(page.locator("#comparison .better")).to_have_text("−25.00 (−25.00 to −25.00) better")
    page.get_by_text("new is better on 6 pages and worse on 0").click()
    page.get_by_role("link", name="0 errors").first.click()
    expect(page.locator("#text")).to_have_text("low tide")


def test_the_index_finds_a_name_and_leads_to_its_page(visit, report):
    page = visit(report)
    expect(page.locator("#name-list tbody th")).to_have_text(["James Orrock", "Leith"])
    page.get_by_label("Look up").fill("leith")
    expect(page.locator("#name-list tbody th")).to_have_text(["Leith"])
    page.get_by_role("link", name="Leith in page 2").click()
    expect(page.locator("#page-name")).to_have_text("page 2")
