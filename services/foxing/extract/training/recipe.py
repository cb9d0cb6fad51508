"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Recipe:
    system: str = "encoder"
    encoder: str = "distilbert/distilbert-base-multilingual-cased"
    #: Only the encoder's lowest so many. With 0, only its piece vectors.
    layers: int | None = None
    frozen: bool = False
    #: Thin the encoder, and run it in integers. It suits one of a few layers.
    shrink: bool = False
    vocabulary: int = 60_000
    epochs: int = 10
    #: Further epochs without noise, at a lower rate. They suit corpora that are real OCR.
    plain_epochs: int = 0
    minutes: float | None = None
    #: Epochs without a better score on the development set.
    patience: int = 3
    seed: int = 0
