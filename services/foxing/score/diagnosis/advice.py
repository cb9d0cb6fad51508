"""What to transcribe next: the characters and bigrams that are under-trained and cost most."""

from collections import Counter
from dataclasses import dataclass

from foxing.score.diagnosis.lexicon import tokens_of
from foxing.score.diagnosis.overlap import commonest
from foxing.v1.score_pb2 import Alignment

# By length: under-trained is up to this many examples, or this share of a larger training text.
_FEW = {1: (500, 1e-3), 2: (50, 1e-4)}
_ROWS, _EXAMPLES = 20, 3


@dataclass(frozen=True)
class Gap:
    """A character or a bigram that the model has seen too seldom."""

    text: str
    in_training: int
    errors: int
    in_references: int
    #: Words of the references that hold it.
    examples: list[str]


def runs_of(text: str, length: int) -> Counter[str]:
    """Every character but spaces, or every two letters that follow each other."""
    counts = Counter(text if length == 1 else map(str.__add__, text, text[1:]))
    return Counter({run: count for run, count in counts.items() if _is_wanted(run)})


def _is_wanted(run: str) -> bool:
    return not run.isspace() if len(run) == 1 else run.isalpha()


class Costs:
    """Counts how often each character and bigram of the references occurs and is misread."""

    def __init__(self) -> None:
        self._occurrences: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._words: Counter[str] = Counter()

    def add(self, alignment: Alignment) -> None:
        reference = alignment.reference
        for block in alignment.blocks:
            text = reference[block.reference_start : block.reference_end]
            self._words.update(tokens_of(text))
            misread = {
                place - block.reference_start
                for edit in block.edits
                for place in range(edit.reference_start, edit.reference_end)
            }
            for length in _FEW:
                self._occurrences.update(runs_of(text, length))
                starts = {place - back for place in misread for back in range(length)}
                runs = (text[at : at + length] for at in starts if 0 <= at <= len(text) - length)
                self._errors.update(filter(_is_wanted, runs))

    def gaps(self, training: Counter[str], length: int) -> list[Gap]:
        """The costliest first. Where no errors were given, the rarest letters of the training."""
        count, share = _FEW[length]
        few = max(count, share * training.total())
        if self._occurrences:
            runs = [run for run in self._errors if len(run) == length]
        else:
            runs = [run for run in training if length == 1 and run.isalnum()]
        runs = [run for run in runs if training[run] <= few]
        runs.sort(key=lambda run: (-self._errors[run], training[run], run))
        return [
            Gap(
                run,
                training[run],
                self._errors[run],
                self._occurrences[run],
                commonest(self._words, (word for word in self._words if run in word), _EXAMPLES),
            )
            for run in runs[:_ROWS]
        ]
