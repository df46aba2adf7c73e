"""Values kept between reruns, bounded for each visitor and for the server as a whole."""

import hashlib
import io
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from minsup.model.transactions import Transactions

_MOST_ENTRIES = 64  # for one owner


class Cache:
    """Drops what was used longest ago. Each owner sees only their own entries."""

    def __init__(self, owner_bytes: int, total_bytes: int) -> None:
        self.owner_bytes, self.total_bytes = owner_bytes, total_bytes
        self._entries: OrderedDict[tuple[str, str], tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, owner: str, key: str) -> Any:
        """Raises KeyError if there is no such entry."""
        with self._lock:
            self._entries.move_to_end((owner, key))
            return self._entries[owner, key][0]

    def put(self, owner: str, key: str, value: Any, size: int) -> None:
        with self._lock:
            self._entries.pop((owner, key), None)
            self._entries[owner, key] = value, size
            own = [entry for entry in self._entries if entry[0] == owner]
            self._trim(own, self.owner_bytes, _MOST_ENTRIES)
            self._trim(list(self._entries), self.total_bytes, len(self._entries))

    def keep_owners(self, stays: Callable[[str], bool]) -> None:
        with self._lock:
            for entry in [entry for entry in self._entries if not stays(entry[0])]:
                del self._entries[entry]

    def _trim(self, entries: list[tuple[str, str]], most_bytes: int, most_entries: int) -> None:
        size = sum(self._entries[entry][1] for entry in entries)
        for dropped, entry in enumerate(entries):
            if size <= most_bytes and len(entries) - dropped <= most_entries:
                return
            size -= self._entries.pop(entry)[1]


class _KeyPickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, Transactions):
            return f"{value.checksum} {value.title!r} {value.notes!r}"
        return None


def key_of(value: Any) -> str:
    """A digest of a picklable value. Datasets go by their checksum, which is computed once."""
    stream = io.BytesIO()
    pickler = _KeyPickler(stream, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # no memo, so that equal values give equal bytes however they are shared
    pickler.dump(value)
    return hashlib.sha256(stream.getbuffer()).hexdigest()
