"""The words for the enumerations in files, metrics and messages."""

from foxing.v1.item_pb2 import Cause, Flag
from foxing.v1.quality_pb2 import Reread


def cause_name(cause: Cause.ValueType) -> str:
    return Cause.Name(cause).removeprefix("CAUSE_").lower()


def flag_name(flag: Flag.ValueType) -> str:
    return Flag.Name(flag).removeprefix("FLAG_").lower()


def reread_name(outcome: Reread.ValueType) -> str:
    return Reread.Name(outcome).removeprefix("REREAD_").lower()
