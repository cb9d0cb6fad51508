"""What printing does to a text's white space, and how to undo that in what is read from it."""

from collections.abc import Iterator

import regex

from foxing.document.edits import fewest_edits, join_touching

_BLANK = r"\s\p{Cc}\p{Default_Ignorable_Code_Point}"
#: What leaves no ink.
BLANK = regex.compile(f"[{_BLANK}]+")
#: Chinese and Japanese part no words, so each of these stands alone.
IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_INKED = regex.compile(f"([^{_BLANK}])")
# Tokenised corpora have these spaces, and no language's print does.
_UNPRINTED_SPACE = regex.compile(r"(?<=[(\[]) | (?=[)\]]|[,.](?!\w))")


def closes_up(text: str, offset: int) -> bool:
    """Whether the text has a space here that is not printed, as in `Leith , Scotland`."""
    return _UNPRINTED_SPACE.match(text, offset) is not None


def respaced(source: str, output: str) -> str:
    """What an engine read from a print of `source`, with the source's own lines and paragraphs.

    Words that the engine merged or split stay so. Without errors, the result is the source.
    """
    # Even places hold the gaps, most of them empty, and odd places the characters.
    wanted, read = _INKED.split(source), _INKED.split(output)
    letters, gaps = "".join(read[1::2]), read[::2]
    read[::2] = (" " if "\n" in gap else gap for gap in gaps)
    offsets = [0, *(match.end() for match in _INKED.finditer(source))]
    settled = -1
    for index, candidates in enumerate(_gap_places("".join(wanted[1::2]), letters)):
        at = max(candidates, key=lambda at: ("\n" in gaps[at], bool(gaps[at])))
        if index in (0, len(offsets) - 1):
            at = index and len(letters)
        own = wanted[2 * index]
        if at == settled and own.count("\n") <= read[2 * at].count("\n"):
            continue
        around = f"{letters[at - 1 : at]} {letters[at : at + 1]}"
        if (
            "\n" in own + gaps[at]
            or at in (0, len(letters))
            or _parts_words(own) == _parts_words(gaps[at])
            or (own == " " and closes_up(source, offsets[index]) and closes_up(around, 1))
        ):
            read[2 * at] = own
            settled = at if own else settled
    return "".join(read)


def _parts_words(gap: str) -> bool:
    return any(map(str.isspace, gap))


def _gap_places(source: str, output: str) -> Iterator[range]:
    """For each gap between the source's characters, the gaps of the output that it may be."""
    done = shift = 0
    for start, end, first, last in join_touching(fewest_edits(source, output)):
        yield from (range(at + shift, at + shift + 1) for at in range(done, start))
        if start == end:
            yield range(first, last + 1)
        else:
            inner = (first + (last - first) * step // (end - start) for step in range(end - start))
            yield from (range(at, at + 1) for at in (*inner, last))
        done, shift = end + 1, last - end
    yield from (range(at + shift, at + shift + 1) for at in range(done, len(source) + 1))
