"""A lease that has been taken, and the one thread that renews all of a process's leases."""

from __future__ import annotations

import atexit
import os
import queue
import threading
import time
import weakref
from contextlib import suppress

from ._errors import LeaseLost
from ._store import LeaseFiles

# Also how soon a holder notices that an operator broke its lease.
_MAX_INTERVAL_SECONDS = 30.0


class HeldLease:
    """Ends with `release`, when nothing refers to it any more, or when the program ends."""

    lost: str | None = None
    on_lost: threading.Event | None = None
    #: Leave it to lapse when the program ends.
    outlives_process = False

    def __init__(
        self, files: LeaseFiles, path: str, ttl_seconds: float, created: float, is_local: bool
    ) -> None:
        self.path = path
        self.is_local = is_local
        self._files = files
        self._ttl_seconds = ttl_seconds
        # The wall clock, because the monotonic one stands still while a machine is suspended.
        self._renewed = created
        #: Whoever removes it from here ends it. In a forked process it is not there: it is the parent's.
        self._held = _renewer.held
        self._held[path] = weakref.ref(self)
        if ttl_seconds < _renewer.shortest_ttl_seconds:
            _renewer.start(ttl_seconds)

    def release(self) -> None:
        """If the file cannot be deleted, it lapses by itself."""
        if self._held.pop(self.path, None) is None:
            return
        self._check_lapse()
        try:
            if not self._files.delete(self.path):
                self._lose("was removed")
        except OSError:
            pass

    def raise_if_lost(self) -> None:
        if self.lost:
            raise LeaseLost(f"The lease {self.path} {self.lost}, so it did not protect all of the work.")

    def renew_if_due(self) -> None:
        started = time.time()
        self._check_lapse()
        if self.lost or started - self._renewed < _interval_seconds(self._ttl_seconds) / 2:
            return
        # After a failure, the next round tries again for as long as the lease lasts.
        with suppress(OSError):
            exists = self._files.touch(self.path)
            self._check_lapse()
            if exists:
                self._renewed = started
            elif self.path in self._held:
                self._lose("was removed")

    def __del__(self) -> None:
        if self.path not in self._held or self.outlives_process:
            return
        if self.is_local:
            self.release()
        elif self._held.pop(self.path, None):
            # The garbage collector may have interrupted a request, whose locks this one would wait for.
            _renewer.abandoned.put((self._files, self.path))

    def _check_lapse(self) -> None:
        if time.time() - self._renewed >= self._ttl_seconds:
            self._lose("lapsed")

    def _lose(self, why: str) -> None:
        self.lost = self.lost or why
        if self.on_lost:
            self.on_lost.set()


class _Renewer:
    def __init__(self) -> None:
        self.held: dict[str, weakref.ref[HeldLease]] = {}
        #: None only wakes the thread.
        self.abandoned: queue.SimpleQueue[tuple[LeaseFiles, str] | None] = queue.SimpleQueue()
        self.shortest_ttl_seconds = float("inf")
        self._starting = threading.Lock()
        self._deleting = threading.Lock()

    def start(self, ttl_seconds: float) -> None:
        """Or speeds up, for a shorter lease than any before."""
        self.shortest_ttl_seconds = min(ttl_seconds, self.shortest_ttl_seconds)
        self.abandoned.put(None)
        if self._starting.acquire(blocking=False):
            # No thread can start while the interpreter shuts down.
            with suppress(RuntimeError):
                threading.Thread(target=self._run, name="lancegc-leases", daemon=True).start()

    def release_all(self) -> None:
        for lease in self._leases():
            if not lease.outlives_process:
                lease.release()
        with self._deleting, suppress(queue.Empty):
            while True:
                _delete(self.abandoned.get_nowait())

    def _leases(self) -> list[HeldLease]:
        return [lease for reference in list(self.held.values()) if (lease := reference())]

    def _run(self) -> None:
        while True:
            with suppress(queue.Empty):
                abandoned = self.abandoned.get(timeout=_interval_seconds(self.shortest_ttl_seconds))
                with self._deleting:
                    _delete(abandoned)
            self._renew_all()

    def _renew_all(self) -> None:
        # A function of its own, so that no variable keeps a lease alive between rounds.
        for lease in self._leases():
            lease.renew_if_due()


def _interval_seconds(ttl_seconds: float) -> float:
    return min(ttl_seconds / 4, _MAX_INTERVAL_SECONDS)


def _delete(abandoned: tuple[LeaseFiles, str] | None) -> None:
    if abandoned:
        with suppress(OSError):
            abandoned[0].delete(abandoned[1])


def _start_afresh() -> None:
    global _renewer
    _renewer.held.clear()
    _renewer = _Renewer()


_renewer = _Renewer()
atexit.register(lambda: _renewer.release_all())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
