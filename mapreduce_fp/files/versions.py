"""Notice when a file changes under a job, which would otherwise mix its old and new lines."""

import os
import platform
import time
import zlib
from typing import BinaryIO, NamedTuple

_SAMPLES, _BYTES_PER_SAMPLE = 16, 4096
_SECONDS_TO_APPEND = 0.2


class FileVersion(NamedTuple):
    """What a file was like when a job began."""

    size: int
    modified: int
    inode: int
    machine: str
    checksum: int


def version_of(path: str) -> FileVersion | None:
    """Give a file's version. A pipe has none, and for a file that is gone, reading will say so."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb", buffering=0) as file:
            now = os.fstat(file.fileno())
            checksum = _checksum(file, now.st_size)
    except OSError:
        return None
    if now.st_size == 0:  # The files in /proc claim to be empty, and are not.
        return None
    return FileVersion(now.st_size, now.st_mtime_ns, now.st_ino, platform.node(), checksum)


def is_untouched(file: BinaryIO, version: FileVersion) -> bool:
    """Tell quickly whether nothing has been written to an open file."""
    now = os.fstat(file.fileno())
    return (now.st_size, now.st_mtime_ns) == (version.size, version.modified)


def still_holds(file: BinaryIO, version: FileVersion) -> bool:
    """Tell whether an open file has that version's bytes. It may have grown, as a log does."""
    may_be_a_copy = platform.node() != version.machine and _size_of(file) >= version.size
    if not (may_be_a_copy or is_untouched(file, version) or _has_grown(file, version)):
        return False
    return _checksum(file, version.size) == version.checksum


def _has_grown(file: BinaryIO, version: FileVersion) -> bool:
    if _size_of(file) == version.size:  # An append changes the time a moment before the size.
        time.sleep(_SECONDS_TO_APPEND)
    return _size_of(file) > version.size and os.fstat(file.fileno()).st_ino == version.inode


def _size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def _checksum(file: BinaryIO, size: int) -> int:
    """Sum up samples from all over the first size bytes. Reading them all would take too long."""
    last = max(0, size - _BYTES_PER_SAMPLE)
    checksum = 0
    for offset in [*range(0, last, max(_BYTES_PER_SAMPLE, size // _SAMPLES)), last]:
        file.seek(offset)
        checksum = zlib.crc32(file.read(min(size, _BYTES_PER_SAMPLE)), checksum)
    return checksum
