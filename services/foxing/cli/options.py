"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

#: The first three must exist.
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, min_open=True)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _as_mapping(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter("write it as KEY=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


def _split_commas(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",")]


out = click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="The output folder."
)
collection = click.option(
    "--collection",
    default="default",
    show_default=True,
    help="The set of items, exported together.",
)
more_formats = click.option(
    "--format",
    "formats",
    multiple=True,
    metavar="NAME",
    callback=_split_commas,
    help="Write this too, beside text and ALTO: page, hocr, tei, iiif, csv or icdar.",
)
lang = click.option("--lang", default="", metavar="CODE", help="The language, such as fr.")
profile = click.option(
    "--profile",
    default="strict",
    show_default=True,
    metavar="NAME",
    help="What counts as an error: strict, historical, kami or kami-crlf.",
)
reread = click.option(
    "--reread/--keep-ocr",
    default=None,
    help="Read every scan and compare with its existing OCR, or keep that OCR even beside a loose "
    "scan.  [default: packages and PDFs keep theirs]",
)
file_groups = click.option(
    "--file-group",
    "file_groups",
    multiple=True,
    metavar="USE",
    help="Use only this METS file group.",
)
existing_ocr = together(
    reread,
    click.option(
        "--reread-above",
        type=click.FloatRange(0, 1),
        metavar="CER",
        help="Read a scan again if its OCR's estimated CER is above this; keep the better text.",
    ),
    click.option("--articles", is_flag=True, help="Cut a METS newspaper into articles, not pages."),
    file_groups,
)
request = together(
    lang,
    click.option(
        "--truth", type=click.Path(path_type=Path), help="A folder of references, matched by name."
    ),
    profile,
    click.option(
        "--steps",
        multiple=True,
        metavar="LIST",
        help="Of text, entities, links and events.  [default: all that can run]",
    ),
    click.option("--correct", is_flag=True, help="Correct OCR errors, and keep the original too."),
)
workers = together(
    click.option(
        "--workers",
        type=click.IntRange(1),
        metavar="N",
        help="One thread each.  [default: one a core]",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        default=300,
        show_default=True,
        metavar="SECONDS",
        help="The longest that a stage may spend on an item.",
    ),
)
again = click.option("--again", is_flag=True, help="Do finished items again.")
watch = click.option("--watch", is_flag=True, help="Keep taking what arrives, until stopped.")
pace = together(
    click.option(
        "--settle",
        type=click.FloatRange(0),
        metavar="SECONDS",
        help="How long a watched file must stay unchanged.  [default: 5]",
    ),
    click.option(
        "--poll", type=POSITIVE, metavar="SECONDS", help="The pause between two looks at a feed."
    ),
    click.option(
        "--rate",
        type=POSITIVE,
        metavar="N",
        help="Requests a second to a IIIF server.  [default: 4]",
    ),
)
engine_settings = together(
    click.option("--model", metavar="PATH", help="A model file, in place of the engine's own."),
    click.option(
        "--device", type=click.Choice(["auto", "cpu", "cuda"]), help="Where the engine runs."
    ),
    click.option(
        "--engine-option",
        "engine_options",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_as_mapping,
        help="One of the options that `foxing engines` lists.",
    ),
)
extractor = click.option("--extractor", metavar="NAME", help="An extractor from a plug-in.")
extractor_settings = together(
    click.option(
        "--entity-model",
        metavar="NAME",
        help="A folder from `foxing train entities`, or a Hugging Face token classifier.",
    ),
    extractor,
)
kb = click.option("--kb", type=FILE, help="Link entities to this, from `foxing kb build`.")
events = click.option(
    "--events",
    multiple=True,
    metavar="NAME",
    help="A pack, or a folder from `foxing train events`.  [default: epidemic]",
)
corrector_settings = together(
    click.option("--corrector", metavar="NAME", help="A corrector from a plug-in."),
    click.option("--corrector-model", metavar="PATH", help="From `foxing train corrector`."),
    click.option(
        "--corrector-option",
        "corrector_options",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_as_mapping,
        help="One of the corrector's own options.",
    ),
)
calibration = click.option(
    "--calibration", type=FILE, help="For estimated CER, from `foxing quality calibrate`."
)
tag_column = click.option(
    "--column",
    type=click.IntRange(2),
    help="The CoNLL column that holds the tags, from 1.  [default: found by what it holds]",
)
max_megapixels = click.option(
    "--max-megapixels",
    type=POSITIVE,
    metavar="N",
    help="Refuse larger images.  [default: 200]",
)
one_engine = click.option(
    "--engine", default="auto", show_default=True, metavar="NAME", help="The engine for scans."
)
any_collection = click.option("--collection", help="Only this collection.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
