"""What the user asks for, and the route that each item takes for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from foxing.document.profiles import profile_named
from foxing.errors import WrongCall
from foxing.ingest.choices import Choices
from foxing.ingest.discovery import needs_reading
from foxing.v1.item_pb2 import Item, Request

DEFAULT_COLLECTION = "default"
STEPS = ("text", "entities", "links", "events")
# It becomes part of a topic's name.
_VARIANT = re.compile(r"[\w-]{1,64}", re.ASCII)
_LANGUAGE = re.compile(r"[a-z]{2,3}([-_+,][a-z0-9]{1,8}){0,8}", re.ASCII)
_COLLECTION = re.compile(r"[^\x00-\x1f\x7f]{1,100}")


@dataclass(frozen=True, kw_only=True)
class Plan:
    engine: str
    #: From `steps_named`. None of them means all that the extract stage can do.
    steps: tuple[str, ...] = ()
    language: str = ""
    profile: str = "strict"
    scored: bool = False
    corrected: bool = False
    collection: str = DEFAULT_COLLECTION
    choices: Choices = field(default_factory=Choices)

    def __post_init__(self) -> None:
        profile_named(self.profile)
        check_variant(self.engine)
        if self.language and not _LANGUAGE.fullmatch(self.language):
            raise WrongCall(
                f"--lang takes an ISO 639 code such as fr or de, not {self.language!r}."
            )
        if not _COLLECTION.fullmatch(self.collection):
            raise WrongCall("A collection's name has 1 to 100 printable characters.")

    @property
    def extracts(self) -> bool:
        return self.steps != ("text",)

    def apply(self, item: Item) -> None:
        item.collection = self.collection
        if item.HasField("failure"):
            return
        engine = self.engine if needs_reading(item) else ""
        threshold = self.choices.reread_above
        if not engine and threshold is not None and item.HasField("facsimile"):
            # Ingest takes the step out again where the text is good enough.
            engine, item.request.reread_above = self.engine, threshold
        item.request.MergeFrom(
            Request(
                language=self.language,
                profile=self.profile,
                engine=engine,
                scored=self.scored,
                extract=self.steps[1:],
            )
        )
        item.route.add(stage="ingest")
        if engine:
            item.route.add(stage="recognize", variant=engine)
        if self.corrected:
            item.route.add(stage="correct")
        if item.HasField("truth"):
            item.route.add(stage="align")
        if self.extracts:
            item.route.add(stage="extract")
        if item.HasField("truth"):
            item.route.add(stage="score")


def check_variant(name: str) -> None:
    if not _VARIANT.fullmatch(name):
        raise WrongCall(
            f"An engine's or worker's name has only letters, digits, - and _, unlike {name!r}."
        )


def steps_named(steps: str | Sequence[str] | None) -> tuple[str, ...]:
    """In the order of STEPS, with those that they build on."""
    if not steps:
        return ()
    parts = [steps] if isinstance(steps, str) else steps
    names = {"text", *(name.strip() for part in parts for name in part.split(","))}
    if unknown := sorted(names.difference(STEPS)):
        raise WrongCall(f"The step '{unknown[0]}' is unknown. Steps: {', '.join(STEPS)}.")
    if "links" in names:
        names.add("entities")
    return tuple(step for step in STEPS if step in names)
