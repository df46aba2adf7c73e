"""The verdicts as Markdown, for the page of findings."""

import re

from minsup.papers.claims import verdicts
from minsup.papers.experiments import PAPERS
from minsup.papers.study import Study, provenance

_MEASURED = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- /measured -->)", re.DOTALL)


def with_findings(page: str, study: Study) -> str:
    """The page, with what lies between its two `measured` comments written anew."""
    return _MEASURED.sub(lambda _: findings(study), page)


def findings(study: Study) -> str:
    documents = study["documents"].dataset
    lines = [
        provenance(study.values()),
        "",
        f"The documents are {documents.title}, with {documents.transactions:,} transactions.",
    ]
    for paper in PAPERS:
        lines += ["", f"### {paper.name}", "", f"{paper.citation}. {paper.idea}", ""]
        lines += ["| Claim | Verdict | Rule | Result |", "| --- | --- | --- | --- |"]
        lines += [
            f"| {v.claim.statement} | **{v.outcome}** | {v.claim.rule} | {v.summary} |"
            for v in verdicts(study)
            if v.claim.paper == paper
        ]
    return "\n".join(lines) + "\n"
