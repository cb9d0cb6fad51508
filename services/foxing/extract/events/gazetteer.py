"""Countries and their provinces in a language: those of ISO 3166, and a pack's own names."""

import gettext
import re
from collections.abc import Iterator

from foxing.extract.events.pack import Wording, entries

_LOCALES = {"zh": "zh_CN"}
# ISO writes "Iran, Islamic Republic of" and "Falkland Islands (Malvinas)".
_QUALIFIER = re.compile(r"\s*[,(\[].*| - .*")
_SHORTEST_PROVINCE = 4


def countries(wording: Wording, language: str) -> dict[str, list[str]]:
    """By code, each with its standard name first."""
    import pycountry

    translate = _translation("iso3166-1", language).gettext
    own = {code.upper(): entries(names) for code, names in wording.places.items()}
    listed = {
        each.alpha_2: _QUALIFIER.sub("", translate(getattr(each, "common_name", each.name)))
        for each in pycountry.countries
    }
    return {
        code: own.get(code, []) + ([listed[code]] if code in listed else [])
        for code in own | listed
        if own.get(code) or code in listed
    }


def provinces(wording: Wording, language: str) -> Iterator[tuple[str, str]]:
    """Each name, less its word for a province, with its country's code."""
    import pycountry

    translate = _translation("iso3166-2", language).gettext
    generic = re.compile("|".join(map(re.escape, entries(wording.province_words))))
    for code in entries(wording.provinces_of.upper()):
        for each in sorted(pycountry.subdivisions.get(country_code=code) or (), key=str):
            name = generic.sub("", _QUALIFIER.sub("", translate(each.name))).strip()
            if len(name.encode()) >= _SHORTEST_PROVINCE:
                yield name, code


def _translation(domain: str, language: str) -> gettext.NullTranslations:
    import pycountry

    locales = [_LOCALES.get(language, language)]
    return gettext.translation(domain, pycountry.LOCALES_DIR, locales, fallback=True)
