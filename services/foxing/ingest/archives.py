"""Unpacks a ZIP file into the scratch folder, where it is read like any other folder."""

import contextlib
import hashlib
import lzma
import os
import shutil
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from foxing.errors import BadItem
from foxing.ingest.arrival import Arrival, is_archive

MAX_MEMBERS = 100_000
MAX_UNPACKED_BYTES = 64 * 2**30
#: Above the first figure, an archive may grow only by the second. XML grows about twentyfold.
_ANY_GROWTH_BYTES, MAX_GROWTH = 256 * 2**20, 100
_UTF8_FLAG = 0x800


def unpack(arrival: Arrival, path: Path, scratch: Path) -> Path:
    folder = _folder_of(arrival, scratch)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check(members, path.stat().st_size, shutil.disk_usage(folder).free)
            for member in members:
                target = folder.joinpath(*PureWindowsPath(_name_of(member)).parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                # A link is written as a plain file, and no member can exceed its stated size.
                with archive.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
        raise BadItem(f"the ZIP file is truncated or damaged ({error})") from error
    except (NotImplementedError, OSError) as error:
        raise BadItem(f"it cannot be unpacked ({error}); unpack it, and give the folder") from error
    return folder


def discard_unpacked(arrival: Arrival, scratch: Path) -> None:
    if arrival.path and is_archive(arrival.path.name):
        shutil.rmtree(_folder_of(arrival, scratch), ignore_errors=True)


def _folder_of(arrival: Arrival, scratch: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(f"{arrival.key} {arrival.version} {arrival.name}"))
    return scratch / f"unpacked-{digest.hexdigest()[:16]}"


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without the flag that says so."""
    if not member.flag_bits & _UTF8_FLAG:
        with contextlib.suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _check(members: list[zipfile.ZipInfo], packed_bytes: int, free_bytes: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise BadItem(f"it holds over {MAX_MEMBERS:,} files; unpack it, and give the folder")
    size = sum(member.file_size for member in members)
    limit = min(max(_ANY_GROWTH_BYTES, MAX_GROWTH * packed_bytes), MAX_UNPACKED_BYTES, free_bytes)
    if size > limit:
        raise BadItem(
            f"it would unpack to {size >> 20:,} MiB, over the limit of {limit >> 20:,}; "
            "unpack it, and give the folder"
        )
    contents: dict[tuple[str, ...], int] = {}
    for member in members:
        name = PureWindowsPath(_name_of(member))
        if contents.setdefault(name.parts, member.CRC) != member.CRC:
            raise BadItem(f"it holds two files named {member.filename}; unpack it, and keep one")
        if name.anchor or ".." in name.parts:
            raise BadItem(f"the path {member.filename} leaves the archive, and is refused")
        if member.flag_bits & 1:
            raise BadItem("it needs a password; unpack it, and give the folder")
