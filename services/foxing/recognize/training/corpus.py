"""The real lines that the shipped networks learn from."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

from foxing.recognize.default.alphabet import ALPHABET, characters
from foxing.recognize.training.samples import Sample, hold_back, prepare

#: Each archive, with its share of the real lines that training draws.
ARCHIVES = {"fraktur": 0.44, "roman-fr": 0.18, "typed-fr": 0.12, "typed-multilingual": 0.26}


def read_archive(folder: Path, name: str) -> tuple[list[Sample], list[Sample]]:
    """The lines to train on, and those of the books that are held back."""
    samples = []
    with zipfile.ZipFile(folder / f"{name}.zip") as archive:
        for member in sorted(archive.namelist()):
            if not member.endswith((".png", ".jpg")):
                continue
            text = archive.read(member[:-3] + "gt.txt").decode()
            image = np.asarray(Image.open(io.BytesIO(archive.read(member))).convert("L"))
            # These mark underlining and superscripts. Lines with ~, for handwriting, drop out.
            sample = prepare(image, re.sub(r"[_^]", "", text), member.split("/")[0])
            if sample.text and set(characters(sample.text)) <= set(ALPHABET):
                samples.append(sample)
    return hold_back(samples, 0.08)
