"""Corrects text in one language: proposes, weighs, and keeps what is sure and allowed."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foxing.correct.channel.evidence import weigh
from foxing.correct.channel.printing import Printer
from foxing.correct.channel.proposals import Proposal, Proposer
from foxing.correct.channel.restraint import is_forbidden, safe_count
from foxing.correct.channel.signs import with_spacing
from foxing.correct.corrector import CannotCorrect
from foxing.document.corrections import Change
from foxing.errors import WrongCall
from foxing.language.misreadings import Chances, chances_in, shipped_chances
from foxing.language.model import LanguageModel, model_of
from foxing.language.network import Perceptron, logistic
from foxing.language.passage import Passage, passages
from foxing.language.plain import PlainText
from foxing.language.stored import LANGUAGES, SHIPPED, read_arrays

WEIGHER = SHIPPED / "corrector.npz"
THRESHOLD = 0.5


class Mender:
    def __init__(
        self,
        model: LanguageModel,
        chances: Chances,
        weigher: Perceptron | None = None,
        threshold: float = THRESHOLD,
    ) -> None:
        self.model = model
        self._propose = Proposer(model, chances)
        self._weigher = weigher or Perceptron.from_arrays(read_arrays(WEIGHER))
        self._threshold = threshold

    @classmethod
    def shipped(cls, language: str) -> "Mender":
        if not (model := model_of(language)):
            known = ", ".join(LANGUAGES)
            raise CannotCorrect(f"there is no model of the language '{language}', only of {known}")
        return cls(model, shipped_chances())

    @classmethod
    def from_file(cls, path: Path) -> "Mender":
        arrays = read_arrays(path)
        try:
            return cls(LanguageModel(arrays), chances_in(arrays), None, float(arrays["threshold"]))
        except KeyError as error:
            raise WrongCall(f"{path} is not a model from `foxing train corrector`.") from error

    def changes(self, printed: str, threshold: float | None = None) -> list[Change]:
        plain = PlainText(printed)
        printer = Printer(printed, plain)
        repairs = [
            (printer.changes(passage, proposal, confidence), len(proposal.edits), confidence)
            for passage in passages(plain.text, self.model)
            for proposal, confidence in self._surest(passage, threshold or self._threshold)
        ]
        repairs.sort(key=lambda repair: -repair[2])
        safe = safe_count([repair[1] for repair in repairs], [repair[2] for repair in repairs])
        changes = [change for found, _, _ in repairs[:safe] for change in found]
        return with_spacing(printed, self.model.language, changes)

    def _surest(self, passage: Passage, threshold: float) -> Iterator[tuple[Proposal, float]]:
        if not (proposals := self._propose(passage)):
            return
        evidence = weigh(passage, proposals, self.model)
        confidences = logistic(self._weigher(evidence.features))
        taken: set[int] = set()
        for number in np.argsort(-confidences, kind="stable")[: np.sum(confidences >= threshold)]:
            proposal = evidence.proposals[number]
            tokens = {proposal.first, proposal.last}
            if not tokens & taken:
                # The runner-up to a forbidden change is no better an idea.
                taken |= tokens
                if not is_forbidden(passage, evidence, number, self.model.language):
                    yield proposal, round(float(confidences[number]), 3)
