"""Measure the run that ships with minsup, and rewrite the verdicts in docs/findings.md from it.

python scripts/record_findings.py               measure, on an otherwise idle machine
python scripts/record_findings.py --docs-only   after a change to a rule or its wording
"""

import sys
from pathlib import Path

from minsup.bench import store
from minsup.papers import study
from minsup.papers.experiments import EXPERIMENTS, sweeps_for
from minsup.report.markdown import with_findings

FINDINGS = Path(__file__).parent.parent / "docs/findings.md"


def record() -> None:
    runs = study.measure(
        sweeps_for(EXPERIMENTS, "quick"), lambda key, run: run.complete and print(key, flush=True)
    )
    if faults := study.faults(runs):
        sys.exit("\n".join(["Nothing was recorded.", *faults]))
    for path in study.RECORDED.glob("*.json"):
        path.unlink()
    for key, run in runs.items():
        store.save(run, study.RECORDED / f"{key}.json")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--docs-only"]):
        sys.exit(__doc__)
    if not sys.argv[1:]:
        record()
    page = with_findings(FINDINGS.read_text(encoding="utf-8"), study.recorded())
    FINDINGS.write_text(page, encoding="utf-8")
    print(study.provenance(study.recorded().values()))
