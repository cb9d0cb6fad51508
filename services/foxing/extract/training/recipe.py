"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Recipe:
    system: str = "encoder"
    encoder: str = "distilbert/distilbert-base-multilingual-cased"
    #: Only the encoder's lowest so many.
    layers: int | None = None
    frozen: bool = False
    vocabulary: int = 60_000
    epochs: int = 10
    minutes: float | None = None
    #: Epochs without a better score on the development set.
    patience: int = 3
    seed: int = 0
