"""The two errors that a user is meant to see."""

from typing import Literal


class InputError(ValueError):
    """The data or an option cannot be used. The message says why, and what would work."""


class LimitError(RuntimeError):
    """The run would pass its memory, time or disk limit. The message says what to try."""

    def __init__(self, message: str, resource: Literal["memory", "time", "disk"] = "memory"):
        super().__init__(message)
        self.resource = resource
