"""Finds Tesseract's data for a language."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from foxing.errors import WrongCall

# Tesseract names most of its data by ISO 639-3 code, so a code that is not here stands as it is.
_PAIRS = """
af:afr am:amh ar:ara as:asm az:aze be:bel bg:bul bn:ben bo:bod br:bre bs:bos ca:cat co:cos cs:ces
cy:cym da:dan de:deu dv:div dz:dzo el:ell en:eng eo:epo es:spa et:est eu:eus fa:fas fi:fin fo:fao
fr:fra fy:fry ga:gle gd:gla gl:glg gu:guj he:heb hi:hin hr:hrv ht:hat hu:hun hy:hye id:ind is:isl
it:ita iu:iku ja:jpn jv:jav ka:kat kk:kaz km:khm kn:kan ko:kor ku:kmr ky:kir la:lat lb:ltz lo:lao
lt:lit lv:lav mi:mri mk:mkd ml:mal mn:mon mr:mar ms:msa mt:mlt my:mya nb:nor ne:nep nl:nld nn:nor
no:nor oc:oci or:ori pa:pan pl:pol ps:pus pt:por qu:que ro:ron ru:rus sa:san sd:snd si:sin sk:slk
sl:slv sq:sqi sr:srp su:sun sv:swe sw:swa ta:tam te:tel tg:tgk th:tha ti:tir tl:fil to:ton tr:tur
tt:tat ug:uig uk:ukr ur:urd uz:uzb vi:vie yi:yid yo:yor zh:chi_sim
alb:sqi arm:hye baq:eus bur:mya chi:chi_sim cze:ces dut:nld fre:fra geo:kat ger:deu gre:ell ice:isl
mac:mkd mao:mri may:msa per:fas rum:ron slo:slk tib:bod wel:cym zho:chi_sim
"""
DATA_NAMES = dict(pair.split(":") for pair in _PAIRS.split())
SUFFIX = ".traineddata"
SYSTEM_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
)


class LanguageData(NamedTuple):
    folder: Path
    #: One name, or several joined by "+".
    names: str


def data_for_language(language: str) -> LanguageData:
    """`language` is a code such as "ru" or "pt-br", or several joined by "+" or ","."""
    codes = [re.split("[-_]", tag)[0] for tag in re.split("[+,]", language.lower() or "en")]
    return _installed("+".join(DATA_NAMES.get(code, code) for code in codes))


def data_for_model(model: str) -> LanguageData:
    """`model` is a .traineddata file, or Tesseract's own names such as "deu+Fraktur"."""
    if not model.endswith(SUFFIX):
        return _installed(model)
    path = Path(model)
    if not path.is_file():
        raise WrongCall(f"There is no Tesseract model at {model}.")
    return LanguageData(path.parent, path.stem)


def installed_names() -> list[str]:
    return sorted({path.stem for folder in _folders() for path in folder.glob(f"*{SUFFIX}")})


def _installed(names: str) -> LanguageData:
    wanted = set(names.split("+"))
    missing = wanted
    for folder in _folders():
        lacking = wanted - {path.stem for path in folder.glob(f"*{SUFFIX}")}
        if not lacking:
            return LanguageData(folder, names)
        missing = min(missing, lacking, key=len)
    packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in sorted(missing))
    raise WrongCall(
        f"Tesseract has no data for '{'+'.join(sorted(missing))}'. On Debian or Ubuntu, run: "
        f"sudo apt-get install {packages}. Elsewhere, set TESSDATA_PREFIX to the data's folder."
    )


def _folders() -> list[Path]:
    if chosen := os.environ.get("TESSDATA_PREFIX"):
        return [Path(chosen)]
    return [Path(sys.prefix, "share", "tessdata"), *map(Path, SYSTEM_FOLDERS)]
