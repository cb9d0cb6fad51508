"""Stores one of each thing that Foxing keeps, for later releases to open.

Run it once for a release: python -m tests.stored.store
"""

import contextlib
import shutil
import tempfile
from pathlib import Path

from PIL import Image

import foxing
from foxing.document.blobs import blob_of_bytes
from foxing.runtime.blob_store import BlobStore
from foxing.runtime.cluster.envelopes import seal
from foxing.v1.item_pb2 import Item

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"


def store() -> None:
    shutil.copytree(EXAMPLES / "ocr", "inputs")
    shutil.copy(EXAMPLES / "events/news/cholera.txt", "inputs")
    with Image.open(EXAMPLES / "pages/letter.jpg") as scan:
        scan.reduce(2).save("inputs/letter.jpg", quality=50)
    Path("inputs/empty.png").touch()
    shutil.copytree(EXAMPLES / "ocr", "truth")
    shutil.copy(EXAMPLES / "pages/letter.txt", "truth")

    foxing.build_kb([EXAMPLES / "authorities.csv"], "authorities.kb")
    foxing.run("inputs", "run", truth="truth", kb="authorities.kb", correct=True, workers=1)
    foxing.search_run("run", "Rotterdam")
    foxing.calibrate("run", "calibration.json")
    foxing.train_corrector(["truth/1887-03-12-shipping.txt"], "corrector.npz", lang="en")
    corpus = shutil.copy(EXAMPLES / "corpus.conll", "corpus.conll")
    foxing.train_entities([corpus], "crf", dev=[corpus], system="crf")
    foxing.train_entities([corpus], "network", dev=[corpus], system="blstm-crf", epochs=40)
    for model in ("crf", "network"):
        Path(f"{model}.conll").write_text(foxing.tag(corpus, model=model))
    foxing.study(corpus, "study", lang="en", conditions="LEV-0", limit=60, images=False, workers=1)

    item = Item(id="1", name="long", route=[{"stage": "ingest"}])
    item.source.blob.CopyFrom(blob_of_bytes(b"Low tide. " * 5000))
    Path("message").write_bytes(seal(item, BlobStore("blobs")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        store()
        shutil.make_archive(str(HERE / foxing.__version__), "zip")
