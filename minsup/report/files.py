"""The files of a report, in a folder or in a zip archive."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

lazy import pandas as pd

from minsup.output.files import write_failure, written_whole
from minsup.output.frames import csv_bytes
from minsup.report import latex, page
from minsup.report.document import Document, Table

File = tuple[str, bytes]  # its path within the report, and its content


def files_of(document: Document) -> Iterator[File]:
    """report.html, report.tex, and a .csv and a .tex for each section that has a name."""
    for section in document.sections:
        if section.name:
            yield f"{section.name}.csv", to_csv(section.values)
            yield f"{section.name}.tex", latex.section(section).encode()
    yield "report.tex", latex.document(document).encode()
    yield "report.html", page.document(document).encode()


def write(files: Iterable[File], folder: Path) -> None:
    for name, content in files:
        make_folder((folder / name).parent)
        with written_whole(folder / name) as stream:
            stream.write(content)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_failure(folder, error) from error


def to_zip(files: Iterable[File]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return stream.getvalue()


def to_csv(table: Table) -> bytes:
    return csv_bytes(pd.DataFrame(table.rows, columns=table.columns, dtype=object))
