import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.dates import catalogue_date, date_in_name, fill_date, iso_date
from foxing.document.formats.mets import Mets
from foxing.report.formats import FORMATS
from foxing.v1.item_pb2 import Item
from tests.ingest.test_packages import make_package, mets
from tests.support.samples import read
from tests.support.scripted import records, write_page


@pytest.mark.parametrize(
    "name",
    [
        *("gazette_1824-02-17_p1", "0002647_18240217_0001", "1824/02/17/0001", "1824021701/0003"),
        *("17.2.1824", "17-02-1824", "02_17_1824", "17 février 1824", "Feb 17, 1824", "17feb1824"),
        *("1824-02-17/18240217_4", "1824-02-17/IMG_20240105_0001"),
    ],
)
def test_a_name_gives_its_one_date(name):
    assert date_in_name(name) == "1824-02-17"


@pytest.mark.parametrize(
    "name",
    [
        *("scan_1850", "1850/0001", "1850-02", "01-02-1824", "1824-02-30", "00018240217"),
        *(
            "1824-02-17_to_1824-02-24",
            "IMG_20240105",
            "20240105_101500",
            "ppn18240217",
            "dismay1824",
        ),
    ],
)
def test_a_name_that_may_mean_something_else_gives_none(name):
    assert date_in_name(name) == ""


@pytest.mark.parametrize(
    ("written", "date"),
    [
        *[("[1879]", "1879"), ("ca. 1879", "1879"), ("1879-00-00", "1879"), ("1850-1860", "")],
        *[("März 1848", "1848-03"), ("18240217", "1824-02-17"), ("s.d.", ""), ("0000", "")],
    ],
)
def test_a_catalogues_date_is_read(written, date):
    assert catalogue_date(written) == date


@given(st.text("0129-./_ Tmay٣", max_size=16) | st.dates().map(str))
def test_whatever_is_found_is_a_real_date(text):
    for find in (iso_date, catalogue_date, date_in_name):
        assert iso_date(find(text)) == find(text)


def described(*records):
    return "".join(f"<dmdSec><mods>{record}</mods></dmdSec>" for record in records)


def issued(date, attributes=""):
    return f"<originInfo {attributes}><dateIssued>{date}</dateIssued></originInfo>"


@pytest.mark.parametrize(
    ("description", "date"),
    [
        (described(issued("1800"), issued("1824-02-17")), "1824-02-17"),
        (described(issued("1824-02-17"), issued("1824-02-18")), "1824-02"),
        (described(issued("1879") + issued("2016-03-01", 'eventType="digitization"')), "1879"),
        (described(issued("1879") + f"<relatedItem>{issued('1900-01-01')}</relatedItem>"), "1879"),
        (described(issued("1850") + issued("1860")), ""),
        (
            '<dmdSec><date xmlns="http://purl.org/dc/elements/1.1/">1865-08</date></dmdSec>',
            "1865-08",
        ),
    ],
)
def test_a_package_is_dated_by_its_original(description, date):
    assert Mets(mets({}, [], description).encode()).date() == date


def test_real_packages_and_editions_are_dated(corpora):
    paths = sorted([*corpora.glob("formats/mets/*.xml"), *corpora.glob("formats/mets/*/*mets.xml")])
    assert [Mets(path.read_bytes()).date() for path in paths] == ["1824-02-17", "1879", "1749"]
    years = [read(path.read_bytes()).date[:4] for path in corpora.glob("entities/*-tei/*.xml")]
    assert sum("1900" < year < "1990" for year in years) > 0.8 * len(years)


def test_tei_gives_the_sources_date_and_not_the_editions():
    edition = '<fileDesc><publicationStmt><date when="2020"/></publicationStmt></fileDesc>'
    letter = '<profileDesc><creation><origDate when="1945-07"/></creation></profileDesc>'
    assert read(f"<TEI><teiHeader>{edition}</teiHeader></TEI>").date == ""
    assert read(f"<TEI><teiHeader>{edition}{letter}</teiHeader></TEI>").date == "1945-07"
    written = FORMATS["tei"].render(Item(document={"text": "quay", "date": "1824-02"}))
    assert read(written).date == "1824-02"


def test_a_callers_date_is_checked():
    item = Item(name="1824-02-17", source={"date": "yesterday"})
    fill_date(item)
    assert item.document.date == "1824-02-17"


def test_scans_and_existing_ocr_come_out_dated(tmp_path, foxing_cli, scripted):
    make_package(tmp_path / "in/1900-01-01", more=described(issued("1824-02-17")))
    (tmp_path / "in/1900-01-01/alto/a.xml").unlink()
    write_page(tmp_path / "in/gazette_18480305.png")
    (tmp_path / "in/note.txt").write_text("quay")
    options = ("--engine", "scripted", "--steps", "text", "--workers", 1)
    foxing_cli("run", tmp_path / "in", "--out", tmp_path / "out", *options)
    dates = [record["date"] for record in records(tmp_path / "out").values()]
    assert dates == ["1824-02-17"] * 3 + ["1848-03-05", None]
