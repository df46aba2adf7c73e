"""Working through a study: only what is missing or has changed is measured."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from minsup.bench import runner, store
from minsup.bench.plan import names_code
from minsup.bench.records import Measurement, Run
from minsup.bench.study import journal, sheets
from minsup.bench.study.declaration import DeclaredStudy, Part
from minsup.bench.study.feedback import feedback
from minsup.bench.study.names import UNSAFE_FOR_FILES, file_names
from minsup.bench.study.sheets import Results
from minsup.output.files import write_failure, written_whole
from minsup.workers.worker import Worker

_WRITTEN = ".written.json"  # the files of the previous call, so that only those are ever removed


class StudyRunner:
    """Measures a study into `folder`, which is whole and current after every point."""

    def __init__(self, study: DeclaredStudy, folder: Path) -> None:
        self.study, self.folder = study, folder
        self.runs: dict[Part, Run] = {}
        self._journal = journal.Journal(folder)
        self.results: Results = {
            part: {
                point: row
                for point in part.plan.points
                if (row := self._journal.find(part, point)) is not None
            }
            for part in study.parts
        }
        graded = [miner for miner in study.miners if names_code(miner.engine)]
        names = file_names((miner.name for miner in graded), UNSAFE_FOR_FILES)
        self._feedback = {f"feedback/{n}.txt": m for n, m in zip(names, graded, strict=True)}

    @property
    def done(self) -> int:
        return sum(map(len, self.results.values()))

    @property
    def inputs(self) -> list[Path]:
        """The files that the study reads."""
        data = [part.data.source for part in self.study.parts]
        named = (replace(miner, owns_folder=False) for miner in self.study.miners)
        code = [path for miner in named for path in journal.files_of(miner, self.folder)]
        return [self.study.path, *(path for path in data if isinstance(path, Path)), *code]

    @property
    def outputs(self) -> list[str]:
        """The files that it writes, from `folder`."""
        runs = map(_run_file, self.study.parts)
        return ["results.csv", "miners.csv", "datasets.csv", journal.NAME, *runs, *self._feedback]

    def measure(self, on_point: Callable[[Part, Measurement], object] = lambda *_: None) -> None:
        """`on_point` is told of each new point, once it is saved."""
        self.write("datasets.csv", sheets.to_csv(d.characteristics for d in self.study.datasets))
        self._write_sheets()
        with closing(Worker()) as worker:
            for part in self.study.parts:
                self._measure_part(part, worker, on_point)
        for name, miner in self._feedback.items():
            self.write(name, feedback(miner, self.results).encode(errors="replace"))

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_failure(path.parent, error) from error
        with written_whole(path) as stream:
            stream.write(content)

    def remove_stale(self, more_outputs: list[str]) -> None:
        """Remove what an earlier call wrote for datasets and miners that are gone."""
        current = {*self.outputs, *more_outputs}
        kept = {path.resolve() for path in self.inputs}
        with suppress(OSError, ValueError, TypeError):
            for name in set(json.loads((self.folder / _WRITTEN).read_bytes())) - current:
                path = (self.folder / name).resolve()
                if self.folder.resolve() in path.parents and path not in kept:
                    path.unlink(missing_ok=True)
        self.write(_WRITTEN, json.dumps(sorted(current)).encode())

    def _measure_part(
        self, part: Part, worker: Worker, on_point: Callable[[Part, Measurement], object]
    ) -> None:
        data, known = part.data.load(), self.results[part]
        run = runner.begin(data, part.plan)
        run = replace(run, started=self._journal.started(part) or run.started)
        for point in part.plan.points:
            miner, is_new = part.miner_of[point], point not in known
            code = self._journal.code_of(miner) if is_new else {}
            run = runner.advance(run, data, worker, lambda: None, known=known, home=miner.folder)
            row = known[point] = run.measurements[-1]
            self.runs[part] = run
            if is_new and row.status != "skipped":
                self._journal.add(part, row, code)
            if is_new or run.complete:
                self.write(_run_file(part), store.dumps(run))
            if is_new:
                self._write_sheets()
                on_point(part, row)

    def _write_sheets(self) -> None:
        rows = sheets.result_rows(self.results)
        self.write("results.csv", sheets.to_csv(rows, sheets.RESULT_COLUMNS))
        self.write("miners.csv", sheets.to_csv(sheets.miner_rows(self.study, self.results)))


def _run_file(part: Part) -> str:
    return f"runs/{part.key}.json"
