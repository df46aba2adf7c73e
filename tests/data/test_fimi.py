import gzip
import io
import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minsup import LimitError
from minsup.data.catalog import CATALOG
from minsup.data.read import fimi
from tests.support import public_file

ids = st.one_of(st.integers(0, 12), st.integers(0, 10**9), st.integers(0, 10**18 - 1))
rows = st.lists(st.lists(ids, max_size=8), max_size=8)


def read(text):
    return fimi.read_fimi(io.BytesIO(text), "test")


def chunked(text, size):
    chunks = fimi.read_chunks(io.BytesIO(text), size)
    return [ids[a:b].tolist() for offsets, ids in chunks for a, b in pairwise(offsets)]


@given(
    rows,
    st.sampled_from([" ", "\t", "  "]),
    st.sampled_from(["\n", "\r\n", "\r", " \n "]),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
    st.integers(1, 60),
)
def test_any_spacing_line_end_and_chunk_size(rows, blank, end, mark, ends_line, size):
    text = (mark + end.join(blank.join(map(str, row)) for row in rows) + end * ends_line).encode()
    expected = [list(dict.fromkeys(row)) for row in rows if row]
    assert chunked(text, size) == expected
    data = read(text)
    assert list(data) == [list(map(str, row)) for row in expected]
    assert data.items == list(map(str, sorted({item for row in rows for item in row})))


@given(st.lists(st.lists(ids, min_size=1, max_size=8), min_size=1, max_size=8))
def test_writing(rows):
    chunk = fimi.Chunk(np.cumsum([0, *map(len, rows)]), np.concatenate(rows))
    assert fimi.to_text(chunk).decode() == "".join(" ".join(map(str, r)) + "\n" for r in rows)


@pytest.mark.parametrize("most_digits", [1, 7, 9, 18])
def test_ids_and_line_ends_at_every_place_of_a_block(most_digits):
    random = np.random.default_rng(most_digits)
    rows = [
        random.integers(0, 10 ** random.integers(1, most_digits + 1, size)).tolist()
        for size in random.integers(0, 40, 3000)
    ]
    text = "".join(" ".join(map(str, row)) + random.choice(["\n", "\r\n"]) for row in rows)
    assert chunked(text.encode(), 50_000) == [list(dict.fromkeys(row)) for row in rows if row]


def test_a_long_sorted_row_beside_a_short_one_with_repeats():
    text = b"2 1 2\n" + " ".join(map(str, range(500))).encode() + b"\n1 1\n"
    assert chunked(text, 10_000) == [[2, 1], list(range(500)), [1]]


@pytest.mark.parametrize("token", ["007", "00", "-1", "+1", "1.5", "1,2", "milk", "1" * 19, "\0"])
@pytest.mark.parametrize("form", ["{}", "1 2\n3 {} 4\n", "1\n{}"])
def test_other_tokens_are_left_to_the_general_reader(token, form):
    with pytest.raises(fimi.NotFimiError):
        read(form.format(token).encode())


def test_an_endless_line_is_refused():
    with pytest.raises(fimi.NotFimiError, match="16 MB"):
        read(b"1 " * 9_000_000)


def test_what_is_skipped_is_reported():
    data = read(b"\r\n1 1 2\r\n \r\n3\r\n")
    assert data.notes == ("Skipped 2 blank lines.", "Dropped 1 repeat of an item within a basket.")
    assert read(b"1 2\r\n3\r\n").notes == ()


def test_a_file_too_large_to_load_points_to_streaming(monkeypatch):
    monkeypatch.setattr(fimi, "memory_limit_bytes", lambda limit: 10_000)
    with pytest.raises(LimitError, match="vertical"):
        read(b"1 2 3\n" * 5000)


def test_kernels_stay_within_their_arrays():
    script = (
        "import io; from minsup.data.read.fimi import read_fimi;"
        "print(list(read_fimi(io.BytesIO(b'5 3 5\\r\\n\\n123456789012345678 0'), 'x')))"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output == "[['5', '3'], ['123456789012345678', '0']]\n"


@pytest.mark.parametrize("name", ["chess", "mushroom", "retail", "T10I4D100K"])
def test_public_files(name):
    text = gzip.decompress(public_file(f"fimi/{name}.dat.gz").read_bytes())
    data = read(text)
    assert list(data) == [line.split() for line in text.decode().splitlines()]
    assert (len(data), len(data.items)) == (CATALOG[name].transactions, CATALOG[name].items)


@pytest.mark.parametrize("large", [2**31 - 1, 2**31, 10**17])
def test_a_large_id_after_many_chunks_of_small_ones(large):
    data = read(b"1 2\n" * 200_000 + f"{large} 2\n".encode())
    assert dict(zip(data.items, data.item_counts, strict=True)) == {
        "1": 200_000,
        "2": 200_001,
        str(large): 1,
    }
