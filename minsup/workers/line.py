"""Workers handed out first come, first served."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_POLL_SECONDS = 0.1


class WaitingLine[Resource]:
    def __init__(self, resources: list[Resource]) -> None:
        self._free = list(resources)
        self._waiting: list[object] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, watch: Callable[[int], object] = lambda place: None) -> Iterator[Resource]:
        """Wait for a resource. `watch` is told the place in line, from 1, and may raise."""
        ticket = object()
        with self._changed:
            self._waiting.append(ticket)
            try:
                while self._waiting[0] is not ticket or not self._free:
                    watch(self._waiting.index(ticket) + 1)
                    self._changed.wait(_POLL_SECONDS)
                # The one used last, so that a cold worker starts only when the warm ones are busy.
                resource = self._free.pop()
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
        try:
            yield resource
        finally:
            with self._changed:
                self._free.append(resource)
                self._changed.notify_all()
