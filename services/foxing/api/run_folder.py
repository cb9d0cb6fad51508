"""The output folder of an embedded run, with the state that lets a later run resume it."""

import contextlib
import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from foxing.api.plan import DEFAULT_COLLECTION
from foxing.api.state import RECORDS, records_of_run, refuse_study
from foxing.errors import BadItem, FoxingError, WrongCall
from foxing.ingest.folders import STATE_FOLDER
from foxing.report import outputs
from foxing.report.summary import Summary
from foxing.runtime.blob_store import BlobStore, blobs_in, source_digest
from foxing.runtime.files import remove_partial_files
from foxing.runtime.results.database import Database, sqlite_url
from foxing.runtime.results.pruning import prune
from foxing.runtime.results.store import Results
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Cause, Item

log = logging.getLogger(__name__)


class RunFolder:
    def __init__(self, out: Path, formats: Sequence[str]) -> None:
        self._out, self._formats = out, formats
        self.scratch = out / STATE_FOLDER / "scratch"
        self.database = database_in(out)
        self._results = Results(self.database)
        self._blobs = BlobStore(str(out / STATE_FOLDER / "blobs"))

    def store(self, item: Item) -> None:
        """The record comes first, so that a kill before the files are written loses no work."""
        record = Item()
        record.CopyFrom(item)
        if record.scan.HasField("preview"):
            self._blobs.put(record.scan.preview, source_digest(record))
        for blob in blobs_in(record):
            blob.ClearField("content")  # Users' files stay where they are.
        self._results.save([record])
        self._write(item, record)

    def restore(self, admitted: Item) -> Item:
        """Write again whatever files are missing of an item that is done."""
        if outputs.has_outputs(admitted, self._out, self._formats):
            self._results.mark_handed_over([admitted.id])
            return admitted
        found = self._results.find(DEFAULT_COLLECTION, admitted.name)
        assert found, "admission has just seen it"
        record, item = found[1], Item()
        item.CopyFrom(record)
        item.source.CopyFrom(admitted.source)
        try:
            self._blobs.fetch(item, ["scan.preview"])
        except BadItem:
            item.scan.ClearField("preview")
        self._write(item, record)
        return item

    def write_totals(self) -> Summary:
        return outputs.write_totals(self._results.finished(DEFAULT_COLLECTION), self._out)

    def prune(self) -> None:
        """Drop the previews of scans that have been replaced."""
        prune(self.database, self._blobs)

    def _write(self, item: Item, record: Item) -> None:
        if not item.HasField("failure"):
            try:
                outputs.write_item(item, self._out, self._formats)
            except BadItem as error:
                for each in (item, record):
                    fail(each, "results", Cause.CAUSE_BAD_INPUT, str(error))
                self._results.fail_after_all(record)
        if item.HasField("failure"):
            log.error("Failed: %s: %s", item.name, item.failure.message, extra={"item": item.id})
            outputs.remove_outputs(item.name, self._out)
        self._results.mark_handed_over([item.id])


@contextlib.contextmanager
def sole_writer(out: Path) -> Iterator[None]:
    """Hold the output folder, clear of what a killed writer left."""
    lock = FileLock(out / STATE_FOLDER / "lock")
    try:
        (out / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise WrongCall(f"Another run is writing to {out}. Wait, or give another --out.") from None
    except OSError as error:
        raise WrongCall(f"--out: {out} cannot be written to ({error.strerror}).") from error
    try:
        remove_partial_files(out)
        yield
    except OSError as error:
        raise FoxingError(f"{error}. Mend that and run again; no finished work is lost.") from error
    finally:
        lock.release()


@contextlib.contextmanager
def open_run_folder(out: Path, formats: Sequence[str]) -> Iterator[RunFolder]:
    refuse_study(out)
    with sole_writer(out):
        folder = RunFolder(out, formats)
        try:
            yield folder
        finally:
            folder.database.close()
            shutil.rmtree(folder.scratch, ignore_errors=True)


def stored_items(out: str | Path) -> Iterator[Item]:
    """A run's items, done and failed, in name order."""
    with contextlib.closing(Database(sqlite_url(records_of_run(out)))) as database:
        yield from Results(database).finished(DEFAULT_COLLECTION)


def database_in(out: Path) -> Database:
    return Database(sqlite_url(out.absolute() / RECORDS))
