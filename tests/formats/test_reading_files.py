import io

import pytest

from foxing.document import formats
from foxing.document.formats import UnknownFormat, has_no_text
from foxing.errors import BadItem
from tests.support.samples import (
    alto,
    alto_block,
    corners,
    equivalent,
    hocr,
    lines_of,
    page,
    page_line,
    page_region,
    read,
)

ZURICH = {
    "alto": alto(alto_block("to Zürich", "by sea")),
    "page": page(page_region("r", "to Zürich", "by sea")),
    "hocr": hocr('<p class="ocr_line">to\nZürich</p>\n<p class="ocr_line">by sea</p>'),
    "abbyy": "<document><page><block><text><par><line><formatting>to Zürich</formatting></line>\n"
    "<line><formatting>by sea</formatting></line></par></text></block></page></document>",
    "tei": "<TEI><text><body><p>to\n  Zürich<lb/> by sea</p></body></text></TEI>",
}


def string(hpos, more=""):
    return f'<String CONTENT="Quay" HPOS="{hpos}" VPOS="0" WIDTH="{hpos}" HEIGHT="{hpos}" {more}/>'


@pytest.mark.parametrize("kind", ZURICH)
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1", "windows-1252"])
def test_encoding_line_ends_and_suffix_change_nothing(kind, encoding):
    declared = f'<?xml version="1.0" encoding="{encoding}"?>\n{ZURICH[kind]}'
    document = read(declared.replace("\n", "\r\n").encode(encoding), "PAGE.XML")
    assert document == read(ZURICH[kind])
    assert document.text == "to Zürich\nby sea"


@pytest.mark.parametrize("saved", ["Quay\nwall", "\ufeffQuay\r\nwall\r\n", "Quay\rwall\r"])
def test_plain_text_reads_the_same_however_it_was_saved(saved):
    assert read(saved, "a.txt").text == "Quay\nwall"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_its_mark_is_read(encoding):
    assert read("\ufeffZürich\r\n港\r\n".encode(encoding), "a.txt").text == "Zürich\n港"


@pytest.mark.parametrize("kind", ZURICH)
@pytest.mark.parametrize("name", ["page.xml", "page.txt"])
@pytest.mark.parametrize(
    ("mark", "declared", "encoding"),
    [("\ufeff", "UTF-8", "utf-16-be"), ("\ufeff\r\n", "latin1", "utf-8"), ("", "utf-16", "utf-8")],
)
def test_a_stale_declaration_changes_nothing(kind, name, mark, declared, encoding):
    saved = f'{mark}<?xml version="1.0" encoding="{declared}"?>{ZURICH[kind]}'.encode(encoding)
    assert read(saved, name).text == "to Zürich\nby sea"


def test_a_late_accent_is_still_utf8():
    assert read("a" * 1100 + " Zürich", "a.txt").text.endswith(" Zürich")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-32", "utf-16-le"])
def test_other_encodings_of_plain_text_are_named_not_guessed(encoding):
    with pytest.raises(BadItem, match=r"a\.txt: .*save it as UTF-8"):
        read("to\nZürich".encode(encoding), "a.txt")


@pytest.mark.parametrize("name", ["page.xml", "page.txt"])
def test_xml_that_was_cut_off_is_refused_with_its_line(name):
    with pytest.raises(BadItem, match=rf"{name}: broken XML.*line 4"):
        read(ZURICH["alto"].partition("Zürich")[0], name)


def test_hocr_that_was_cut_off_is_refused():
    with pytest.raises(BadItem, match="broken XML"):
        read(ZURICH["hocr"][:-25], "page.hocr")


@pytest.mark.parametrize("content", ["<mods/>", "<html><p>Hello</p></html>", "<document/>"])
def test_other_markup_is_an_unknown_format(content):
    with pytest.raises(UnknownFormat):
        read(content)


def test_external_entities_are_refused(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    declaration = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(BadItem, match="entities"):
        read(f"{declaration}<TEI><text><p>&x;</p></text></TEI>")


def test_an_external_definition_is_never_loaded(tmp_path):
    (definition := tmp_path / "tei.dtd").write_text('<!ENTITY x "hidden">')
    with pytest.raises(BadItem, match="entity"):
        read(f'<!DOCTYPE TEI SYSTEM "{definition.as_uri()}"><TEI><text><p>&x;</p></text></TEI>')


@pytest.mark.parametrize("depth", [1, 12])
def test_entities_are_never_expanded(depth):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(depth))
    content = alto(alto_block(f'<String CONTENT="&e{depth};"/>'))
    with pytest.raises(BadItem, match="entit"):
        read(f'<!DOCTYPE alto [<!ENTITY e0 "ha">{nested}]>{content}')


def test_nesting_and_size_are_limited(monkeypatch):
    with pytest.raises(BadItem, match="nested"):
        read(f"<TEI>{'<div>' * 5000}{'</div>' * 5000}</TEI>")
    monkeypatch.setattr(formats.plain, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(BadItem, match="1 MiB"):
        formats.read_document(io.BytesIO(b"a" * (2**20 + 1)), "a.txt")


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_version_of_alto_is_read(version):
    assert read(alto(alto_block("low tide"), version=version)).text == "low tide"


@pytest.mark.parametrize(
    ("unit", "position", "dpi", "pixels"),
    [("pixel", "12.5", None, 12), ("mm10", 254, 300, 300), ("inch1200", 1200, 400, 400)],
)
def test_alto_units_become_pixels(unit, position, dpi, pixels):
    document = read(alto(alto_block(string(position)), unit), dpi=dpi)
    assert lines_of(document)[0].words[0].box.left == pixels
    assert not document.warnings


def test_an_assumed_resolution_is_recorded():
    assert "300 dpi was assumed" in read(alto(alto_block(string(254)), "mm10")).warnings[0]


@pytest.mark.parametrize("position", ["", "NaN", "1e99", "-5", "wide"])
def test_odd_alto_geometry_costs_no_text(position):
    assert read(alto(alto_block(string(position, 'WC="7000"')), page="")).text == "Quay"


def test_alto_follows_its_reading_order():
    order = '<ReadingOrder><OrderedGroup><ElementRef REF="b"/></OrderedGroup></ReadingOrder>'
    blocks = alto_block("Fares", name="a") + alto_block("Tides", name="b")
    assert read(alto(blocks, head=order)).text == "Tides\nFares"


def test_the_first_of_altos_reading_orders_counts_and_may_name_words():
    groups = "".join(f'<OrderedGroup><ElementRef REF="{o}"/></OrderedGroup>' for o in ("t a", "t"))
    blocks = alto_block("Fares", name="a") + alto_block('<String ID="t" CONTENT="Tides"/>')
    assert read(alto(blocks, head=f"<ReadingOrder>{groups}</ReadingOrder>")).text == "Tides\nFares"


@pytest.mark.parametrize(
    ("following", "order"), [({"a": "c", "c": "b"}, "acbd"), ({"a": "b", "b": "a"}, "cdab")]
)
def test_older_alto_follows_each_blocks_next(following, order):
    blocks = "".join(alto_block(name, name=name) for name in "abcd")
    for name, other in following.items():
        blocks = blocks.replace(f' ID="{name}"', f' ID="{name}" IDNEXT="{other}"')
    assert read(alto(blocks, version=2)).text.split() == list(order)


def test_older_altos_baseline_is_one_height():
    block = alto_block(string(10)).replace(
        "<TextLine>", '<TextLine BASELINE="8" HPOS="10" VPOS="0" WIDTH="30" HEIGHT="10">'
    )
    assert [(p.x, p.y) for p in lines_of(read(alto(block)))[0].baseline] == [(10, 8), (40, 8)]


def test_transkribus_tags_count_from_the_lines_own_start_and_nest_across_lines():
    first = (
        "person {offset:5; length:3; continued:true;} place {offset:5; length:3; continued:true;}"
    )
    second = (
        "person {offset:0; length:4; continued:true;} place {offset:0; length:2; continued:true;}"
    )
    lines = "".join(
        f'<TextLine custom="{custom}">{equivalent(text)}</TextLine>'
        for custom, text in ((first, "  to Ada"), (second, "Voss"))
    )
    found = read(page(f"<TextRegion>{lines}</TextRegion>")).entities
    assert [(e.type, e.text) for e in found] == [("LOC", "Ada Vo"), ("PER", "Ada Voss")]


def test_an_unordered_group_keeps_the_order_it_is_written_in():
    order = '<UnorderedGroup><RegionRef regionRef="t"/><RegionRef regionRef="f"/></UnorderedGroup>'
    regions = page_region("f", "Fares") + page_region("t", "Tides")
    assert read(page(regions, order)).text == "Tides\nFares"


def test_nested_groups_sort_by_number_and_omitted_regions_follow():
    order = (
        '<OrderedGroup><RegionRefIndexed index="10" regionRef="End"/>'
        '<OrderedGroupIndexed index="2"><RegionRefIndexed index="0" regionRef="Cell"/>'
        '</OrderedGroupIndexed><RegionRefIndexed index="1" regionRef="Head"/>'
        '<RegionRefIndexed index="3" regionRef="gone"/></OrderedGroup>'
    )
    regions = "".join(page_region(text, text) for text in ("Omitted", "End", "Cell", "Head"))
    assert read(page(regions, order)).text == "Head\nCell\nEnd\nOmitted"


@pytest.mark.parametrize(
    "regions",
    [
        f'<TableRegion id="t">{page_region("c", "4 tons")}</TableRegion>',
        f'<TextRegion id="t">{page_region("c", "4 tons")}{equivalent("4 tons")}</TextRegion>',
        f"<TextRegion>{page_line('4 tons')}{equivalent('')}</TextRegion>",
        f"<TextRegion>{page_line('')}{equivalent('4 tons')}</TextRegion>",
        f"<TextRegion><TextLine><Word>{equivalent('4')}</Word><Word>{equivalent('tons')}</Word>"
        "</TextLine></TextRegion>",
        f"<TextRegion>{page_line('4 tons', inside=f'<Word>{equivalent(9)}</Word>')}</TextRegion>",
    ],
)
def test_page_text_is_found_once_at_whichever_level_has_it(regions):
    assert read(page(regions)).text == "4 tons"


def test_page_lines_follow_their_regions_text():
    lines = page_line("runs late") + page_line("the ferry")
    whole = equivalent("the ferry\nruns late")
    assert read(page(f"<TextRegion>{lines}{whole}</TextRegion>")).text == "the ferry\nruns late"


def test_negative_coordinates_are_clipped():
    document = read(page(f"<TextRegion>{page_line('Quay', '-3,5 40,5 40,20 -3,20')}</TextRegion>"))
    assert (document.text, corners(lines_of(document)[0].box)) == ("Quay", (0, 5, 40, 20))


def test_a_line_that_is_a_single_point_is_passed_over_with_a_warning():
    lines = page_line("one") + page_line("stray", "7,7") + page_line("two")
    document = read(page(f"<TextRegion>{lines}</TextRegion>"))
    assert document.text == "one\ntwo"
    assert "'stray'" in document.warnings[0]


def test_a_layout_without_text_differs_from_a_blank_page():
    assert has_no_text(read(page(page_region("r", "", ""))))
    assert has_no_text(read(alto(alto_block('<String CONTENT=""/>'))))
    assert not has_no_text(read(page("")))
    assert not has_no_text(read("", "blank.txt"))


def test_every_class_of_hocr_line_is_read():
    classes = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")
    word = "<span class='ocrx_word' title='bbox 1 2 3 4; x_wconf 50'><!-- sure -->"
    document = read(hocr("".join(f"<span class='{c}'>{word}{c}</span></span>" for c in classes)))
    assert document.text.split("\n") == list(classes)
    first = lines_of(document)[0].words[0]
    assert (corners(first.box), first.confidence) == ((1, 2, 3, 4), 0.5)


def test_hocr_may_be_loose_html_with_a_long_header_and_no_words():
    head = f"<meta charset=utf-8><!-- {'x' * 8192} -->"
    content = hocr("<span class=ocr_line>low&nbsp;<b>tide</b> é</span><br>", head)
    assert read(content, "page.html").text == "low tide é"


@pytest.mark.parametrize(
    "body",
    [
        '<p class="ocr_par"><span class="ocr_dropcap">L</span>ow tide<br/>at noon</p>',
        '<div class="ocr_carea"><h1>Low tide</h1><span class="ocr_line">at noon</span></div>',
        '<span class="ocr_line">Low <ins>tide</ins><del>ticle</del></span>at noon',
        '<p class=ocr_par title="order 2">at noon<p class=ocr_par title="order 1">Low tide',
        '<table class="ocr_table"><tr><td>Low<td>tide<tr><td>at noon</table>',
    ],
)
def test_hocr_loses_no_text_that_is_not_marked_as_a_line(body):
    assert read(hocr(body, "<title>Not on the page</title>")).text == "Low tide\nat noon"


def test_hocr_may_give_a_polygon_and_a_level_baseline():
    [line] = lines_of(read(hocr('<p class="ocr_line" title="poly 1 2 9 2 5 8; baseline -1">a</p>')))
    assert corners(line.box) == (1, 2, 9, 8)
    assert [(point.x, point.y) for point in line.baseline] == [(1, 7), (9, 7)]


def test_abbyy_characters_make_words_without_the_rejected_readings():
    rejected = "<wordRecVariants><wordRecVariant><charParams>x</charParams></wordRecVariant>"
    characters = "".join(
        f'<charParams l="{10 * n}" t="5" r="{10 * n + 9}" b="20">{c}</charParams>'
        for n, c in enumerate("at sea")
    )
    line = f"<line><formatting>{rejected}</wordRecVariants>{characters}</formatting></line>"
    document = read(f"<document><page><block><par>{line}</par></block></page></document>")
    assert document.text == "at sea"
    assert corners(lines_of(document)[0].words[1].box) == (30, 5, 59, 20)


def test_tei_gives_what_is_on_the_page_with_its_entities():
    document = read(
        """<TEI><teiHeader><title>Edition</title></teiHeader><text><body>
        <div type="original"><p>To <persName>Ada
          Voss </persName>in <placeName>Rotter<lb break="no"/>dam</placeName><note>a port</note>,
          <choice> <corr>by</corr> <sic>bi</sic> </choice> sea</p></div>
        <div type="translation"><p>Aan Ada</p></div></body></text></TEI>"""
    )
    assert document.text == "To Ada Voss in Rotter-\ndam, bi sea"
    assert [(e.type, e.text, document.text[e.start : e.end]) for e in document.entities] == [
        ("PER", "Ada Voss", "Ada Voss"),
        ("LOC", "Rotterdam", "Rotter-\ndam"),
    ]


def test_every_real_sample_is_read(corpora):
    patterns = ("formats/[ah]*/*", "formats/mets/*/*_000?.xml", "entities/*-tei/*.xml")
    paths = [path for pattern in patterns for path in corpora.glob(pattern)]
    assert len(paths) > 40
    for path in paths:
        document = read(path.read_bytes(), path.name)
        assert len(document.text) > 500, path
        assert [document.text[line.start : line.end] for line in lines_of(document)] == (
            document.text.split("\n")
        )
