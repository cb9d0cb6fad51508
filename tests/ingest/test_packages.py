import shutil
import zipfile

import pytest

from foxing.api.text import text
from foxing.document.blobs import read_blob
from foxing.document.formats.mets import Mets
from foxing.ingest import archives
from foxing.ingest.choices import Choices
from foxing.ingest.discovery import items_of, needs_reading
from foxing.ingest.folders import References, arrivals_in
from foxing.ingest.stage import IngestStage
from foxing.v1.item_pb2 import Flag
from tests.support.samples import alto, alto_block, corners, lines_of, page, page_region, read
from tests.support.scripted import records, write_page


def mets(groups, pages, more=""):
    """`groups` has each group's files; `pages` has each page's attributes and files."""
    listed = "".join(
        f'<fileGrp USE="{use}">'
        + "".join(f'<file ID="{n}"><FLocat xlink:href="{n}"/></file>' for n in names)
        + "</fileGrp>"
        for use, names in groups.items()
    )
    divisions = "".join(
        f'<div TYPE="page" {attributes}>'
        + "".join(f'<fptr FILEID="{n}"/>' for n in names)
        + "</div>"
        for attributes, names in pages
    )
    return (
        '<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink">'
        f'<fileSec>{listed}</fileSec><structMap TYPE="PHYSICAL"><div>{divisions}</div></structMap>'
        f"{more}</mets>"
    )


def make_package(folder, orders=("10", "2", "1"), more=""):
    (folder / "alto").mkdir(parents=True)
    for name in "abc":
        blocks = alto_block(f"{name} head", name="head") + alto_block(f"{name} body", name="body")
        (folder / f"alto/{name}.xml").write_text(
            alto(f'<ComposedBlock ID="all">{blocks}</ComposedBlock>')
        )
        write_page(folder / f"scans/{name}.png")
    groups = {"OCR": [f"alto/{n}.xml" for n in "abc"], "MASTER": [f"scans/{n}.png" for n in "abc"]}
    attributes = [f'ORDER="{order}"' if order else "" for order in orders]
    pages = zip(attributes, zip(*groups.values(), strict=True), strict=True)
    (folder / "issue.xml").write_text(mets(groups, pages, more))
    return folder


def discover(location, scratch=None, truth=None, **choices):
    references = References(truth) if truth else None
    return [
        item
        for arrival in arrivals_in(location, references)
        for item in items_of(arrival, references, Choices(**choices), scratch)
    ]


@pytest.mark.parametrize(("orders", "expected"), [(("10", "2", "1"), "cba"), (("", "", ""), "abc")])
def test_pages_come_in_their_stated_order_or_else_as_written(tmp_path, orders, expected):
    package = make_package(tmp_path / "issue", orders)
    archive = shutil.make_archive(tmp_path / "issue", "zip", package)
    for location in (package, package / "issue.xml", archive):
        assert text(location).split()[::4] == list(expected)


def test_a_package_stands_for_its_files_and_its_ocr_is_kept(tmp_path):
    make_package(tmp_path / "issue")
    write_page(tmp_path / "issue/scans/loose.png")
    items = discover(tmp_path)
    assert [(item.name, needs_reading(item), item.facsimile.file_name) for item in items] == [
        *((f"issue/alto/{name}", False, f"{name}.png") for name in "cba"),
        ("issue/scans/loose", True, ""),
    ]


def test_file_groups_choose_what_is_read(tmp_path):
    make_package(tmp_path)
    assert all(map(needs_reading, discover(tmp_path, file_groups=("MASTER",))))
    [failed] = discover(tmp_path, file_groups=("THUMBS",))
    assert "MASTER, OCR" in failed.failure.message


def test_reading_again_compares_the_new_text_with_the_old(tmp_path, foxing_cli, scripted):
    package = shutil.make_archive(tmp_path / "issue", "zip", make_package(tmp_path / "in"))
    flags = ("--reread", "--engine", "scripted", "--workers", "1", "--out", tmp_path / "out")
    assert foxing_cli("run", package, *flags).returncode == 0
    record = records(tmp_path / "out")["issue/alto/a"]
    assert (record["source"], record["reference_characters"]) == ("a.png", len("a head\na body"))
    assert not list((tmp_path / "out").rglob("*.png"))


@pytest.mark.parametrize(
    ("reread", "files"),
    [(None, ("a.png", "", "")), (True, ("a.png", "a.xml", "")), (False, ("a.xml", "", "a.png"))],
)
def test_ocr_beside_a_loose_scan_is_used_only_on_request(tmp_path, reread, files):
    write_page(tmp_path / "a.png")
    (tmp_path / "a.xml").write_text(alto(alto_block("quay")))
    [item] = discover(tmp_path, reread=reread)
    assert (item.source.file_name, item.truth.file_name, item.facsimile.file_name) == files


def test_kept_ocr_is_fitted_to_its_scan_and_survives_a_damaged_one(tmp_path):
    word = '<String CONTENT="quay" HPOS="40" VPOS="20" WIDTH="100" HEIGHT="10"/>'
    for name in "ab":
        (tmp_path / f"{name}.xml").write_text(alto(alto_block(word)))
    write_page(tmp_path / "a.png", number=150, cue=200)
    (tmp_path / "b.png").write_bytes(b"damaged")
    fitted, damaged = discover(tmp_path, reread=False)
    for item in (fitted, damaged):
        IngestStage()(item)
    assert corners(lines_of(fitted.document)[0].words[0].box) == (20, 10, 70, 15)
    assert fitted.scan.HasField("preview")
    assert damaged.document.text == "quay"
    assert "b.png" in damaged.document.warnings[0]


def test_a_reference_with_a_layout_but_no_text_is_no_reference(tmp_path):
    write_page(tmp_path / "a.png")
    (tmp_path / "a.xml").write_text(page(page_region("r", "")))
    [item] = discover(tmp_path, truth=tmp_path)
    IngestStage()(item)
    assert not item.HasField("reference")
    assert item.flags == [Flag.FLAG_NO_REFERENCE]


def test_an_article_is_joined_across_pages_and_the_rest_is_kept(tmp_path):
    areas = '<area FILEID="alto/c.xml" BEGIN="body"/><area FILEID="alto/a.xml" BEGIN="all"/>'
    article = f'<div ID="../storm" TYPE="ARTICLE"><div><fptr><seq>{areas}</seq></fptr></div></div>'
    make_package(tmp_path, more=f'<structMap TYPE="LOGICAL">{article}</structMap>')
    found = {i.name: read(read_blob(i.source.blob)) for i in discover(tmp_path, articles=True)}
    assert {name: document.text for name, document in found.items()} == {
        "issue/___storm": "c body\na head\na body",
        "issue/rest": "c head\nb head\nb body",
    }
    assert [region.page for region in found["issue/___storm"].regions] == [0, 2, 2]


def test_a_real_newspapers_articles_hold_each_of_its_words_once(corpora):
    folder = corpora / "formats/mets/bl-newspaper-1824"
    articles = [read(read_blob(item.source.blob)).text for item in discover(folder, articles=True)]
    assert len(articles) == 28
    assert sorted(" ".join(articles).split()) == sorted(text(folder).split())


def test_real_workspaces_list_their_pages(corpora):
    for name, count in (("ocrd-bebel", 4), ("sbb-actevedef", 1)):
        assert len(Mets((corpora / f"formats/mets/{name}.mets.xml").read_bytes()).pages()) == count


@pytest.mark.parametrize(
    "href", ["../secret.txt", "%2e%2e/secret.txt", "..\\secret.txt", "{}", "file://{}", "link.txt"]
)
def test_a_path_that_leaves_the_package_fails_its_page_alone(tmp_path, href):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    (package := tmp_path / "in").mkdir()
    (package / "good one.txt").write_text("quay")
    (package / "link.txt").symlink_to(secret)
    names = [href.format(secret), "file://./good%20one.txt"]
    (package / "mets.xml").write_text(mets({"OCR": names}, [("", [name]) for name in names]))
    refused, good = discover(package / "mets.xml")
    assert "leaves the package" in refused.failure.message
    assert read_blob(good.source.blob) == b"quay"


def test_a_link_that_a_package_refuses_is_not_read_as_a_loose_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    (package := tmp_path / "in").mkdir()
    (package / "link.txt").symlink_to(secret)
    (package / "mets.xml").write_text(mets({"OCR": ["link.txt"]}, [("", ["link.txt"])]))
    assert [item.HasField("failure") for item in discover(package)] == [True]


@pytest.mark.parametrize(
    ("member", "size", "message"),
    [
        ("../out.txt", 1, "leaves the archive"),
        ("C:\\out.txt", 1, "leaves the archive"),
        ("zeros.txt", 2**21, "over the limit"),
        ("notes.doc", 1, "no scans or texts"),
    ],
)
def test_a_bad_archive_is_refused(tmp_path, monkeypatch, member, size, message):
    monkeypatch.setattr(archives, "_ANY_GROWTH_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, b"0" * size)
    [item] = discover(tmp_path / "a.zip", tmp_path / "scratch")
    assert message in item.failure.message
    assert not list(tmp_path.rglob("*.txt"))


def test_a_page_is_found_in_any_of_its_places_and_never_vanishes(tmp_path):
    (tmp_path / "a.xml").write_text(alto(alto_block("quay")))
    listed = mets({"OCR": ["a.xml"]}, [("", ["a.xml"]), ("", ["unlisted"])])
    mirrored = listed.replace("<FLocat", '<FLocat xlink:href="urn:nbn:1"/><FLocat')
    (tmp_path / "mets.xml").write_text(mirrored)
    found, lost = discover(tmp_path)
    assert found.source.file_name == "a.xml"
    assert "it names no file" in lost.failure.message


def test_mets_2_is_read(tmp_path):
    (tmp_path / "a.xml").write_text(alto(alto_block("quay")))
    (tmp_path / "mets.xml").write_text(
        '<mets xmlns="http://www.loc.gov/METS/v2"><fileSec><file ID="f"><FLocat LOCREF="a.xml"/>'
        '</file></fileSec><structSec><structMap><div><fptr FILEID="f"/></div></structMap>'
        "</structSec></mets>"
    )
    assert text(tmp_path / "mets.xml") == "quay"


def test_links_may_go_by_labels():
    logical = (
        '<structMap TYPE="LOGICAL"><div ID="x" TYPE="article" xlink:label="story"/></structMap>'
        '<structLink><smLink xlink:from="story" xlink:to="front"/></structLink>'
    )
    package = Mets(mets({"OCR": ["a"]}, [('xlink:label="front"', ["a"])], logical).encode())
    [(_, [area])] = package.articles()
    assert area.file.href == "a"


def test_names_in_an_archive_from_a_mac_keep_their_accents(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "box.zip", "w") as packed:
        packed.writestr("Gen__ve.txt", "quay")
    archive.write_bytes(archive.read_bytes().replace(b"Gen__ve", "Genève".encode()))
    assert [item.name for item in discover(archive, tmp_path / "scratch")] == ["box/Genève"]


def test_one_member_never_overwrites_another(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "box.zip", "w") as packed:
        packed.writestr("a/1.txt", "one")
        packed.writestr("a\\1.txt", "another")
    [item] = discover(archive, tmp_path / "scratch")
    assert "two files named" in item.failure.message


def test_a_truncated_archive_is_named(tmp_path):
    (tmp_path / "a.zip").write_bytes(b"PK\3\4 and no more")
    [item] = discover(tmp_path / "a.zip", tmp_path / "scratch")
    assert item.failure.message.startswith("a.zip: the ZIP file is truncated")


def test_two_members_with_one_stem_are_two_items(tmp_path):
    for suffix in ("png", "tif"):
        write_page(tmp_path / f"in/1.{suffix}")
    shutil.make_archive(tmp_path / "a", "zip", tmp_path / "in")
    assert [item.name for item in discover(tmp_path / "a.zip", tmp_path / "s")] == ["a/1", "a/1~2"]
