"""From the user's inputs to admitted items. Both hosts take their work in this way."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import foxing
from foxing.api.plan import Plan
from foxing.errors import WrongCall
from foxing.ingest.archives import discard_unpacked
from foxing.ingest.arrival import Arrival
from foxing.ingest.discovery import items_of
from foxing.ingest.feeds import Pace, discard, is_remote, open_feed
from foxing.ingest.folders import References, arrivals_in, count_inputs
from foxing.runtime.patience import Patience
from foxing.runtime.results.admission import Admission, Applicant, digest_of
from foxing.runtime.results.database import Database


def locations_of(inputs: str | Path | Iterable[str | Path]) -> list[str]:
    return [str(inputs)] if isinstance(inputs, str | Path) else [str(each) for each in inputs]


def pace_of(settle: float | None, poll: float | None, rate: float | None) -> Pace:
    chosen = {"settle_seconds": settle, "poll_seconds": poll, "requests_per_second": rate}
    return Pace(**{name: value for name, value in chosen.items() if value is not None})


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
    pace: Pace = field(default_factory=Pace)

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


class Intake:
    def __init__(
        self,
        plan: Plan,
        database: Database,
        scratch: Path,
        patiently: Patience,
        *,
        fingerprints: Iterable[str] = (),
        again: bool = False,
    ) -> None:
        """Downloads lie in `scratch` until released. `fingerprints` are the stages', if known."""
        self.plan, self.scratch, self.patiently, self.stop = (
            plan,
            scratch,
            patiently,
            patiently.stop,
        )
        fingerprint = digest_of(foxing.__version__, *filter(None, fingerprints))
        self.admission = Admission(database, fingerprint, digest_of(plan, fingerprint), again)

    def parcels(self, inputs: Inputs) -> Iterator[Parcel | None]:
        """Lazily. A watched feed gives None whenever it has nothing more for now."""
        if inputs.watch and self.admission.again:
            raise WrongCall("--again with --watch would never end. Run once with --again first.")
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
            # A watch takes each arrival once, so that an upgrade does not send its whole past
            # through again. One pass also takes what failed or had other settings.
            return not self.admission.again and self.patiently(
                self.admission.was_handed_over,
                self._version(key, version),
                with_these_settings=not inputs.watch,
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
            pace=inputs.pace,
        )

    def _version(self, key: str, version: str) -> str:
        return digest_of(self.plan.collection, key, version)
