"""Language tags as users and files write them: `de`, `ger`, `pt-BR` or `deu+fra`."""

import functools
import re


def codes_in(tags: str) -> list[str]:
    """Each language once, without its region, and in two letters where ISO 639 has them."""
    bare = (re.split("[-_]", tag.strip())[0] for tag in re.split("[+,]", tags.lower()))
    return list(dict.fromkeys(map(_shortest, filter(None, bare))))


def first_code(tags: str) -> str:
    return next(iter(codes_in(tags)), "")


@functools.lru_cache(maxsize=256)
def _shortest(code: str) -> str:
    if len(code) != 3:
        return code
    import pycountry

    listed = pycountry.languages
    return getattr(listed.get(alpha_3=code) or listed.get(bibliographic=code), "alpha_2", code)


def in_three_letters(code: str) -> str:
    import pycountry

    return getattr(pycountry.languages.get(alpha_2=code), "alpha_3", code)
