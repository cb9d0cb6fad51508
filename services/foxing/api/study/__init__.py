"""`foxing study`: what each kind of damage costs each engine and extractor."""

from foxing.api.study.job import study

__all__ = ["study"]
