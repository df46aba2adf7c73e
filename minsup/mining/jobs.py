"""Running an engine within its limits, and explaining what came of it."""

from collections.abc import Callable

from minsup.mining.request import Request
from minsup.model.errors import LimitError
from minsup.model.limits import format_size, memory_limit_bytes, thread_count, time_limit_seconds
from minsup.model.thresholds import format_support
from minsup_engines.runtime.budget import Budget, OverBudgetError
from minsup_engines.runtime.job import Job


def new_budget(request: Request) -> Budget:
    return Budget(memory_limit_bytes(request.memory_limit), time_limit_seconds(request.time_limit))


def new_job(request: Request, min_count: int, budget: Budget) -> Job:
    threads = thread_count(request.threads)
    return Job(
        min_count, budget, request.max_len, threads, request.on_progress, min_len=request.min_len
    )


def within_limits[Value](
    work: Callable[[], Value], budget: Budget, advice: str, *, is_brief: bool = False
) -> Value:
    """Run `work` so that Ctrl-C stops it, and passing a limit raises `LimitError` with `advice`.

    Work that `is_brief` for certain needs no watching, which would take longer than it does.
    """
    try:
        return work() if is_brief else budget.supervise(work)
    except OverBudgetError as error:
        resource, filled_by = error.resource, error.filled_by
        problem = {
            "memory": f"There is no room for {error.purpose} within the memory limit of "
            f"{format_size(budget.memory)}, most of which goes to the {filled_by}.",
            "time": f"The run did not finish within the time limit of {budget.seconds:g} s.",
            "disk": f"There is no room on the disk for {error.purpose}.",
        }[resource]
    except MemoryError:
        resource, filled_by, problem = "memory", None, "The machine has no more memory to give."
    # Raised out here, so that the error does not keep the engine's arrays alive.
    raise LimitError(f"{problem} {advice}", resource, filled_by)


def mining_advice(request: Request) -> str:
    ideas = ["a higher support", "a smaller max_len"]
    ideas += filter(None, [request.engine.engine.advice])
    if request.kind != "all" and request.engine.name != "eclat":
        ideas.append(f"the engine eclat, which mines {request.kind} itemsets directly")
    elif request.kind != "maximal":
        ideas.append("closed or maximal itemsets" if request.kind == "all" else "maximal itemsets")
    return f"Try {', '.join(ideas)}, or a higher limit."


def empty_result_hint(highest_count: int, min_count: int, n_transactions: int) -> str:
    if highest_count >= min_count:
        return "There are frequent itemsets, but none meets the conditions on length and items."
    if highest_count == 0:
        return "No transaction holds any of the items."
    return (
        f"Nothing is that frequent: the highest support is "
        f"{format_support(highest_count, n_transactions)} (count {highest_count:,})."
    )
