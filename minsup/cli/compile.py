"""`minsup compile`, and what other commands do when they find a kernel missing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from minsup.cli import options
from minsup.model.engines import EngineSpec
from minsup.model.options import MiningOptions
lazy from minsup.mining.compiling import compile_all, with_help
lazy from minsup_engines.runtime import compile_clock

_STAGES = {"data": "reading", "common": "preparing", "output": "writing"}


def compile() -> None:
    """Compile every kernel now, so that no later run waits for that. For images and servers."""
    options.tell("Compiling. The first time, this takes a few minutes.")
    compile_all(on_progress=lambda part, done, total: options.tell(f"{done}/{total} {part}"))
    options.tell("All kernels are compiled.")


@contextmanager
def compiling_in_view(mining: MiningOptions, *afterwards: str) -> Iterator[None]:
    """Say what a first run is compiling, and share that work among the cores.

    `afterwards` are the parts that the command needs besides mining, such as "rules".
    """
    told: set[str] = set()

    def tell(module: str) -> None:
        package = [*module.split("."), ""][1]
        stage = _STAGES.get(package, package)
        if stage not in told:
            why = "" if told else " (only a first run waits for this)"
            options.tell(f"Compiling: {stage}{why}")
            told.add(stage)

    engine = EngineSpec.parse(str(mining.engine))
    search = "closed" if mining.kind != "all" and engine.engine.condensed else engine.name
    with ExitStack() as stack:
        # Whoever limits threads or memory would not expect further processes.
        if mining.threads is None and mining.memory_limit is None:
            stack.enter_context(with_help([search, *afterwards, "writing"]))
        compile_clock.on_cache_miss.append(tell)
        stack.callback(compile_clock.on_cache_miss.remove, tell)
        yield
