import json
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rapidfuzz.distance import Levenshtein

from foxing.api import engines
from foxing.api.train_kraken import train_kraken
from foxing.document.blobs import blob_of_file
from foxing.errors import WrongCall
from foxing.recognize.default.decoding import Reading
from foxing.recognize.engine import PageImage
from foxing.recognize.kraken import model as cache
from foxing.recognize.kraken.engine import KrakenEngine
from foxing.recognize.kraken.reader import KrakenReader
from foxing.recognize.kraken.words import words_of
from foxing.runtime.inference import Network
from foxing.v1.document_pb2 import Box
from tests.support.scripted import EXAMPLES, records, text_of

CODEC = {"a": [1], "b": [2]}


@pytest.fixture(scope="module", autouse=True)
def cache_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOXING_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="module")
def convert():
    from foxing.recognize.kraken import convert

    return convert


@pytest.fixture
def in_process(convert, monkeypatch):
    """Converts in this process, to spare each test the import of PyTorch. Counts conversions."""
    conversions = []

    def run(command, **_):
        conversions.append(command)
        convert.convert(*command[-2:])

    monkeypatch.setattr(cache, "subprocess", SimpleNamespace(run=run))
    return conversions


@pytest.fixture(scope="module")
def catmus(corpora):
    return corpora / "models" / "catmus-print-fondue-tiny-2024-01-31.mlmodel"


def build(model, **options):
    return KrakenEngine(KrakenEngine.Options(model=str(model), **options))


def vgsl(spec):
    from kraken.models import create_model

    return create_model("TorchVGSLModel", vgsl=spec, codec=CODEC, model_type=["recognition"]).eval()


def test_a_model_is_converted_once_and_then_needs_no_pytorch(foxing_cli, catmus, cer, tmp_path):
    run = foxing_cli("run", EXAMPLES / "gazette.jpg", "--model", catmus, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    assert cer("gazette", text_of(tmp_path, "gazette")) < 0.05
    assert "Genève" in text_of(tmp_path, "gazette")
    assert catmus.name in json.dumps(records(tmp_path)["gazette"]["provenance"])
    without = (
        "import sys; sys.modules.update(torch=None, kraken=None)\n"
        "from foxing.cli.main import main; main()"
    )
    check = subprocess.run(
        [sys.executable, "-c", without, "engines", "check", "kraken", "--model", catmus],
        capture_output=True,
        text=True,
    )
    assert (check.returncode, check.stdout.count("ok ")) == (0, 9), check.stdout + check.stderr


def test_an_older_model_of_box_lines_reads(corpora, in_process, example, cer):
    model = corpora / "models" / "bnl-ocr-antiqua.mlmodel"
    assert cer("harbour", build(model).read(example("harbour")).text) < 0.1
    assert [found for found in engines.check("kraken", {"model": str(model)}) if found.fault] == []


def test_a_safetensors_model_reads_fraktur(corpora, in_process):
    with zipfile.ZipFile(corpora / "lines" / "fraktur.zip") as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".png"))[:8]
        page = Image.new("L", (1400, 600), 255)
        for row, name in enumerate(names):
            line = Image.open(archive.open(name)).convert("L")
            page.paste(line.resize((line.width * 40 // line.height, 40)), (50, 50 + 56 * row))
        texts = [archive.read(name[:-3] + "gt.txt").decode().strip() for name in names]
    read = build(corpora / "models" / "bnl-ocr-fraktur.safetensors").read(
        PageImage(np.asarray(page))
    )
    assert Levenshtein.normalized_distance("\n".join(texts).replace("ſ", "s"), read.text) < 0.1


@pytest.mark.parametrize("turns", [1, 2])
def test_a_turned_page_is_read(catmus, in_process, example, cer, turns):
    page = example("harbour")
    turned = replace(page, pixels=np.rot90(page.pixels, turns))
    assert cer("harbour", build(catmus).read(turned).text) < 0.05


def test_krakens_own_segmenter_gives_text_and_boxes(catmus, in_process, example, cer):
    page = example("letter")
    # The segmenter scales a page to a fixed height, so a tall one costs least.
    tall = np.pad(page.pixels, ((0, 2000), (0, 0)), constant_values=228)
    document = build(catmus, segmenter="kraken").read(PageImage(tall))
    assert cer("letter", document.text) < 0.15
    words = {
        document.text[w.start : w.end]: w.box
        for r in document.regions
        for line in r.lines
        for w in line.words
    }
    assert (
        words["boxes"].right < words["Lisbon"].left < words["Lisbon"].right < words["arrived"].right
    )
    assert words["Lisbon"].bottom < words["Helen"].bottom


@pytest.mark.parametrize(
    "spec",
    [
        "[1,48,0,3 Cr4,2,8,4,2 Gn4 Mp4,2,4,2 S1(1x0)1,3 Lbx16 Do O1c3]",
        "[1,1,0,48 Lbxc16 O1ca3]",
        "ppocr",
    ],
)
def test_other_architectures_give_what_pytorch_gives(convert, spec):
    from kraken.lib.ppocr import PPOCRv6Model

    model = PPOCRv6Model("tiny", 3, 48, CODEC).eval() if spec == "ppocr" else vgsl(spec)
    ink = np.random.default_rng(1).random((1, 48, 416), np.float32)
    got, wanted = Network(convert.export(model))(ink), convert.torch_network(model)(ink)
    np.testing.assert_allclose(got[0], wanted[0], atol=1e-4)


def test_a_network_that_onnx_cannot_express_runs_in_pytorch(in_process, example, tmp_path):
    import torch
    from kraken.models import write_safetensors

    model = vgsl("[1,1,0,16 Lbxo4 O1ca3]")
    with torch.no_grad():
        for weights in model.parameters():
            weights.zero_()
        model.nn[-1].lin.bias[2] = 9
    path = write_safetensors([model], tmp_path / "ocropy.safetensors")
    assert cache.converted(path).onnx is None
    page = example("letter")
    assert build(path).read(replace(page, pixels=page.pixels[60:150])).text == "b"


def test_workers_share_one_conversion_and_a_damaged_one_is_made_again(
    in_process, cache_folder, tmp_path
):
    from kraken.models import write_safetensors

    path = write_safetensors([vgsl("[1,1,0,16 Lbx4 O1c3]")], tmp_path / "small.safetensors")
    with ThreadPoolExecutor(3) as workers:
        first, *others = workers.map(cache.converted, [path] * 3)
    assert (others, len(in_process)) == ([first, first], 1)
    (cached,) = cache_folder.glob(f"kraken/{blob_of_file(path).digest}-?")
    cached.write_bytes(cached.read_bytes()[:100])
    assert cache.converted(path).traits == first.traits
    assert len(in_process) == 2


def test_a_file_that_is_no_model_is_a_wrong_call(foxing_cli, tmp_path):
    (tmp_path / "page.mlmodel").write_text("<html>Not found</html>")
    run = foxing_cli(
        "run",
        EXAMPLES,
        "--model",
        tmp_path / "page.mlmodel",
        "--out",
        tmp_path / "out",
        "--workers",
        1,
    )
    assert run.returncode == 2
    assert "page.mlmodel cannot be used as a kraken recognition model: it is damaged" in run.stderr


def test_a_segmentation_model_is_told_from_a_reader(convert):
    from importlib.resources import files

    with pytest.raises(WrongCall, match="segmentation model"):
        convert.load_model(files("kraken") / "blla.mlmodel")


def test_a_gpu_that_is_not_there_is_an_error(catmus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(WrongCall, match=r"(?i)cuda"):
        build(catmus, device="cuda")


@given(st.lists(st.text("abé", min_size=1, max_size=60), max_size=12))
def test_batches_give_each_line_its_own_text(texts):
    """A stand-in network reads each column's value as its label. The accented letter takes two."""
    codec = {"a": [1], "b": [2], "é": [3, 4]}
    traits = cache.Traits(
        height=1, boxed=False, binarized=False, legacy_polygons=False, codec=codec
    )
    reader = KrakenReader(lambda ink: [np.eye(5)[ink[:, 0].astype(int)]], traits)
    lines = [np.array([[n for letter in text for n in (*codec[letter], 0)]]) for text in texts]
    assert [reading.text for reading in reader.read(lines)] == texts


def words_shown(text):
    """Each character is 10 pixels wide."""
    ink = np.repeat([[float(character != " ") for character in text]] * 8, 10, axis=1)
    places = [(index + 0.5) / len(text) for index in range(len(text))]
    width = ink.shape[1]
    words = words_of(
        Reading(list(text), places, [1] * len(text)),
        ink,
        lambda start, end: Box(left=round(start * width), right=round(end * width)),
    )
    return [(word.text, word.box.left, word.box.right) for word in words]


def test_words_end_where_their_ink_does():
    assert words_shown(" low   tide ") == [("low", 10, 40), ("tide", 70, 110)]


def test_right_to_left_text_comes_in_reading_order():
    assert words_shown("שלום עולם"[::-1]) == [("שלום", 50, 90), ("עולם", 0, 40)]


def test_fine_tuning_lowers_the_error_on_documents_held_back(corpora, catmus, in_process, tmp_path):
    with zipfile.ZipFile(corpora / "lines" / "typed-multilingual.zip") as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if "-DK/" in name])
    out = tmp_path / "danish.safetensors"
    report = train_kraken([tmp_path], out, base=catmus, steps=12, hold_back=0.2)
    assert report.cer_after < report.cer_before
    assert set(report.new_characters) <= set(cache.converted(out).traits.codec)
    assert "ø" in report.new_characters


def test_fine_tuning_never_overwrites_its_base(foxing_cli, tmp_path):
    base = tmp_path / "own.safetensors"
    base.write_text("weeks of work")
    run = foxing_cli("train", "kraken", tmp_path, "--base", base, "--out", base)
    assert (run.returncode, base.read_text()) == (2, "weeks of work")
    assert "overwrite" in run.stderr
