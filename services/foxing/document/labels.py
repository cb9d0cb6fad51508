"""The words for causes and flags in files, metrics and messages."""

from foxing.v1.item_pb2 import Cause, Flag


def cause_name(cause: Cause.ValueType) -> str:
    return Cause.Name(cause).removeprefix("CAUSE_").lower()


def flag_name(flag: Flag.ValueType) -> str:
    return Flag.Name(flag).removeprefix("FLAG_").lower()
