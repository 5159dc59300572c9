"""The leases of one pylance dataset. It is a snapshot, so reads move it only once its version is gone."""

from __future__ import annotations

import copy
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from ._explicit import holding
from ._lease import HeldLease
from ._location import Location, Pin
from ._patching import is_gone, lease_for_reading

T = TypeVar("T")


@dataclass
class Handle:
    location: Location
    #: None for the branch that the location names.
    branch: str | None = None
    #: The program put it on a version, so it never moves.
    is_checked_out: bool = False


@dataclass
class Origin:
    """The version that a dataset, scanner or fragment reads, and how to get it off that version."""

    dataset: Any
    version: int
    move: Callable[[], None] | None = None


class _Operations(threading.local):
    """The datasets that this thread is inside a call of. pylance's methods call one another."""

    def __init__(self) -> None:
        self.reading: list[Any] = []
        self.writing: list[Any] = []


_operations = _Operations()
_datasets: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def note_creation(dataset: Any) -> None:
    """The engine resolves a relative path now, and the program may change its working directory."""
    if _operations.writing:  # The call keeps only its native part.
        return
    with suppress(OSError):
        dataset._lancegc_cwd = os.getcwd()
    _datasets[id(dataset)] = dataset


def dataset_of(native: Any) -> Any:
    datasets = (reference() for reference in _datasets.valuerefs())
    return next((each for each in datasets if getattr(each, "_ds", None) is native), None)


def handle_of(dataset: Any) -> Handle | None:
    """None for a dataset that needs no leases."""
    handle: Handle | None = getattr(dataset, "_lancegc", None)
    if handle is None:
        handle = dataset._lancegc = Handle(
            Location(dataset._ds.uri, base=getattr(dataset, "_lancegc_cwd", ""))
        )
    return None if handle.location.is_in_memory else handle


def location_of(dataset: Any) -> Location:
    handle_of(dataset)
    location: Location = dataset._lancegc.location
    if not location.is_local:
        location.options = options_of(dataset._ds) or dataset._storage_options or {}
    return location


def options_of(native: Any) -> Any:
    """Asked each time, as a catalog's credentials expire."""
    return native.latest_storage_options() if hasattr(native, "latest_storage_options") else None


def is_being_written(native: Any) -> bool:
    writing = _operations.writing
    # The innermost call is nearly always the one, and a search would show in a small append.
    return bool(writing) and (writing[-1]._ds is native or any(each._ds is native for each in writing))


def at_latest(native: Any) -> Any:
    """A copy, as another thread may be using the original."""
    if native.latest_version() == native.version():
        return native
    moved = copy.copy(native)
    moved.checkout_latest()
    return moved


def move_to_latest(dataset: Any) -> None:
    if (handle := handle_of(dataset)) and not handle.location.is_latest(dataset._ds.version(), handle.branch):
        dataset._ds = at_latest(dataset._ds)


@contextmanager
def reviving(location: Location, pin: Pin) -> Iterator[None]:
    """Around work that builds on a version, which must therefore be there."""
    with holding(location.lease(pin)):
        if not location.has(pin):
            raise location.gone(pin)
        yield


def as_write(dataset: Any, run: Callable[[], T]) -> T:
    """Calls that `run` makes on the dataset take no leases of their own."""
    _operations.writing.append(dataset)
    try:
        return run()
    finally:
        _operations.writing.pop()


def leased_write(dataset: Any, run: Callable[[], T], *, moves: bool = True) -> T:
    """Not a context manager, whose cost would show in a small append."""
    handle, writing = handle_of(dataset), _operations.writing
    if not handle or (writing and is_being_written(dataset._ds)):
        return run()
    location = handle.location if handle.location.is_local else location_of(dataset)
    lease = location.write_lease()
    # Calls that `run` makes on the dataset take no leases of their own.
    writing.append(dataset)
    try:
        if moves and not handle.is_checked_out:
            move_to_latest(dataset)
            result = run()
        else:
            version = dataset.version
            # Conflicts are found in the later manifests. Across a gap, deleted rows would return.
            with reviving(location, Pin(version, handle.branch)):
                result = run()
            handle.is_checked_out &= dataset.version == version
    finally:
        writing.pop()
        lease.release()
    lease.raise_if_lost()
    return result


def begin_read(origin: Origin, run: Callable[[], T]) -> tuple[T, HeldLease | None]:
    """The caller releases the lease."""
    dataset = origin.dataset
    handle = handle_of(dataset)
    if not handle or any(each is dataset for each in _operations.reading + _operations.writing):
        return run(), None
    location, pin = location_of(dataset), Pin(origin.version, handle.branch)
    move = None if handle.is_checked_out else origin.move
    # The lease pins all later versions too, so it also covers the read after a move.
    lease = lease_for_reading(location, pin)
    _operations.reading.append(dataset)
    try:
        if move and is_gone(location, pin):
            move()
            return run(), lease
        try:
            return run(), lease
        except Exception as error:
            if not is_gone(location, pin):
                raise
            if not move:
                raise location.gone(pin) from error
        # A pass that had looked for leases just before ours took the manifest.
        move()
        return run(), lease
    except BaseException:
        if lease:
            lease.release()
        raise
    finally:
        _operations.reading.pop()
