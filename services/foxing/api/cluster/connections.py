"""A process's connections to the cluster's broker and stores, each opened when first used."""

import functools
from typing import Self

from foxing.runtime.blob_store import BlobStore
from foxing.runtime.cluster.publisher import Publisher
from foxing.runtime.logs import keep_secret
from foxing.runtime.results.database import Database
from foxing.runtime.results.store import Results
from foxing.runtime.settings import Settings


class Connections:
    def __init__(self, settings: Settings | None = None) -> None:
        """Without settings, they come from the FOXING_* variables."""
        self.settings = settings or Settings.from_environment()
        keep_secret(self.settings.secrets())

    @functools.cached_property
    def database(self) -> Database:
        return Database(self.settings.database)

    @functools.cached_property
    def results(self) -> Results:
        return Results(self.database)

    @functools.cached_property
    def blobs(self) -> BlobStore:
        return BlobStore(self.settings.blobs, self.settings.s3_endpoint)

    @functools.cached_property
    def publisher(self) -> Publisher:
        return Publisher(self.settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for opened in vars(self).values():
            if isinstance(opened, Database | Publisher):
                opened.close()
