"""Reading and writing whole files, with failures explained and an old file never left half overwritten."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from regviz.errors import InputError
from regviz.language import tr


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size <= limit:
            with path.open("rb") as file:
                content = file.read(min(limit, path.stat().st_size or limit) + 1)
            if len(content) <= limit:
                return content
    except OSError as error:
        raise InputError(tr("Cannot read {path}: {reason}.", path=path, reason=error.strerror)) from None
    raise InputError(tr("{path} is larger than the limit of {limit:,} MB.", path=path, limit=limit // 10**6))


def write_bytes(path: Path, content: bytes) -> None:
    """Write beside the file, then rename over it."""
    spare = None
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(tr("Cannot write {path}: it is not an ordinary file.", path=path))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        spare = target.with_name(f".regviz-{secrets.token_hex(6)}.tmp")
        with spare.open("xb") as file:
            if target.exists():
                shutil.copymode(target, spare)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        spare.replace(target)
    except OSError as error:
        raise InputError(tr("Cannot write {path}: {reason}.", path=path, reason=error.strerror)) from None
    finally:
        if spare is not None:
            with suppress(OSError):
                spare.unlink(missing_ok=True)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(tr("Cannot write {path}: {reason}.", path=path, reason=error.strerror)) from None
