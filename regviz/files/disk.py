"""Reading and writing whole files, with failures explained and an old file never left half overwritten."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from regviz.errors import InputError
from regviz.language import tr


def read_bytes(path: Path, limit: int, count: int | None = None) -> bytes:
    """Return all of an ordinary file of up to `limit` bytes, or its first `count`."""
    with reading(path, limit) as (file, size):
        return file.read(size if count is None else min(count, size))


def size_of(path: Path) -> int:
    """Return the file's size in bytes, or 0 if it has gone."""
    try:
        return path.stat().st_size
    except OSError:
        return 0


@contextmanager
def reading(path: Path, limit: int) -> Iterator[tuple[BinaryIO, int]]:
    """Open an ordinary file of up to `limit` bytes, and yield it with its size."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(tr("{name} is a folder, not a file.", name=path))
        if not stat.S_ISREG(status.st_mode):
            raise InputError(tr("{name} is not an ordinary file.", name=path))
        if status.st_size > limit:
            raise InputError(tr("{path} is larger than the limit of {limit:,} MB.", path=path, limit=limit // 10**6))
        with path.open("rb") as file:
            yield file, status.st_size
    except FileNotFoundError:
        raise InputError(tr("The file {name} does not exist.", name=path)) from None
    except OSError as error:
        raise InputError(tr("Cannot read {path}: {reason}.", path=path, reason=error.strerror)) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Explain an OSError as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(tr("Cannot write {path}: {reason}.", path=path, reason=error.strerror)) from None


def write_bytes(path: Path, content: bytes) -> None:
    """Write beside the file, then rename over it."""
    write_together([(path, content)])


def write_together(files: Iterable[tuple[Path, bytes | Iterable[bytes]]]) -> None:
    """Write each beside its place, and rename them only once all are written, so that old and new do not mix.

    A large content may come in pieces.
    """
    staged: list[tuple[Path, Path, Path]] = []
    try:
        for path, content in files:
            with writing(path):
                target = _writable_target(path)
                spare = target.with_name(f".regviz-{secrets.token_hex(6)}.tmp")
                staged.append((path, spare, target))
                with spare.open("xb") as file:
                    if target.exists():
                        shutil.copymode(target, spare)
                    file.writelines([content] if isinstance(content, bytes) else content)
                    file.flush()
                    os.fsync(file.fileno())
        for path, spare, target in staged:
            with writing(path):
                spare.replace(target)
    finally:
        for _, spare, _ in staged:
            with suppress(OSError):
                spare.unlink(missing_ok=True)


def _writable_target(path: Path) -> Path:
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(tr("Cannot write {path}: it is not an ordinary file.", path=path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return target


def make_folder(path: Path) -> None:
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)


def remove_file(path: Path) -> None:
    with writing(path):
        path.unlink(missing_ok=True)


def is_same_place(one: Path, other: Path) -> bool:
    """Return whether two paths name one place, even through links, "..", or a case that the disk ignores."""
    first, second = Path(os.path.realpath(one)), Path(os.path.realpath(other))
    try:
        return first.samefile(second)
    except OSError:  # one does not exist yet
        return first == second


def protect_inputs(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    for output in outputs:
        for source in inputs:
            if is_same_place(output, source):
                raise InputError(tr("The output would replace its input, {name}. Choose another name.", name=source))


def check_suffix(path: Path, allowed: list[str]) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(tr("The name {name!r} must end in {choices}.", name=path.name, choices=" / ".join(allowed)))
    return path.suffix.lower()
