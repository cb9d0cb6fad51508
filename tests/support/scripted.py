"""Pages for the scripted engine, and reading back what a run wrote."""

import json
from pathlib import Path

from PIL import Image

from tests.support.plugins.foxing_scripted import Cue

PLUGINS = Path(__file__).with_name("plugins")
EXAMPLES = Path(__file__).parents[2] / "examples" / "pages"


def write_page(path, number=1, cue=Cue.READ, **saving):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (cue, number), 255).save(path, **saving)
    return path


def write_pages(folder, count, cue=Cue.READ, first=1):
    for number in range(first, first + count):
        write_page(folder / f"{number:05d}.png", number, cue)
    return folder


def records(out):
    lines = (out / "items.jsonl").read_text(encoding="utf-8").splitlines()
    by_name = {record["name"]: record for record in map(json.loads, lines)}
    assert len(by_name) == len(lines)
    return by_name


def statuses(out):
    return {name: record["status"] for name, record in records(out).items()}


def text_of(out, name):
    return (out / "text" / f"{name}.txt").read_text(encoding="utf-8").strip()


def begun(diary):
    """The numbers of the pages that the engine began, in order."""
    return (
        [int(line.split()[0]) for line in diary.read_text().splitlines()] if diary.exists() else []
    )


def comparable(out):
    """All that a folder says, less what differs by right: ids, timings and workers' settings."""
    items = records(out)
    for record in items.values():
        del record["id"]
        for maker in record["provenance"]:
            del maker["cpu_seconds"], maker["settings"]
        if record["status"] == "failed":
            del record["provenance"]
    texts = {str(path.relative_to(out)): path.read_bytes() for path in out.glob("text/**/*.txt")}
    alto = {
        str(path.relative_to(out)): path.read_bytes().partition(b"</Description>")[2]
        for path in out.glob("alto/**/*.xml")
    }
    return items, texts, alto
