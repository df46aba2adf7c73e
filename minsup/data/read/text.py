"""From bytes to text in one form: UTF-8, with composed accents and LF at the end of each line."""

import io
import re
import unicodedata

lazy import chardet

from minsup.data.options import spelled
from minsup.data.read.room import require_room
from minsup.model.errors import InputError

HEAD = 1 << 15  # bytes that are looked at to tell formats and separators apart

_FENCE = re.compile(r"\A\s*```\w*[ \t]*\n(.*)```\s*\Z", re.DOTALL)
# Byte-order marks of files that were joined, the padding of tills, and DOS's end of file.
_NO_LETTERS = "\ufeff\0\x1a"


def as_utf8(content: bytes, name: str, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text, and a note if its encoding was a guess."""
    require_room(4 * len(content), f"the text of {name}")
    found = encoding or _detected(content)
    if found is None:
        raise InputError(
            f"{name} is not text, a workbook or a Parquet file: many of its bytes are no letters. "
            f"If it is text in a rare encoding, name that, as in {spelled(encoding='utf-16-le')}."
        )
    try:
        text = unicodedata.normalize("NFC", decoded := content.decode(found))
    except ValueError as error:
        raise InputError(f"{name} is not {found} text: {error}. Name its encoding.") from error
    for stray in filter(text.__contains__, _NO_LETTERS):
        text = text.replace(stray, "")
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if fenced := _FENCE.match(text):  # copied from Markdown
        text = fenced[1]
    is_guess = not (encoding or text.isascii() or found.startswith("utf-8"))
    notes = [f"Read the text as {found}. If letters look wrong, name its encoding."] * is_guess
    is_as_read = text is decoded and found in ("ascii", "utf-8")
    return content if is_as_read else text.encode(errors="replace"), notes


def _detected(content: bytes) -> str | None:
    return chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=False,
        compat_names=False,
    )["encoding"]


def head_lines(text: bytes) -> list[str]:
    """The first lines that are not blank."""
    lines = text[:HEAD].decode(errors="ignore").replace("\r", "\n").split("\n")
    if len(text) > HEAD and len(lines) > 1:
        lines.pop()
    return [line for line in map(str.rstrip, lines[:400]) if line]
