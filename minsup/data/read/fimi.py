"""The FIMI format: one transaction a line, whose items are integers between blanks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
lazy import pyarrow as pa

from minsup.data.read.room import BYTES_PER_VALUE, LONGEST_LINE
from minsup.model.errors import InputError, LimitError
from minsup.model.limits import format_size, memory_limit_bytes
from minsup.model.transactions import Transactions
from minsup.output.text import counted
from minsup_engines.common.hash_table import EMPTY, first_slot, next_slot, slots_for
from minsup_engines.runtime.compiled import (
    BLOCK_BYTES,
    BLOCK_CELLS,
    Array,
    bytes_between,
    inlined,
    int64,
    kernel,
    popcount,
    trailing_zeros,
    unsigned,
)

# Small enough that a chunk's text and ids stay in the processor's cache.
CHUNK_BYTES = 1 << 18
MAX_DIGITS = 18

_TAB, _FEED, _RETURN, _SPACE, _ZERO, _NINE = b"\t\n\r 09"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
# Of the bytes that a FIMI file may hold, only digits have this bit set.
_DIGIT_BITS = 0x1010101010101010
_N_PADDING = BLOCK_BYTES + 8
_PADDING = b" " * _N_PADDING


class NotFimiError(InputError):
    """The text holds something other than plain integers, so its items must be read as text."""


class Chunk(NamedTuple):
    """Transaction `t` holds the distinct `ids[offsets[t] : offsets[t + 1]]`, and is not empty."""

    offsets: Array  # int64, from 0
    ids: Array  # int64


def read_chunks(
    stream: BinaryIO, chunk_bytes: int = CHUNK_BYTES, skipped: Counter[str] | None = None
) -> Iterator[Chunk]:
    """The transactions of about `chunk_bytes` of text at a time.

    Blank lines and repeats within a line are left out, and added up in `skipped`. Each chunk
    overwrites the one before, as touching fresh memory can cost as much as parsing.
    """
    ids = np.empty(0, np.int64)
    for lines in _whole_lines(stream, chunk_bytes):
        text = np.frombuffer(lines, np.uint8)
        words = np.ndarray(len(text) - 8, np.int64, lines, strides=(1,))
        n_ids, n_lines, n_faults = _survey(text)
        if n_ids + BLOCK_CELLS > len(ids):
            ids = np.empty(n_ids + n_ids // 8 + BLOCK_CELLS, np.int64)
        chunk = Chunk(np.empty(n_lines + 1, np.int64), ids)
        n_rows = -1 if n_faults else _parse(text, words, chunk)
        if n_rows < 0:
            raise NotFimiError(
                f"A FIMI file holds only whole numbers of up to {MAX_DIGITS} digits between "
                "blanks, without signs or leading zeros."
            )
        chunk = without_repeats(Chunk(chunk.offsets[: n_rows + 1], ids[:n_ids]))
        if skipped is not None:
            skipped.update(lines=n_lines - n_rows, repeats=n_ids - len(chunk.ids))
        if n_rows:
            yield chunk


def read_fimi(stream: BinaryIO, name: str) -> Transactions:
    skipped: Counter[str] = Counter()
    offsets, codes, labels = collect(read_chunks(stream, skipped=skipped), name)
    return Transactions(offsets, codes, labels, name, skipped_notes(skipped))


def skipped_notes(skipped: Counter[str]) -> tuple[str, ...]:
    notes = {
        "lines": f"Skipped {counted(skipped['lines'], 'blank line')}.",
        "repeats": f"Dropped {counted(skipped['repeats'], 'repeat')} of an item within a basket.",
    }
    return tuple(note for kind, note in notes.items() if skipped[kind])


def collect(chunks: Iterable[Chunk], name: str) -> tuple[Array, Array, list[str]]:
    """The offsets, codes and labels of a `Transactions` that holds all the chunks."""
    limit = memory_limit_bytes(None)

    def require(size: int) -> None:
        if size > limit:
            raise LimitError(
                f"{name} would take over {format_size(limit)}, half of the free memory. "
                "Given its path, `mine` keeps only the frequent items, and the engine vertical "
                "not even those."
            )

    # One growing buffer, which is then recoded in place.
    offsets, buffer, width = [np.zeros(1, np.int64)], bytearray(), 4
    n_rows = highest = 0
    for chunk in chunks:
        highest = max(highest, int(chunk.ids.max()))
        if width == 4 and highest >= 2**31:
            require(5 * len(buffer))
            buffer, width = bytearray(np.frombuffer(buffer, np.int32).astype(np.int64).data), 8
        offsets.append(chunk.offsets[1:] + len(buffer) // width)
        buffer += chunk.ids.astype(f"i{width}", copy=False).data
        n_rows += len(chunk.offsets) - 1
        require(len(buffer) + 16 * n_rows)
    ids = np.frombuffer(buffer, f"i{width}")
    is_dense = width == 4 and highest < max(len(ids) + 2**16, min(8 * len(ids), 2**24))
    held = len(buffer) + 16 * n_rows
    require(held + (4 * highest if is_dense else 24 * len(ids)))
    codes, distinct = _recode_by_table(ids, highest) if is_dense else _recode_by_hash(ids)
    require(held + BYTES_PER_VALUE * len(distinct))
    return np.concatenate(offsets), codes, [f"{item}" for item in distinct.tolist()]


def _recode_by_table(ids: Array, highest: int) -> tuple[Array, Array]:
    """Each id's place among the distinct ids, written over `ids`, and the distinct ids."""
    is_present = np.zeros(highest + 1, bool)
    _mark(ids, is_present)
    distinct = np.flatnonzero(is_present)
    code_of = np.empty(highest + 1, np.int32)
    code_of[distinct] = np.arange(len(distinct), dtype=np.int32)
    _look_up(ids, code_of)
    return ids, distinct


def _recode_by_hash(ids: Array) -> tuple[Array, Array]:
    encoded = pa.array(ids).dictionary_encode()
    distinct, code_of = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    return code_of.astype(np.int32)[encoded.indices.to_numpy()], distinct


@kernel
def _mark(ids: Array, is_present: Array) -> None:
    for item in ids:
        is_present[unsigned(item)] = True


@kernel
def _look_up(ids: Array, table: Array) -> None:
    for index, item in enumerate(ids):
        ids[index] = table[unsigned(item)]


def _whole_lines(stream: BinaryIO, chunk_bytes: int) -> Iterator[memoryview]:
    """Runs of whole lines, with blanks around them, so that kernels may look past either end."""
    buffer = bytearray(b" " + stream.read(len(_BYTE_ORDER_MARK)).removeprefix(_BYTE_ORDER_MARK))
    end = len(buffer)
    while True:
        if len(buffer) < end + chunk_bytes + _N_PADDING:
            buffer = buffer[:end] + bytes(end // 2 + 2 * chunk_bytes + _N_PADDING)
        start, room = end, memoryview(buffer)[end : end + chunk_bytes]
        end += stream.readinto(room)  # type: ignore[attr-defined]
        if end == start:
            break
        # A return at the very end may be the first half of a line end.
        cut = buffer.rfind(b"\n", start, end) + 1 or buffer.rfind(b"\r", start, end - 1) + 1
        if cut:
            rest = buffer[cut:end]
            buffer[cut : cut + _N_PADDING] = _PADDING
            yield memoryview(buffer)[: cut + _N_PADDING]
            end = 1 + len(rest)
            buffer[1:end] = rest
        if end > 1 + LONGEST_LINE:
            raise NotFimiError(f"A FIMI line has at most {format_size(LONGEST_LINE)}.")
    if end > 1:
        yield memoryview(buffer[:end].removesuffix(b"\n") + b"\n" + _PADDING)


@inlined
def _digits(text: Array, block: int) -> int:
    """A bit for each byte of a block that is a digit. Text is read in such blocks, not in bytes."""
    return bytes_between(text, block, _ZERO, _NINE)


@inlined
def _begins(text: Array, block: int) -> int:
    return _digits(text, block) & ~_digits(text, block - 1)


@inlined
def _each(text: Array, block: int, byte: int) -> int:
    return bytes_between(text, block, byte, byte)


@kernel
def _survey(text: Array) -> tuple[int, int, int]:
    """Count ids, lines and faults."""
    n_ids = n_lines = n_faults = 0
    for block in range(1, len(text) - _N_PADDING, BLOCK_BYTES):
        digits, begins = _digits(text, block), _begins(text, block)
        feeds, returns = _each(text, block, _FEED), _each(text, block, _RETURN)
        blanks = feeds | returns | _each(text, block, _SPACE) | _each(text, block, _TAB)
        leading_zeros = begins & _each(text, block, _ZERO) & _digits(text, block + 1)
        n_ids += popcount(begins)
        n_lines += popcount(feeds | returns & ~_each(text, block + 1, _FEED))
        n_faults += popcount(leading_zeros | ~(digits | blanks))
    return n_ids, n_lines, n_faults


@kernel
def _parse(text: Array, words: Array, chunk: Chunk) -> int:
    """Fill the chunk from surveyed text. Returns its number of rows, or -1 for too long an id.

    `words[place]` is the eight bytes from `place` on, which hold most ids whole. Those words are
    gathered first, so that the processor can then turn many into numbers at once.
    """
    n_ids = n_rows = 0
    chunk.offsets[0] = 0
    for block in range(1, len(text) - _N_PADDING, BLOCK_BYTES):
        begins, line_ends = _begins(text, block), bytes_between(text, block, _FEED, _RETURN)
        while line_ends:
            end = n_ids + popcount(begins & (line_ends ^ (line_ends - 1)))
            if end > chunk.offsets[unsigned(n_rows)]:
                n_rows += 1
                chunk.offsets[unsigned(n_rows)] = end
            line_ends &= line_ends - 1
        first, n_ids = n_ids, n_ids + popcount(begins)
        while begins:
            # A fixed number of turns leaves nothing to guess. The next block overwrites the excess.
            for turn in range(BLOCK_CELLS):
                chunk.ids[unsigned(first + turn)] = words[unsigned(block + trailing_zeros(begins))]
                begins &= begins - 1
            first += BLOCK_CELLS
    has_long = False
    for index in range(n_ids):
        word = chunk.ids[index].item()
        blanks = ~word & _DIGIT_BITS
        has_long |= blanks == 0
        length = popcount((blanks - 1) & ~blanks & _DIGIT_BITS)
        chunk.ids[index] = _eight_digits(word << ((64 - 8 * length) & 63))
    return -1 if has_long and not _lengthen(text, chunk.ids) else n_rows


@inlined
def _lengthen(text: Array, ids: Array) -> bool:
    """Add to each id its digits after the eighth. False if one has too many."""
    index = 0
    for block in range(1, len(text) - _N_PADDING, BLOCK_BYTES):
        begins = _begins(text, block)
        while begins:
            place = block + trailing_zeros(begins)
            length = trailing_zeros(~_digits(text, place) | 1 << (MAX_DIGITS + 1))
            if length > MAX_DIGITS:
                return False
            for later in range(place + 8, place + length):
                ids[index] = 10 * ids[index] + int64(text[unsigned(later)] & 15)
            index, begins = index + 1, begins & (begins - 1)
    return True


@inlined
def _eight_digits(word: int) -> int:
    """The number in a word's bytes: join its digits in pairs, those in fours, and those."""
    word &= 0x0F0F0F0F0F0F0F0F
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF
    return (word * 10_000 + (word >> 32)) & 0xFFFFFFFF


def without_repeats(chunk: Chunk) -> Chunk:
    """Keep the first copy of each id in each row. The chunk's arrays are reused."""
    longest = _longest_unsorted(chunk)
    if longest == 0:
        return chunk
    _drop_repeats(chunk, np.full(slots_for(2 * longest), EMPTY, np.int32))
    return Chunk(chunk.offsets, chunk.ids[: chunk.offsets[-1]])


@kernel
def _longest_unsorted(chunk: Chunk) -> int:
    """The length of the longest row whose ids do not rise, and so may repeat."""
    longest = 0
    for row in range(len(chunk.offsets) - 1):
        ids = chunk.ids[chunk.offsets[row] : chunk.offsets[row + 1]]
        falls = 0
        for index in range(len(ids) - 1):
            falls += int(ids[index] >= ids[index + 1])
        if falls:
            longest = max(longest, len(ids))
    return longest


@kernel
def _drop_repeats(chunk: Chunk, slots: Array) -> None:
    """A slot holds the place of a kept id. A place before the row's first counts as empty."""
    kept = start = 0
    for row in range(1, len(chunk.offsets)):
        ids = chunk.ids[start : chunk.offsets[row]]
        start, first = chunk.offsets[row], kept
        # A row too long for the table is sorted, and has no repeats.
        is_checked = 4 * len(ids) <= len(slots)
        for item in ids:
            if is_checked:
                slot = first_slot(item, len(slots))
                while slots[slot] >= first and chunk.ids[slots[slot]] != item:
                    slot = next_slot(slot, len(slots))
                if slots[slot] >= first:
                    continue
                slots[slot] = kept
            chunk.ids[kept] = item
            kept += 1
        chunk.offsets[row] = kept


def to_text(chunk: Chunk) -> bytes:
    """The chunk's lines."""
    text = np.empty(len(chunk.ids) * (len(str(chunk.ids.max())) + 1), np.uint8)
    return text[_write_backwards(chunk, text) :].tobytes()


@kernel
def _write_backwards(chunk: Chunk, text: Array) -> int:
    """Fill `text` from its end, as the last digit is the easiest to find. Returns the start."""
    place = len(text)
    for row in range(len(chunk.offsets) - 2, -1, -1):
        blank = _FEED
        for item in chunk.ids[chunk.offsets[row] : chunk.offsets[row + 1]][::-1]:
            text[place - 1] = blank
            blank = _SPACE
            place -= 2
            text[place] = _ZERO + item % 10
            while item >= 10:
                item //= 10
                place -= 1
                text[place] = _ZERO + item % 10
    return place
