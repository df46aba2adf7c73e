"""How the memory is divided. Every size in the engine comes from here."""

from typing import NamedTuple

# Beyond these sizes nothing gets faster, however much memory there is.
_MAX_BLOCK_CELLS = 1 << 23
_MAX_SPAN_CANDIDATES = 1 << 18
_MAX_BITMAP_WORDS = 1 << 17
_MAX_MASKS = 1 << 11
_MAX_CHUNK_BYTES = 1 << 18
# With less memory than this for each, more threads would only make spans and blocks too small.
_THREAD_BYTES = 1 << 22
_READER_BYTES = 1 << 25


class MemoryPlan(NamedTuple):
    """Shares of `memory`. Those that are in use at the same time add up to about four fifths.

    The rest is for what no array accounts for, such as the allocator's own waste.
    """

    memory: int
    threads: int

    @classmethod
    def within(cls, memory: int, threads: int) -> MemoryPlan:
        return cls(memory, max(min(threads, memory // _THREAD_BYTES), 1))

    @property
    def readers(self) -> int:
        """The threads that read, each of which builds a block of its own."""
        return max(min(self.threads, self.memory // _READER_BYTES), 1)

    @property
    def chunk_bytes(self) -> int:
        """The text that one thread parses at a time."""
        return self._each(256, _MAX_CHUNK_BYTES)

    @property
    def tally_bytes(self) -> int:
        """Each of the two tables that count the items of a file."""
        return self.memory // 4

    @property
    def direct_ids(self) -> int:
        """Frequent ids below this are looked up in an array, which each thread has."""
        return self._each(128, _MAX_BLOCK_CELLS)

    @property
    def block_cells(self) -> int:
        """The size of a block; see `BASKET_CELLS`. Building takes 16 bytes a cell."""
        return max(min(self.memory // (40 * self.readers), _MAX_BLOCK_CELLS), 1)

    @property
    def held_blocks(self) -> int:
        """The bytes of transactions that may stay in memory."""
        return self.memory // 3

    @property
    def held_candidates(self) -> int:
        return self.memory // 32

    @property
    def held_itemsets(self) -> int:
        return self.memory // 8

    @property
    def pass_bytes(self) -> int:
        """The super-candidates and counts of one pass over the transactions."""
        return self.memory // 5

    @property
    def bitmap_words(self) -> int:
        """One thread's room for bitmaps."""
        return self._each(256, _MAX_BITMAP_WORDS)

    @property
    def masks(self) -> int:
        """How many candidates one thread may lay out as masks for a scan."""
        return self._each(2048, _MAX_MASKS)

    def span_candidates(self, k: int) -> int:
        """How many k-itemsets one thread may spell out at a time."""
        return self._each(16 * (6 * k + 8), _MAX_SPAN_CANDIDATES)

    def _each(self, divisor: int, maximum: int) -> int:
        return max(min(self.memory // (divisor * self.threads), maximum), 1)
