"""Everything that rests on parts of Numba that are not public."""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from numba import config, typeof, types
from numba.core import caching, codegen, compiler, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
lazy from filelock import FileLock

from minsup_engines.runtime import compile_clock

_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_LONGEST_WAIT_SECONDS = 120


class EntryPoint(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel for Python to call. Of all processes that share its cache, one compiles it."""

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        super().__init__(function, targetoptions=_OPTIONS | {"nogil": True, "_nrt": allocates})
        self._cache = _Cache(function)
        self.can_be_saved = self._cache.writable is not None

    def compile(self, signature: Any) -> Any:
        with compile_clock.compiling(), global_compiler_lock, self._cache.until_compiled:
            return super().compile(signature)

    def compile_for(self, calls: list[tuple[Any, ...]], wait: bool) -> bool:
        """Compile for these arguments. False if another process is at it and we do not wait."""
        with suppress(TimeoutError), self._cache.locked(_LONGEST_WAIT_SECONDS * wait):
            for signature in {tuple(map(typeof, arguments)) for arguments in calls}:
                self.compile(signature)
            return True
        return False


class Helper(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel for kernels to call. Numba would optimise it, make machine code and wrap that for
    Python, only to begin again in each caller. Those steps were half of all compile time."""

    def __init__(self, function: Callable[..., Any], allocates: bool, is_inlined: bool) -> None:
        options = _OPTIONS | {
            "no_cpython_wrapper": True,
            "forceinline": is_inlined,
            "_nrt": allocates,
        }
        super().__init__(function, targetoptions=options, pipeline_class=_HelperPipeline)
        self._wanted = [each.annotation for each in inspect.signature(function).parameters.values()]

    def get_call_template(self, arguments: Any, named: Any) -> Any:
        # Left alone, Numba compiles once for each constant and each width of integer.
        widened = [
            types.int64 if wanted is int and _is_narrow(kind) else types.unliteral(kind)
            for kind, wanted in zip(arguments, self._wanted, strict=False)
        ]
        return super().get_call_template(widened, named)

    def add_overload(self, result: Any) -> None:
        result = result._replace(entry_point=object())
        self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result


def _is_narrow(kind: Any) -> bool:
    return isinstance(kind, types.Integer) and kind.bitwidth < 64


class _HelperPipeline(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "helper")
        self.state.flags.no_compile = True


class _Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Cache(caching.NullCache):  # type: ignore[misc]
    """Numba's cache on disk, made to do without it when it is damaged or cannot be written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.until_compiled = ExitStack()
        self._module = function.__module__
        self._lock: Any = None
        try:
            self.writable = caching.FunctionCache(function)
        except RuntimeError:  # no folder can be written
            self.writable = None
        self._readable = list(filter(None, [self.writable, _ReadOnlyCache(function)]))

    def load_overload(self, signature: Any, context: Any) -> Any:
        if found := self._load(signature, context):
            return found
        for callback in list(compile_clock.on_cache_miss):
            callback(self._module)
        with suppress(TimeoutError):
            self.until_compiled.enter_context(self.locked(_LONGEST_WAIT_SECONDS))
        # Numba makes millions of objects, and looking for cycles among them takes a tenth longer.
        if gc.isenabled():
            gc.disable()
            self.until_compiled.callback(gc.enable)
        return self._load(signature, context)

    def _load(self, signature: Any, context: Any) -> Any:
        # All that loading needs. Numba's `load_overload` would import the whole compiler too.
        rtsys.initialize(context)
        for cache in self._readable:
            # Unpickling a damaged file can raise anything.
            with suppress(Exception):
                if found := cache._load_overload(signature, context):
                    return found
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self.writable is None:
            return
        with suppress(OSError):
            try:
                self.writable.save_overload(signature, result)
            except Exception:  # the index is damaged
                self.writable.flush()
                self.writable.save_overload(signature, result)

    @contextmanager
    def locked(self, seconds: float) -> Iterator[None]:
        """Keep other processes from compiling this kernel. `TimeoutError` if one is doing so."""
        with ExitStack() as stack:
            if self.writable is not None:
                path = Path(self.writable.cache_path, f"{self.writable._impl.filename_base}.lock")
                self._lock = self._lock or FileLock(path)
                try:
                    stack.enter_context(self._lock.acquire(seconds, poll_interval=0.02))
                except TimeoutError:
                    raise
                except OSError, NotImplementedError:  # this file system has no locks
                    pass
            yield


class _FirstChoice:
    """The folder that Numba tries first, which it passes over if it may not write there."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Any:
        named_by_user, beside_the_source, *_ = caching.CacheImpl._locator_classes
        return (named_by_user if config.CACHE_DIR else beside_the_source)(function, file)


class _ReadOnlyCache(caching.FunctionCache):  # type: ignore[misc]
    """For an image that one user compiled and another runs."""

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]  # noqa: N801
        _locator_classes = (_FirstChoice,)
