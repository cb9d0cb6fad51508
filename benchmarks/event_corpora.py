"""The halves of DAnIEL, and the models that the event benchmarks train."""

import hashlib
import json
from pathlib import Path

import numpy as np

from benchmarks.measure import FOXING, corpora, measure
from foxing.document.formats.corpus import daniel, read_events
from foxing.v1.document_pb2 import Document

LANGUAGES = ("en", "el", "ru", "pl", "zh")
HALVES = ("tuning", "held-out")
ENCODER = "google-bert/bert-base-cased"

_CNN = ("--system", "cnn", "--epochs", 8, "--patience", 2)
_ENCODER = ("--encoder", ENCODER, "--layers", 6, "--frozen", "--epochs", 7, "--noise", "generic")


def half(name: str, languages: tuple[str, ...] = LANGUAGES) -> list[Document]:
    """A document's half, and its place in it, follow from the SHA-256 of its id."""
    hashed = [
        (hashlib.sha256(key.encode()).digest(), document)
        for language in languages
        for key, document in read_events(corpora() / f"events/daniel/docs/{language}.jsonl")
    ]
    hashed.sort(key=lambda pair: pair[0])
    return [document for digest, document in hashed if HALVES[digest[0] % 2] == name]


def written(documents: list[Document], path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(daniel.write(documents), encoding="utf-8")
    return path


def histo(part: str) -> Path:
    return corpora() / "events" / "histo" / "HistoClass" / f"{part}.txt"


def histo_models(work: Path) -> dict[str, str]:
    """Trains those that the folder lacks."""
    data = histo("train"), "--dev", histo("dev")
    return {
        "CNN": _trained(work / "histo-cnn", *data, *_CNN),
        "Encoder tagger": _trained(work / "histo-encoder", *data, *_ENCODER),
    }


def histo_cnn_with_vectors(work: Path) -> str:
    data = histo("train"), "--dev", histo("dev"), "--vectors", _encoder_vectors(work)
    return _trained(work / "histo-cnn-vectors", *data, "--system", "cnn", "--epochs", 5)


def daniel_cnn(work: Path) -> str:
    """Trained on the tuning half's relevant documents, and on a sixth of its others."""
    chosen = [each for at, each in enumerate(half("tuning")) if each.events or not at % 6]
    corpus = written(chosen, work / "tuning.jsonl")
    return _trained(work / "daniel-cnn", corpus, "--system", "cnn", "--epochs", 4)


def authors_pack(work: Path) -> Path:
    """The word lists that come with the corpus, which hold its labels."""
    folder, lists = work / "authors", corpora() / "events" / "daniel" / "resources"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pack.toml").write_text('format = 1\ntype = "epidemic"\nsubject = "disease"\n')
    for language, country in zip(LANGUAGES, ("US", "GR", "RU", "PL", "CN"), strict=True):
        names = json.loads((lists / f"diseases_{language}.json").read_bytes())
        subjects = json.dumps("\n".join(names), ensure_ascii=False)
        content = f'country = "{country}"\nsubjects = {subjects}\n'
        (folder / f"{language}.toml").write_text(content, encoding="utf-8")
    return folder


def _trained(model: Path, *arguments: object) -> str:
    if not (model / "foxing-events.json").exists():
        measure([*FOXING, "train", "events", *arguments, "--out", model])
    return str(model)


def _encoder_vectors(work: Path) -> Path:
    """In place of word2vec: the encoder's vectors of whole words, cut to 300 components."""
    if not (path := work / "vectors.txt").exists():
        import transformers

        pieces = transformers.AutoTokenizer.from_pretrained(ENCODER).get_vocab()
        encoder = transformers.AutoModel.from_pretrained(ENCODER, num_hidden_layers=0)
        words = sorted(filter(str.isalpha, pieces), key=lambda w: (not w.islower(), pieces[w]))
        table = encoder.get_input_embeddings().weight.detach().numpy()[[pieces[w] for w in words]]
        table -= table.mean(0)
        table = table @ np.linalg.eigh(table.T @ table)[1][:, -300:]
        rows = (" ".join(f"{value:.4f}" for value in row) for row in table.tolist())
        lines = (f"{word} {row}\n" for word, row in zip(words, rows, strict=True))
        work.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines), encoding="utf-8")
    return path
