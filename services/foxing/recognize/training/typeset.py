"""Sets text in open fonts, sort by sort, as a printer or a typewriter would."""

import random
import re
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from foxing.errors import WrongCall
from foxing.recognize.default.alphabet import harmonise
from foxing.recognize.default.strips import Grey
from foxing.recognize.training.prose import Prose
from foxing.recognize.training.samples import BASELINE, HEIGHT, X_HEIGHT, Sample

# Each kind of type, with its share of the lines and its font files less their suffix.
_KINDS = {
    "modern": (
        24,
        "C059-Roman,C059-Roman,C059-Bold,OldStandard-Regular,OldStandard-Regular,OldStandard-Bold,"
        "cmunrm,cmunrm,cmunbx,LibreBodoni_400Regular,LibreBodoni_700Bold,GFSDidot,Century-Catalogue,"
        "NimbusRoman-Regular,LiberationSerif-Regular,LiberationSerif-Regular,NimbusRoman-Bold,"
        "DejaVuSerifCondensed,URWBookman-Light,cmunorm",
    ),
    "old": (
        18,
        "EBGaramond12-Regular,EBGaramond08-Regular,Cardo104s,JunicodeTwoBeta-Regular,P052-Roman,"
        "IMFellEnglish_400Regular,IMFellDWPica_400Regular,LibreCaslonText_400Regular,Fanwood,"
        "BaskervaldADFStd,LinLibertine_R,LindenHill,GoudyBookletter1911,LinLibertine_RB",
    ),
    "italic": (
        12,
        "C059-Italic,OldStandard-Italic,cmunti,LibreBodoni_400Regular_Italic,NimbusRoman-Italic,"
        "LiberationSerif-BoldItalic,EBGaramond12-Italic,JunicodeTwoBeta-Italic,P052-Italic,"
        "IMFellEnglish_400Regular_Italic,IMFellDWPica_400Regular_Italic,BaskervaldADFStd-Italic,"
        "LibreCaslonText_400Regular_Italic",
    ),
    "sans": (
        8,
        "LiberationSans-Regular,NimbusSans-Bold,NimbusSans-Italic,NimbusSansNarrow-Bold,DejaVuSans,"
        "OpenSans-Regular,Roboto-Regular,URWGothic-Book,Oswald_500Medium,LinBiolinum_R,DejaVuSansMono",
    ),
    "typed": (
        31,
        "GNUTypewriter,GNUTypewriter,SpecialElite_400Regular,SpecialElite_400Regular,FreeMono,"
        "CutiveMono_400Regular,CutiveMono_400Regular,Courier Prime,FreeMonoBold,cmuntt,cmuntt,"
        "NimbusMonoPS-Regular,LiberationMono-Regular",
    ),
    "fraktur": (
        7,
        "unifrakturmaguntia-latin-400-normal,unifrakturmaguntia-latin-400-normal,"
        "unifrakturmaguntia-latin-400-normal,unifrakturcook-latin-700-normal,Blankenburg_UNZ1A",
    ),
}
_SORTS = re.compile(r"ff[il]|f[fil]|ſ[ſti]|c[thk]|tz|.[\u0300-\u036f]*")
_UNLIGATED = re.compile(r".[\u0300-\u036f]*")
_BEARING = 12


class _Sort(NamedTuple):
    ink: Grey
    left: int
    advance: float


class Face:
    """One font, at the size that makes its `gauge` letter as high as the band."""

    def __init__(self, path: Path, gauge: str) -> None:
        self.covered = {chr(code) for code in TTFont(path).getBestCmap()}
        high = -ImageFont.truetype(path, 200).getbbox(gauge, anchor="ls")[1]
        # Drawn large and reduced, so that hinting does not regularise the shapes.
        self._font = ImageFont.truetype(path, 3 * 200 * X_HEIGHT / high)
        self._sorts: dict[str, _Sort] = {}

    def sort(self, text: str) -> _Sort:
        if text not in self._sorts:
            advance = self._font.getlength(text) / 3
            image = Image.new("L", (3 * (round(advance) + 2 * _BEARING), 3 * HEIGHT))
            ImageDraw.Draw(image).text((3 * _BEARING, 3 * BASELINE), text, 255, self._font, "ls")
            ink = np.asarray(image.reduce(3))
            inked = np.flatnonzero(ink.any(axis=0))
            left, right = (int(inked[0]), int(inked[-1]) + 1) if len(inked) else (0, 0)
            self._sorts[text] = _Sort(ink[:, left:right].copy(), left - _BEARING, advance)
        return self._sorts[text]


class Typesetter:
    def __init__(self, font_folders: list[Path], prose: Prose) -> None:
        self._prose = prose
        self._faces: dict[tuple[str, str], Face] = {}
        self._paths = {
            path.stem: path
            for folder in font_folders
            for path in sorted(folder.rglob("*"))
            if path.suffix in (".ttf", ".otf", ".woff")
        }
        wanted = {name for _, names in _KINDS.values() for name in names.split(",")}
        if missing := sorted(wanted - set(self._paths)):
            raise WrongCall(f"These fonts are not in the folders given: {', '.join(missing)}.")

    def choose_font(
        self, chance: random.Random, shares: dict[str, int] | None = None
    ) -> tuple[str, str]:
        shares = shares or {kind: share for kind, (share, _) in _KINDS.items()}
        kind = chance.choices(list(shares), list(shares.values()))[0]
        return kind, chance.choice(_KINDS[kind][1].split(","))

    def line(
        self, chance: random.Random, length: int, font: tuple[str, str] | None = None
    ) -> Sample:
        kind, name = font or self.choose_font(chance)
        text = self._prose.line(chance, length, "de" if kind == "fraktur" else "")
        text = _in_the_manner_of(kind, text, chance)
        tall = sum(c.isupper() or c.isdigit() for c in text) / len(text.replace(" ", ""))
        face = self._face(name, "H" if tall > chance.uniform(0.35, 0.65) else "x")
        if "ſ" not in face.covered:
            text = text.replace("ſ", "s")
        text = " ".join("".join(c for c in text if c in face.covered).split()) or "1"
        small_capitals = self._face(name, "H") if kind in ("modern", "old") else face
        return Sample(*_set(text, kind, face, small_capitals, chance))

    def _face(self, name: str, gauge: str) -> Face:
        if (name, gauge) not in self._faces:
            self._faces[name, gauge] = Face(self._paths[name], gauge)
        return self._faces[name, gauge]


def _in_the_manner_of(kind: str, text: str, chance: random.Random) -> str:
    if kind == "typed":
        return re.sub("[‘’]", "'", re.sub("[“”„]", '"', re.sub("[–—]", "-", text)))
    if kind == "fraktur" and text.isupper():
        text = text.title()
    if kind == "fraktur" or (kind in ("old", "italic") and chance.random() < 0.3):
        text = re.sub(r"s(?=[a-zäöüé])", "ſ", text)
    return text.replace("'", "’") if chance.random() < 0.9 else text


def _set(
    text: str, kind: str, face: Face, small_capitals: Face, chance: random.Random
) -> tuple[Grey, str]:
    typed = kind == "typed"
    tracking = chance.uniform(-1.5, 2.5) if typed else chance.uniform(-0.7, 1.2)
    space = face.sort(" ").advance * (1 if typed else chance.choice((0.75, 0.9, 1, 1.3, 1.7, 2.4)))
    unsteady = chance.uniform(0, 0.9) if typed else chance.uniform(0, 0.35)
    uneven = chance.uniform(0, 0.65) if typed else chance.uniform(0, 0.2)
    pattern = _UNLIGATED if typed or chance.random() < 0.25 else _SORTS
    spaced_line = chance.random() < (0.25 if text.isupper() else 0.01)
    ink = np.zeros((HEIGHT + 8, 70 * len(text) + 200), np.uint8)
    x = chance.uniform(_BEARING, 28)
    words = []
    for word in text.split():
        spaced = spaced_line or chance.random() < (0.05 if kind == "fraktur" else 0.008)
        extra = (space if typed else chance.uniform(4, 9)) * spaced
        reduced = small_capitals is not face and word.isalpha() and chance.random() < 0.025
        sorts = (_UNLIGATED if spaced or reduced else pattern).findall(word)
        for letters in sorts:
            small = reduced and letters.islower() and face.covered.issuperset(letters.upper())
            sort = small_capitals.sort(letters.upper()) if small else face.sort(letters)
            left = max(round(x + sort.left + chance.gauss(0, unsteady)), 0)
            top = 4 + max(-4, min(4, round(chance.gauss(0, unsteady))))
            place = ink[top : top + HEIGHT, left : left + sort.ink.shape[1]]
            struck = sort.ink[:, : place.shape[1]] * np.float32(1 - uneven * chance.random() ** 2)
            np.maximum(place, struck, out=place, casting="unsafe")
            x += sort.advance + tracking + extra
        if reduced and face.covered.issuperset(word.upper()):
            word = word.upper()
        if small_capitals is not face and chance.random() < 0.015:
            call = str(chance.randint(1, chance.choice((9, 99))))
            x = _set_raised(ink, x + 2, call, small_capitals, chance.uniform(0.75, 1))
            word += call
        words.append(word)
        end = x
        x += space + 1.5 * extra + (chance.uniform(10, 50) if chance.random() < 0.03 else 0)
    ink = ink[4:-4, : round(end + chance.uniform(4, 24))]
    if chance.random() < (0.08 if typed else 0.015):
        row, start = BASELINE + chance.randint(1, 8), chance.choice((0, chance.randrange(int(end))))
        ink[row : row + 2, start : start + chance.randint(80, 900)] = chance.randint(150, 255)
    return 255 - ink, harmonise(" ".join(words))


def _set_raised(ink: Grey, x: float, text: str, face: Face, scale: float) -> float:
    """A footnote's call. Returns where it ends."""
    for sort in map(face.sort, text):
        small = cv2.resize(sort.ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        shown = small[: round(BASELINE * scale) + 6][-36:]
        place = ink[42 - len(shown) : 42, round(x) : round(x) + shown.shape[1]]
        np.maximum(place, shown[:, : place.shape[1]], out=place)
        x += sort.advance * scale
    return x
