import gzip
import lzma
import tracemalloc

import pytest

import minsup
from minsup.data.generators import quest, webdocs_like
from tests.support import run_cli

both = pytest.mark.parametrize("generator", [quest, webdocs_like])


@both
def test_the_seed_decides_and_a_small_set_begins_a_larger_one(generator):
    data = generator(2000, 1).load()
    assert len(data) == 2000
    assert data.title.endswith("(synthetic)")
    assert all(len(set(basket)) == len(basket) > 0 for basket in data)
    assert list(generator(50, 1).load()) == list(data)[:50]
    assert list(generator(50, 2).load()) != list(data)[:50]


@both
def test_files_hold_the_same_data(generator, tmp_path):
    generated = generator(300)
    generated.write(tmp_path / "a.dat")
    generated.write(tmp_path / "a.dat.gz")
    text = (tmp_path / "a.dat").read_bytes()
    assert gzip.decompress((tmp_path / "a.dat.gz").read_bytes()) == text
    assert [line.split() for line in text.decode().splitlines()] == list(generated.load())


def test_a_name_that_ends_in_xz_is_compressed_too(tmp_path):
    for name in ("a.dat", "a.dat.xz"):
        quest(20).write(tmp_path / name)
    unpacked = lzma.decompress((tmp_path / "a.dat.xz").read_bytes())
    assert unpacked == (tmp_path / "a.dat").read_bytes()


def test_memory_does_not_grow_with_size():
    def peak(transactions):
        tracemalloc.start()
        assert sum(len(c.offsets) - 1 for c in webdocs_like(transactions).chunks()) == transactions
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    webdocs_like(1).load()
    assert peak(50_000) < 1.2 * peak(5000)


def test_webdocs_like_comes_close_to_webdocs():
    data = webdocs_like(40_000).load()
    assert len(data.codes) / len(data) == pytest.approx(177, rel=0.05)
    for support, real in {"25%": 413, "20%": 1616, "15%": 10_388, "10%": 217_767}.items():
        assert len(minsup.mine(data, support)) == pytest.approx(real, rel=0.3)


@pytest.mark.parametrize("length", [5, 10, 40])
def test_quest_has_the_length_asked_for(length):
    data = quest(20_000, length=length, items=500).load()
    assert len(data.codes) / len(data) == pytest.approx(length, rel=0.05, abs=1)
    assert set(map(int, data.items)) <= set(range(500))


def test_quest_plants_patterns():
    # Independent items of this frequency would not even give one frequent triple.
    assert minsup.mine(quest(20_000).load(), "0.2%").levels["k"].max() >= 6


def test_quest_ends_at_its_extremes():
    assert list(quest(3, items=1, length=1, pattern_length=1, patterns=1).load()) == [["0"]] * 3
    assert len(quest(300, length=1000, pattern_length=100, patterns=2).load()) == 300


@pytest.mark.parametrize(
    "options",
    [
        {"transactions": 0},
        {"transactions": 2.5},
        {"seed": -1},
        {"items": 10**9},
        {"length": float("nan")},
        {"length": 11, "items": 10},
        {"patterns": "many"},
    ],
)
def test_bad_options(options):
    with pytest.raises(minsup.InputError, match=next(iter(options))):
        quest(**options)


def test_command(tmp_path):
    piped = run_cli("generate", "quest", "--transactions", 20, "--seed", 3, "--length", 5)
    assert list(map(str.split, piped.stdout.splitlines())) == list(quest(20, 3, length=5).load())
    written = run_cli("generate", "webdocs-like", "--transactions", 20, "-o", tmp_path / "w.dat")
    assert "synthetic" in written.stderr
    assert len((tmp_path / "w.dat").read_text().splitlines()) == 20
    assert run_cli("generate", "webdocs-like", "--items", 5).returncode == 2
