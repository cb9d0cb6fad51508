"""From the user's inputs to admitted items. Both hosts take their work in this way."""

import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from foxing.api.plan import Plan
from foxing.errors import WrongCall
from foxing.ingest.archives import discard_unpacked
from foxing.ingest.arrival import Arrival
from foxing.ingest.discovery import items_of
from foxing.ingest.feeds import discard, is_remote, open_feed
from foxing.ingest.folders import References, arrivals_in, count_inputs
from foxing.runtime.patience import Patience
from foxing.runtime.results.admission import Admission, Applicant, digest_of


def locations_of(inputs: str | Path | Iterable[str | Path]) -> list[str]:
    return [str(inputs)] if isinstance(inputs, str | Path) else [str(each) for each in inputs]


@dataclass(frozen=True)
class Inputs:
    """Files, folders, s3:// prefixes and IIIF URLs, checked before anything is written."""

    locations: Sequence[str]
    truth: Path | None = None
    watch: bool = False
    skip: Collection[Path] = ()
    s3_endpoint: str = ""
    #: None allows any host.
    allowed_hosts: Collection[str] | None = None

    def count(self) -> int | None:
        """How many files there are, if that can be known."""
        if self.watch and len(self.locations) > 1:
            raise WrongCall("--watch takes one folder, prefix or URL.")
        local = [Path(each) for each in self.locations if not is_remote(each)]
        total = sum(count_inputs(path, self.passed_over) for path in local)
        if self.truth and not self.truth.is_dir() and (total != 1 or self.watch):
            raise WrongCall(f"--truth takes a folder of references, and {self.truth} is none.")
        if self.watch or len(local) < len(self.locations):
            return None
        if not total:
            raise WrongCall(f"There are no scans or texts in {', '.join(self.locations)}.")
        return total

    @property
    def passed_over(self) -> list[Path]:
        return [*self.skip, *([self.truth] if self.truth else [])]


@dataclass(frozen=True)
class Parcel:
    """One arrival's items."""

    arrival: Arrival
    applicants: list[Applicant]


@dataclass(frozen=True)
class Intake:
    plan: Plan
    admission: Admission
    #: Downloads lie here until they are released.
    scratch: Path
    stop: threading.Event
    patiently: Patience

    def parcels(self, inputs: Inputs) -> Iterator[Parcel | None]:
        """Lazily. A watched feed gives None whenever it has nothing more for now."""
        references = References(inputs.truth) if inputs.truth else None
        for location, feed in self._feeds(inputs).items():
            for arrival in self._arrivals(location, inputs, references):
                if self.stop.is_set():
                    return
                yield self.parcel(arrival, feed, references) if arrival else None
            if not self.stop.is_set():
                self.patiently(self.admission.forget_absent_failures, feed)

    def parcel(
        self, arrival: Arrival, feed: str = "", references: References | None = None
    ) -> Parcel:
        """Find the arrival's items, and admit them."""
        version = self._version(arrival.key, arrival.version)
        applicants = []
        for item in items_of(arrival, references, self.plan.choices, self.scratch):
            self.plan.apply(item)
            origin = digest_of(self.plan.collection, arrival.key, item.name)
            applicants.append(Applicant(item, origin, version))
        self.patiently(self.admission.admit, applicants, feed)
        return Parcel(arrival, applicants)

    def release(self, parcel: Parcel) -> None:
        discard_unpacked(parcel.arrival, self.scratch)
        discard(parcel.arrival, self.scratch)

    def _feeds(self, inputs: Inputs) -> dict[str, str]:
        """Each location once, with the digest that stands for it in the database."""
        places = {
            location if is_remote(location) else str(Path(location).resolve()): location
            for location in inputs.locations
        }
        return {
            location: digest_of(self.plan.collection, place) for place, location in places.items()
        }

    def _arrivals(
        self, location: str, inputs: Inputs, references: References | None
    ) -> Iterator[Arrival | None]:
        if not inputs.watch and not is_remote(location):
            return arrivals_in(Path(location), references, inputs.passed_over)

        def seen(key: str, version: str) -> bool:
            # One pass tries failed items again. A watch would do so without end.
            return not self.admission.again and self.patiently(
                self.admission.was_handed_over,
                self._version(key, version),
                unless_failed=not inputs.watch,
            )

        return open_feed(
            location,
            watch=inputs.watch,
            scratch=self.scratch,
            seen=seen,
            stop=self.stop,
            allowed_hosts=inputs.allowed_hosts,
            s3_endpoint=inputs.s3_endpoint,
            truth=inputs.truth,
            skip=inputs.skip,
        )

    def _version(self, key: str, version: str) -> str:
        return digest_of(key, version, self.plan, self.admission.fingerprint)
