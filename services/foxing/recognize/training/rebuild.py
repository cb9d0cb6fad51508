"""Rebuilds the files that the default engine ships with. Their model card has the command."""

import random
import statistics
from pathlib import Path

import click
import cv2
import torch

from foxing.language.spelling import SPELLING
from foxing.recognize.default.alphabet import ALPHABET
from foxing.recognize.default.general import GENERAL
from foxing.recognize.default.reader import READER, WORN_READER
from foxing.recognize.layout.finder import DETECTOR
from foxing.recognize.training.corpus import ARCHIVES, read_archive
from foxing.recognize.training.descent import Watch
from foxing.recognize.training.detection import Scanner, compose_pages, train_detector
from foxing.recognize.training.export import detector_file, reader_file
from foxing.recognize.training.grams import spelling_file
from foxing.recognize.training.pretrain import mixed_lines, train_reader
from foxing.recognize.training.prose import Prose
from foxing.recognize.training.quantize import general_file
from foxing.recognize.training.typeset import Typesetter
from foxing.recognize.training.worn import train_worn_reader, worn_lines
from foxing.runtime.files import write_whole

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("part", type=click.Choice(["reader", "worn", "detector", "spelling", "general"]))
@click.option("--lines", required=True, type=_FOLDER, help="The folder of line archives.")
@click.option("--fonts", multiple=True, type=_FOLDER, help="A folder to search for fonts.")
@click.option("--original", type=Path, help="PP-OCRv6_rec_small.onnx, for `general`.")
@click.option("--steps", type=int, help="By default, as many as the shipped file had.")
@click.option("--out", type=click.Path(path_type=Path), help="By default, the shipped file.")
def main(
    part: str, lines: Path, fonts: tuple[Path], original: Path, steps: int | None, out: Path | None
) -> None:
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    real = {name: read_archive(lines, name)[0] for name in ARCHIVES}
    if part == "spelling":
        old = {"de": real["fraktur"], "fr": real["roman-fr"]}
        texts = {language: [sample.text for sample in old[language]] for language in old}
        write_whole(out or SPELLING, spelling_file(texts))
        return
    if part == "general":
        calibration = [sample for samples in real.values() for sample in samples[:900]]
        write_whole(out or GENERAL, general_file(original, calibration))
        return
    every = [sample for samples in real.values() for sample in samples]
    typesetter = Typesetter(list(fonts), Prose(sample.text for sample in every))
    chance = random.Random(1)
    if part == "reader":
        reader = train_reader(mixed_lines(real, typesetter, chance), steps or 9500, _progress())
        write_whole(out or READER, reader_file(reader, ALPHABET))
    elif part == "worn":
        worn = train_worn_reader(worn_lines(every, typesetter, chance), steps or 1200, _progress())
        write_whole(out or WORN_READER, reader_file(worn, ALPHABET))
    else:
        scanner = Scanner(compose_pages(every, typesetter, chance, 600), chance)
        detector = train_detector(scanner, steps or 3600, _progress())
        write_whole(out or DETECTOR, detector_file(detector))


def _progress() -> Watch:
    losses = []

    def watch(step: int, loss: float) -> None:
        losses.append(loss)
        if step % 100 == 0:
            click.echo(f"step {step}: loss {statistics.mean(losses[-100:]):.3f}", err=True)

    return watch


if __name__ == "__main__":
    main()
