"""Each limit at its real value: the command refuses, under a cap on its memory and CPU time."""

import gzip
import io
import resource
import struct
import zipfile
import zlib

import pypdfium2
import pytest
from PIL import Image

from foxing.document.formats.pdf import MAX_PAGES
from foxing.document.formats.plain import MAX_TEXT_BYTES
from foxing.ingest.archives import MAX_MEMBERS
from foxing.ingest.discovery import MAX_FILE_BYTES
from foxing.ingest.frames import MAX_FRAMES
from tests.support.samples import alto, alto_block, hocr
from tests.support.scripted import records

MEMORY, CPU_SECONDS = 2**30, 15


def capped():
    # The heap, and not the address space, of which libraries reserve much that they never use.
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def hollow(size):
    def make(path):
        with path.open("wb") as file:
            file.truncate(size)

    return make


def holding(text):
    return lambda path: path.write_text(text)


def vast_png(path):
    Image.new("L", (1, 1)).save(small := io.BytesIO(), "PNG")
    data = small.getvalue()
    header = b"IHDR" + struct.pack(">II", 100_000, 100_000) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def pdf_of(pages, side):
    def make(path):
        pdf = pypdfium2.PdfDocument.new()
        for _ in range(pages):
            pdf.new_page(side, side).close()
        pdf.save(path)

    return make


def endless_tiff(path):
    tags = ((256, 1), (257, 1), (262, 1), (273, 0), (279, 1))
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags)
    frame, count = struct.pack("<H", len(tags)) + entries, 5 * MAX_FRAMES
    following = [8 + (len(frame) + 4) * number for number in range(1, count)] + [0]
    path.write_bytes(
        b"II*\0\x08\0\0\0" + b"".join(frame + struct.pack("<I", at) for at in following)
    )


def swelling_zip(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a.txt", "quay")
        # Its directory is all that is read before the refusal.
        packed.getinfo("a.txt").file_size = 2**40


def crowded_zip(path):
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("a.txt", "")
        packed.filelist *= MAX_MEMBERS + 1


def nested_zip(path):
    swelling_zip(inner := path.with_name("inner"))
    with zipfile.ZipFile(path, "w") as packed:
        packed.write(inner, "inner.zip")


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
CASES = {
    "pixels.png": (vast_png, "raise --max-megapixels"),
    "pixels.pdf": (pdf_of(1, 14_000), "raise --max-megapixels"),
    "size.tif": (hollow(MAX_FILE_BYTES + 1), "over the limit of 4 GiB"),
    "size.txt": (hollow(MAX_FILE_BYTES), "may hold 256 MiB"),
    "pages.pdf": (pdf_of(MAX_PAGES + 1, 100), "over 10,000 pages"),
    "frames.tif": (endless_tiff, "over 10,000 frames"),
    "nesting.xml": (holding("<TEI>" + "<div>" * 10**6), "nested over 256 deep"),
    "nesting.hocr": (holding(hocr("<br><b>" * 10**5 + "quay")), "nested over 256 deep"),
    "loose.hocr": (holding(hocr("<br></i>" + "<b>" * 10**5 + "quay")), "nested over 256 deep"),
    "run.xml": (holding(f"<TEI>{'a' * 11_000_000}</TEI>"), "over 10 MB"),
    "entities.xml": (holding(f'<!DOCTYPE a [<!ENTITY e0 "a">{ENTITIES}]><a>&e12;</a>'), "entit"),
    "growth.zip": (swelling_zip, "would unpack to 1,048,576 MiB"),
    "members.zip": (crowded_zip, "over 100,000 files"),
    "nesting.zip": (nested_zip, "inside an archive"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory, foxing_cli):
    """One run over all of them and one sound file."""
    folder = tmp_path_factory.mktemp("limits")
    (folder / "in").mkdir()
    for name, (make, _) in CASES.items():
        make(folder / "in" / f"{name.replace('.', '-')}.{name.partition('.')[2]}")
    (folder / "in/sound.txt").write_text("low tide")
    options = ("--out", folder / "out", "--steps", "text", "--workers", 1)
    finished = foxing_cli("run", folder / "in", *options, preexec_fn=capped)
    assert finished.returncode == 1, finished.stderr
    return {name.partition("/")[0]: record for name, record in records(folder / "out").items()}


@pytest.mark.parametrize("name", CASES)
def test_a_file_past_a_limit_is_refused_with_the_limit(outcomes, name):
    record = outcomes[name.replace(".", "-")]
    assert record["cause"] == "bad_input"
    assert CASES[name][1] in record["error"]


def test_the_refusals_cost_no_other_file(outcomes):
    assert outcomes["sound"]["status"] == "done"


def test_a_gzipped_file_is_refused_before_all_of_it_is_unpacked(tmp_path, foxing_cli):
    member = gzip.compress(b"a" * (MAX_TEXT_BYTES // 64))
    (corpus := tmp_path / "corpus.conll.gz").write_bytes(member * 64 * 16)
    finished = foxing_cli("score", corpus, corpus, preexec_fn=capped)
    assert "may hold 256 MiB" in finished.stderr


def test_below_the_limits_one_long_line_full_of_names_takes_no_longer_than_its_words(
    tmp_path, foxing_cli
):
    name = '<String CONTENT="a" HPOS="1" VPOS="1" WIDTH="5" HEIGHT="5" TAGREFS="t"/>'
    line = f'{name}<String CONTENT="b"/>' * 20_000
    tags = '<Tags><NamedEntityTag ID="t" TYPE="PER" LABEL="a"/></Tags>'
    (path := tmp_path / "line.xml").write_text(alto(alto_block(line), head=tags))
    assert foxing_cli("text", path, preexec_fn=capped).stdout.count("a b") == 20_000


def test_below_the_limits_a_book_in_one_paragraph_is_written_in_time(tmp_path, foxing_cli):
    (tmp_path / "book.txt").write_text("é\n" * 60_000, encoding="utf-8")
    options = ("--out", tmp_path / "out", "--steps", "text", "--workers", 1, "--format", "tei")
    foxing_cli("run", tmp_path / "book.txt", *options, preexec_fn=capped)
    assert (tmp_path / "out/tei/book.xml").read_bytes().count(b"<lb") == 60_000
