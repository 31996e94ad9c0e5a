"""Appends runs to a log that the Logs page can follow."""

import fcntl
import os


def _open(path: str | os.PathLike[str]) -> int:
    # A log holds prompts, so a new one is for its owner alone.
    return os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)


def require_writable(path: str | os.PathLike[str]) -> None:
    os.close(_open(path))


def append(path: str | os.PathLike[str], line: str) -> None:
    """Safe from several threads and processes. The file is opened each time, so it may be rotated."""
    with open(_open(path), "ab") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        size = os.fstat(log.fileno()).st_size
        # A writer that was killed may have left half a line.
        if size and os.pread(log.fileno(), 1, size - 1) != b"\n":
            log.write(b"\n")
        log.write(line.encode())
        log.flush()
        # Closing would not unlock a file that a forked child has inherited.
        fcntl.flock(log, fcntl.LOCK_UN)
