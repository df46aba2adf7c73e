"""Verdicts on invented measurements: a study in which every claim holds, then spoiled."""

from dataclasses import replace

import pytest

from minsup.bench.records import Dataset, Level, Measurement, Run
from minsup.papers import study as studies
from minsup.papers import sweeps
from minsup.papers.claims import CLAIMS, verdicts
from minsup.papers.sweeps import APRIORI, BITMAP, FPGROWTH, SCAN
from minsup.papers.verdicts import judge


def levels(pairs, triples=0):
    return (Level(2, pairs, pairs, 1), Level(3, triples, triples, 0))


def flattering(key, point):
    engine = point.engine
    is_rival = engine in (APRIORI, FPGROWTH, sweeps.FREQUENT_FIRST)
    cost = 1000 if is_rival else 1
    if key == "documents" and is_rival and point.min_support == "6%":
        return Measurement(point, "memory")
    triples = 100 * cost if key in sweeps.ABLATIONS else 0
    return Measurement(
        point,
        "ok",
        transactions=100,
        min_count=point.count_for(10_000),
        samples=(cost,),
        peak_bytes=cost * 10**6,
        itemsets=5,
        digest="same",
        levels=levels(cost * 2 ** (8 - (point.min_count or 0)), triples),
        phases={"count": cost},
        details={"super_candidate_bytes": 10, "plain_candidate_bytes": 100},
    )


STUDY = {
    key: Run(Dataset(key, ""), plan, "", {}, {}, tuple(flattering(key, p) for p in plan.points))
    for key, (_, plan) in sweeps.declare(sweeps.SCALES["quick"]).items()
}


def changed(study, engine, where=lambda key, point: True, **fields):
    def change(key, row):
        applies = (
            row.point.engine.startswith(engine) if engine == "hash" else row.point.engine == engine
        )
        return replace(row, **fields) if applies and where(key, row.point) else row

    return {
        key: replace(run, measurements=tuple(change(key, row) for row in run.measurements))
        for key, run in study.items()
    }


def outcome(name, study):
    return judge(CLAIMS[name], study).outcome


# For each claim: the engine whose measurements spoil it, and how.
SPOILERS = {
    "fewer-pairs": ("hash", {"levels": levels(10**6)}),
    "exponential": (APRIORI, {"levels": levels(1)}),
    "magnitude": ("hash", {"levels": levels(2561)}),
    "one-pass": ("hash", {"levels": levels(1, 1)}),
    "trimming": ("hash", {"phases": {"count": 950}}),
    "hash-memory": ("hash", {"peak_bytes": 950 * 10**6}),
    "hash-time": ("hash", {"samples": (950,)}),
    "same-itemsets": (SCAN, {"digest": "other"}),
    "apriori-time": (SCAN, {"samples": (1101,)}),
    "fpgrowth-time": (SCAN, {"samples": (901,)}),
    "flat-memory": (SCAN, {"peak_bytes": 2 * 10**6 + 1}),
    "less-memory": (APRIORI, {"peak_bytes": 10**6}),
    "lower-supports": (SCAN, {"status": "memory"}),
    "no-pruning": (SCAN, {"levels": levels(1, 111)}),
    "order": (sweeps.FREQUENT_FIRST, {"levels": levels(1, 111)}),
    "compression": (SCAN, {"details": {"super_candidate_bytes": 51, "plain_candidate_bytes": 100}}),
}


def spoiled(name, where):
    engine, fields = SPOILERS[name]
    study = changed(STUDY, engine, where, **fields)
    return changed(study, FPGROWTH, where, **fields) if name == "less-memory" else study


@pytest.mark.parametrize("name", CLAIMS)
def test_each_verdict_flips_with_the_measurements(name):
    assert outcome(name, STUDY) == "holds"
    # Flat memory is judged against the first support, so that one stays.
    study = spoiled(name, lambda key, point: name != "flat-memory" or point.min_support != "21%")
    if name == "less-memory":
        study = changed(study, SCAN, lambda key, point: point.min_support == "6%", status="memory")
    assert outcome(name, study) == "does not hold"


@pytest.mark.parametrize("name", [name for name in CLAIMS if name != "lower-supports"])
def test_one_failing_case_makes_it_hold_in_part_unless_it_says_always(name):
    def where(key, point):
        return key == "buckets-supermarket" or point.min_support == "14%" or point.min_count == 1

    expected = "does not hold" if name in ("hash-time", "less-memory") else "holds in part"
    assert outcome(name, spoiled(name, where)) == expected


def test_lower_supports_needs_each_rival_to_run_out_of_memory():
    study = changed(STUDY, FPGROWTH, status="time")
    assert outcome("lower-supports", study) == "holds in part"


def test_bitmap_counting_never_stands_in_for_the_papers():
    slow_bitmap = changed(STUDY, BITMAP, samples=(10**6,))
    assert outcome("fpgrowth-time", slow_bitmap) == "holds"
    verdict = judge(CLAIMS["fpgrowth-time"], changed(STUDY, SCAN, samples=(4000,)))
    assert verdict.outcome == "does not hold"
    assert verdict.summary.startswith("0 of 14 cases pass (1 more undecided), at 4.00 times")
    assert "bitmap counting: 14 of 14" in verdict.summary


def test_the_made_up_data_is_no_evidence():
    assert not any("fitted" in claim.sweeps for claim in CLAIMS.values())


def test_a_time_out_loses_and_so_do_the_points_skipped_after_it():
    study = changed(STUDY, SCAN, lambda key, point: point.min_support == "0.5%", status="time")
    study = changed(study, SCAN, lambda key, point: point.min_support == "0.25%", status="skipped")
    lost = [
        check.numbers
        for check in judge(CLAIMS["apriori-time"], study).checks
        if check.passed is False
    ]
    assert lost == ["timed out against 1,000 s", "timed out earlier against 1,000 s"]


def test_a_verdict_says_how_many_cases_a_time_out_left_open():
    study = changed(STUDY, SCAN, lambda key, point: point.min_support == "6%", status="time")
    assert "3 of 3 cases pass (1 more undecided)" in judge(CLAIMS["flat-memory"], study).summary
    assert outcome("lower-supports", study) == "not measured"


def test_a_crash_decides_nothing_and_is_reported():
    study = changed(STUDY, SCAN, status="failed", message="a fault")
    assert outcome("fpgrowth-time", study) == outcome("same-itemsets", study) == "not measured"
    assert "a fault" in studies.faults(study)[0]
    assert studies.faults(STUDY) == []


def test_an_unfinished_run_gets_no_verdict():
    run = STUDY["documents"]
    assert len(verdicts({"documents": run})) == 3
    assert verdicts({"documents": replace(run, measurements=run.measurements[:7])}) == []
