"""A pack: a folder with the words for one kind of event, in a file for each language."""

import hashlib
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from foxing.document.formats.plain import read_toml
from foxing.document.languages import codes_in, first_code
from foxing.errors import WrongCall, refuse_newer
from foxing.runtime import plugins

FORMAT = 1
SHIPPED = Path(__file__).with_name("packs")
DESCRIPTION, DEFAULT = "pack.toml", "epidemic"

_COMMA = re.compile(r"[,，、\n]")
_Shape = TypeVar("_Shape")


class Weights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What each kind of evidence adds to the log odds of a report. See `evidence.py`."""

    start: float = -3.5
    title: float = 1.0
    lead: float = 1.0
    repeats: float = 0.25
    first_signs: float = 0.75
    signs: float = 0.5
    hints: float = 0.75
    against: float = -0.5
    number: float = 0.5
    doubtful: float = -0.5
    misread: float = 2.0
    damage: float = 1.5


class Description(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    type: str
    #: The roles of what the event is about, and of its number.
    subject: str = "subject"
    count: str = "count"
    weights: Weights = Weights()


class Wording(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One language's file. Every list is a string, with commas or line ends between its entries."""

    #: A line for each, with its standard name first.
    subjects: str
    doubtful: str = ""
    ignored: str = ""
    signs: str = ""
    hints: str = ""
    against: str = ""
    counted: str = ""
    #: From one upwards.
    numbers: str = ""
    endings: str = ""
    compounds: bool = False
    country: str = ""
    provinces_of: str = ""
    province_words: str = ""
    #: By ISO 3166 code, with the country's standard name first.
    places: dict[str, str] = {}

    def names(self) -> list[list[str]]:
        return list(filter(None, map(entries, self.subjects.split("\n"))))


class PackOptions(plugins.Options, frozen=True):
    #: A shipped pack's name, or a pack's folder.
    model: str = DEFAULT
    #: The ISO 3166 code of the source's country, for reports that name no place.
    country: str = ""

    def __post_init__(self) -> None:
        if self.country:
            import pycountry

            if not pycountry.countries.get(alpha_2=self.country):
                raise ValueError(f"'{self.country}' is no country's code, such as PL or GB")


class Pack:
    def __init__(self, name: str) -> None:
        """`name` is a shipped pack's, or a path."""
        self.folder = find_pack(name) or Path(name)
        self.name = self.folder.resolve().name
        self.description = _read(self.folder / DESCRIPTION, Description)
        self._files = {file.stem: file for file in sorted(self.folder.glob("[!.]*.toml"))}
        del self._files[Path(DESCRIPTION).stem]
        if not self._files:
            raise WrongCall(f"The pack {self.folder} has no file for a language, such as en.toml.")

    def wording(self, language: str) -> Wording:
        return _read(self._files[language], Wording)

    def checked_digest(self) -> str:
        """Reads every file, so that a mistake in one shows before any page is read."""
        content = self.description, {code: self.wording(code) for code in self._files}
        return hashlib.sha256(msgspec.json.encode(content)).hexdigest()

    def languages_for(self, language: str) -> list[str]:
        """All of them for a text whose language is unknown, and none for one that it lacks."""
        codes = codes_in(language)
        return [each for each in self._files if not codes or first_code(each) in codes]


def find_pack(name: str) -> Path | None:
    path = Path(name)
    folders = (
        SHIPPED / name if name in shipped_packs() else path,
        path.parent if path.name == DESCRIPTION else path,
    )
    return next((folder for folder in folders if (folder / DESCRIPTION).is_file()), None)


def shipped_packs() -> list[str]:
    return sorted(folder.name for folder in SHIPPED.iterdir())


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in _COMMA.split(listed) if any(map(str.isalnum, entry))]


def _read(file: Path, shape: type[_Shape]) -> _Shape:
    content = read_toml(file)
    if isinstance(version := content.get("format"), int):
        refuse_newer(file.parent, version, FORMAT)
    try:
        return msgspec.convert(content, shape)
    except msgspec.ValidationError as error:
        raise WrongCall(f"{file} is no valid part of a pack: {error}") from error
