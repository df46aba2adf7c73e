"""From whatever holds the data to its itemsets: streamed where that saves memory, else loaded."""

from typing import Any

from minsup.data.loading import load
from minsup.data.read.fimi import NotFimiError
from minsup.data.read.streams import FimiFile
from minsup.mining.request import Request
from minsup.mining.run import mine_transactions
from minsup.model.result import FrequentItemsets
lazy from minsup.mining.large.streaming import mine_file
lazy from minsup.mining.large.work_dir import holds_loaded_run

# Less text than this is loaded in a moment, and in no memory to speak of.
_WORTH_TWO_PASSES = 16_000_000


def mine_source(data: Any, request: Request) -> FrequentItemsets:
    # Only `vertical` need not hold even the reduced transactions, which these options work on.
    in_blocks = request.engine.name == "vertical" and request.top_k is None and not request.require
    if file := _file_to_stream(data, request, in_blocks):
        try:
            return mine_file(file, request, in_blocks)
        except NotFimiError:
            file.check_unchanged()
    return mine_transactions(load(data, **request.reading), request)


def _file_to_stream(data: Any, request: Request, in_blocks: bool) -> FimiFile | None:
    if request.work_dir is None:
        # A memory limit covers a streamed file, and not a loaded one.
        at_any_size = in_blocks or request.memory_limit is not None
    else:
        # A run must resume as it began, whatever its limit is then.
        if in_blocks and holds_loaded_run(request.work_dir):
            return None
        at_any_size = in_blocks
    return FimiFile.find(data, request.reading, 0 if at_any_size else _WORTH_TWO_PASSES)
