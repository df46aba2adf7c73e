"""The datasets that minsup knows by name: bundled, or downloaded on request."""

import hashlib
import os
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import platformdirs
lazy import pooch
lazy import requests
lazy from rich import progress
lazy from rich.console import Console

from minsup.model.errors import InputError
from minsup.output.files import write_failure
lazy from minsup.data.read.sources import opened

# A folder without code is a namespace package, which has a real path only for its entries.
BUNDLED = Path(str(files("minsup_datasets") / "catalog.toml")).parent

_TIMEOUT_SECONDS = 20
_BLOCK_BYTES = 1 << 18


def data_folder() -> Path:
    """Where downloaded and large datasets are kept."""
    return Path(os.environ.get("MINSUP_DATA") or platformdirs.user_cache_dir("minsup")).expanduser()


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    description: str
    credit: str
    licence: str
    supports: tuple[str, ...]  # suggested thresholds, from high to low
    transactions: int
    items: int
    file: str
    sha256: str  # of the unpacked file as it was published
    synthetic: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # for `load`
    urls: tuple[str, ...] = ()

    @property
    def bundled(self) -> bool:
        return not self.urls

    @property
    def available(self) -> bool:
        """Whether it can be read without a download."""
        return self.bundled or self._found() is not None

    def path(self, download: bool = True) -> Path:
        """The dataset's file, which may be gzipped. One that is there already is used as it is."""
        if found := self._found():
            return found
        if not download:
            raise InputError(f"{self.name} is not downloaded. Run: minsup datasets {self.name}")
        failures = []
        for url in self.urls:
            try:
                return self._download(url)
            except InputError as failure:
                failures.append(f"{url}: {failure}")
            except OSError as error:
                raise write_failure(data_folder(), error) from error
        raise InputError(
            f"Cannot download {self.name}.\n  " + "\n  ".join(failures) + "\n"
            f"If you are offline, put {self.file} or {self.file}.gz in {data_folder()} "
            "(MINSUP_DATA names this folder), or use a bundled dataset such as supermarket."
        )

    def _found(self) -> Path | None:
        path = os.path.join(BUNDLED if self.bundled else data_folder(), self.file)
        return next(map(Path, filter(os.path.isfile, (path, f"{path}.gz"))), None)

    def _download(self, url: str) -> Path:
        data_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=data_folder(), prefix=".download-") as folder:
            partial = Path(folder, self.name)
            _fetch(url, partial)
            if self.sha256 not in checksums(partial):
                raise InputError("the file has the wrong checksum.")
            # Mirrors serve gzip under either name, so the content decides.
            with partial.open("rb") as stream:
                suffix = ".gz" if stream.read(2) == b"\x1f\x8b" else ""
            return partial.replace(data_folder() / (self.file + suffix))


def checksums(path: Path) -> set[str]:
    """The SHA-256 that the unpacked text could have had before a mirror gave it CRLF line ends.

    Some copies add the carriage return, and some put it in place of a line's last space.
    """
    digests = {b"": hashlib.sha256(), b" ": hashlib.sha256()}
    with opened(path) as stream:
        while block := stream.read(_BLOCK_BYTES):
            for original, digest in digests.items():
                digest.update(block.replace(b"\r", original))
    return {digest.hexdigest() for digest in digests.values()}


def _fetch(url: str, target: Path) -> None:
    columns = (progress.TextColumn("{task.description}"), progress.BarColumn())
    print(f"Downloading {url}", file=sys.stderr)
    with progress.Progress(
        *columns, progress.DownloadColumn(), console=Console(stderr=True), transient=True
    ) as display:
        bar = _Bar(display, target.name)
        downloader = pooch.HTTPDownloader(bar, _BLOCK_BYTES, timeout=_TIMEOUT_SECONDS)
        try:
            downloader(url, target, None)
        except requests.HTTPError as error:
            raise InputError(
                f"the server answered {str(error).partition(' for url')[0]}."
            ) from error
        except requests.RequestException as error:
            raise InputError("no connection, or it broke off.") from error


class _Bar:
    """A Rich progress bar with the methods that pooch calls."""

    def __init__(self, display: progress.Progress, name: str) -> None:
        self.total = 0
        self._display = display
        self._task = display.add_task(name, total=None)

    def update(self, size: int) -> None:
        self._display.update(self._task, total=self.total or None, advance=size)

    def reset(self) -> None:
        self._display.reset(self._task)

    def close(self) -> None:
        self._display.stop()


def _read_catalog() -> dict[str, Entry]:
    tables = tomllib.loads((BUNDLED / "catalog.toml").read_text(encoding="utf-8"))
    for table in tables.values():
        table.update(supports=tuple(table["supports"]), urls=tuple(table.get("urls", ())))
    return {name: Entry(name, **table) for name, table in tables.items()}


CATALOG = _read_catalog()


def entry_named(name: str) -> Entry | None:
    """In any letter case."""
    return next((entry for key, entry in CATALOG.items() if key.lower() == name.lower()), None)
