"""Small files in the libraries' formats, and texts with known noise."""

import gzip
import io
import json
import random

from foxing.align.aligner import align
from foxing.document.formats import read_document
from foxing.score.scorer import score


def read(content, name="page.xml", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_document(io.BytesIO(data), name, **options)


def scored(reference, output, *options, **keywords):
    return score(align(reference, output, *options, **keywords))


def corners(box):
    return box.left, box.top, box.right, box.bottom


def lines_of(document):
    return [line for region in document.regions for line in region.lines]


def alto(blocks, unit="pixel", page='WIDTH="400" HEIGHT="300"', head="", version=4):
    namespace = f' xmlns="http://www.loc.gov/standards/alto/ns-v{version}#"' if version > 1 else ""
    return (
        f"<alto{namespace}>\n<Description><MeasurementUnit>{unit}</MeasurementUnit></Description>\n"
        f'{head}<Layout><Page ID="p" PHYSICAL_IMG_NR="1" {page}><PrintSpace>\n{blocks}\n'
        "</PrintSpace></Page></Layout></alto>"
    )


def alto_block(*lines, name="b"):
    """A line is its words, or its own markup."""
    made = (
        line if "<" in line else "<SP/>".join(f'<String CONTENT="{w}"/>' for w in line.split())
        for line in lines
    )
    body = "\n".join(f"<TextLine>{line}</TextLine>" for line in made)
    return f'<TextBlock ID="{name}">{body}</TextBlock>'


def page(regions, order=""):
    namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
    order = f"<ReadingOrder>{order}</ReadingOrder>" if order else ""
    return (
        f'<PcGts xmlns="{namespace}"><Page imageWidth="400" imageHeight="300">'
        f"{order}{regions}</Page></PcGts>"
    )


def equivalent(text):
    return f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"


def page_line(text, points="1,1 50,1 50,20 1,20", inside=""):
    return f'<TextLine id="l"><Coords points="{points}"/>{inside}{equivalent(text)}</TextLine>'


def page_region(name, *texts):
    return f'<TextRegion id="{name}">{"".join(map(page_line, texts))}</TextRegion>'


def hocr(body, head=""):
    return (
        f'<html><head>{head}</head><body><div class="ocr_page" title="bbox 0 0 400 300">'
        f"{body}</div></body></html>"
    )


def prose(length, seed=0):
    """Made-up words with a natural skew, so that some recur and no passage does."""
    chance = random.Random(seed)
    letters = "eeeeetttaaaoooiinnsshhrrdlcumwfgypbvk"
    words = ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(5000)]
    weights = [1 / rank for rank in range(2, len(words) + 2)]
    return " ".join(chance.choices(words, weights, k=length // 3 + 1))[:length]


def misread(text, rate, seed=0):
    """Of the errors, 60% are substitutions, 20% insertions and 20% deletions. Line ends stay."""
    chance, read = random.Random(seed), []
    for character in text:
        luck = chance.random()
        if luck >= rate or character == "\n":
            read.append(character)
        elif luck < 0.8 * rate:
            kept = character if luck >= 0.6 * rate else ""
            read.append(kept + chance.choice("etaoinshrdlucmfwyp ".replace(character, "")))
    return "".join(read)


def icdar_pairs(corpora):
    """The English monographs, each a reference and its OCR."""
    path = corpora / "ocr-pairs/icdar2017/en_monograph.jsonl.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        records = list(map(json.loads, file))
    return [(r["gs_aligned"].replace("@", ""), r["ocr_aligned"].replace("@", "")) for r in records]
