"""How much of its recall each way of looking names up loses to noise in the mentions."""

import json
import random
import string
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import foxing
from benchmarks.linking_data import LANGUAGES, hipe, ids_in, listed_base, lists, million_base
from benchmarks.linking_data import real_entries as read_entries
from benchmarks.measure import print_table
from foxing.document.channel import Channel
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.document.formats.rows import read_rows
from foxing.extract.linking.building.corpora import read_linked
from foxing.extract.linking.building.lists import record_of
from foxing.extract.linking.kinds import Kind, kind_of
from foxing.extract.linking.linker import Linker
from foxing.extract.linking.names import parse_name

RATE = 0.1
DEPTH = 10
ENCODER, LAYERS = "google-bert/bert-base-multilingual-cased", 2
# Encoding every name of the whole base would take hours on a CPU.
EVERY_NTH_ENTRY = 160


class Mention(NamedTuple):
    text: str
    kind: Kind
    gold: str


Finder = Callable[[Sequence[Mention]], list[list[str]]]


def noisy(mentions: Sequence[Mention], channel: Channel | None) -> list[Mention]:
    """An error at a tenth of the characters: as the channel has them, or else any at all."""
    chance, changed = random.Random(0), []
    for mention in mentions:
        text = mention.text
        for at in reversed(range(len(text))):
            if chance.random() >= RATE:
                continue
            letter = chance.choice(string.ascii_lowercase)
            edits = dict.fromkeys([(text[at], letter), (text[at], ""), ("", letter)], 1.0)
            if channel:
                patterns = dict.fromkeys(text[at : at + size] for size in range(4))
                pairs = [(each, read) for each in patterns for read in channel.edits.get(each, ())]
                edits = {pair: channel.chances[pair] for pair in pairs}
            ((pattern, read),) = chance.choices(list(edits), list(edits.values()))
            text = text[:at] + read + text[at + len(pattern) :]
        changed.append(mention._replace(text=text))
    return changed


def by_lookup(base: Path, exact: bool = False) -> Finder:
    linker = Linker(base)
    if exact:
        linker.lookup.similar = lambda key: []

    def find(mentions: Sequence[Mention]) -> list[list[str]]:
        found = (linker.lookup(parse_name(m.text, m.kind), m.kind, linker.base) for m in mentions)
        return [[candidate.entry.id for candidate in candidates] for candidates in found]

    return find


def by_embeddings(rows: Sequence[dict]) -> Finder:
    """The nearest names of the mention's type, by the cosine of their mean BERT vectors."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    encoder = transformers.AutoModel.from_pretrained(ENCODER, num_hidden_layers=LAYERS).eval()
    vectors = {}

    @torch.inference_mode()
    def embed(texts: Sequence[str]) -> "torch.Tensor":
        new = sorted(set(texts) - vectors.keys(), key=lambda text: len(tokenizer.tokenize(text)))
        for batch in (new[at : at + 64] for at in range(0, len(new), 64)):
            pieces = tokenizer(batch, padding=True, return_tensors="pt")
            states = sum(encoder(**pieces, output_hidden_states=True).hidden_states)
            summed = (states * pieces["attention_mask"][..., None])[:, 1:].sum(1)
            vectors.update(zip(batch, summed, strict=True))
        return torch.stack([vectors[text] for text in texts])

    records, kinds = [record_of(row) for row in rows], Counter()
    for record in records:
        kinds[record.id] |= record.kinds
    names = sorted(
        {(r.id, name) for r in records for name in [*dict(r.names), *(u.text for u in r.uses)]}
    )
    index, bits = embed([n for _, n in names]), torch.tensor([kinds[each] for each, _ in names])
    # BERT's vectors all point much the same way, unless their mean is taken off.
    centre = index.mean(0)
    index = torch.nn.functional.normalize(index - centre)

    def find(mentions: Sequence[Mention]) -> list[list[str]]:
        cosines = (
            torch.nn.functional.normalize(embed([m.text for m in mentions]) - centre) @ index.T
        )
        wanted = torch.tensor([int(m.kind) for m in mentions])[:, None]
        nearest = (cosines - ((wanted & bits) == 0).float()).topk(400).indices.tolist()
        return [list(dict.fromkeys(names[at][0] for at in row)) for row in nearest]

    return find


def main() -> None:
    known = ids_in(listed_base())
    clean = [
        Mention(entity.text, kind_of(entity.type), entity.links[0].id)
        for language in LANGUAGES
        for document in read_linked(hipe(language, "test"))
        for entity in document.entities
        if entity.links[0].id in known
    ]
    channel = Channel(ConfusionModel.from_json(GENERIC.read_bytes()))
    versions = clean, noisy(clean, channel), noisy(clean, None)

    def row(name: str, find: Finder) -> list[str]:
        first, *others = (
            fmean(m.gold in ids[:DEPTH] for m, ids in zip(clean, find(mentions), strict=True))
            for mentions in versions
        )
        return [
            name,
            f"{first:.3f}",
            *(f"{x:.3f}" for each in others for x in (each, first - each)),
        ]

    gold = {mention.gold for mention in clean}
    few = [e for at, e in enumerate(read_entries()) if e["qid"] in gold or not at % EVERY_NTH_ENTRY]
    few += [each for each in read_rows(lists()[1], ["qid"]) if each["qid"] in gold]
    with tempfile.TemporaryDirectory() as scratch:
        source, small = Path(scratch, "few.jsonl"), Path(scratch, "few.kb")
        source.write_text("\n".join(map(json.dumps, few)))
        foxing.build_kb(source, small)
        rows = []
        for base in (listed_base(), million_base(), small):
            size = f"{Linker(base).base.summary['entries']:,}"
            rows.append(row(f"{size}: exact", by_lookup(base, exact=True)))
            rows.append(row(f"{size}: Foxing", by_lookup(base)))
        rows.append(row(f"{size}: embeddings", by_embeddings(few)))
    print_table(
        [
            f"Recall at {DEPTH} of {len(clean):,}",
            "As printed",
            "OCR noise",
            "Loss",
            "Any noise",
            "Loss",
        ],
        rows,
    )
