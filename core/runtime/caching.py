"""The one cache of results: `ResultCache`, and decorators that attach one to an object or a
process.

`functools.cache` remains only for lookups of constants, such as a character's width or a template.
"""

import inspect
import threading
from annotationlib import Format
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable
from functools import wraps
from typing import Any, cast
from weakref import WeakValueDictionary

type Arguments = tuple[Any, ...]

_MISSING = object()
_process_caches: dict[str, ResultCache] = {}


class _Computation:
    """Shared by the threads that request one key while its result is not cached."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.result: Any = _MISSING


class ResultCache:
    """An LRU cache of `max_size` results that computes a key once for all concurrent callers."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._computations: WeakValueDictionary[Hashable, _Computation] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get_or_compute[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return the result for `key`, calling `compute` on a miss.

        Only callers with an equal `key` wait for `compute`. An exception is not cached: it
        propagates to its own caller, and the next waiting caller runs its own `compute`.
        """
        with self._lock:
            if (result := self._results.get(key, _MISSING)) is not _MISSING:
                self._results.move_to_end(key)
                return result
            computation = self._computations.setdefault(key, _Computation())
        with computation.lock:
            if computation.result is _MISSING:
                computation.result = compute()
                with self._lock:
                    self._results[key] = computation.result
                    del self._computations[key]
                    if len(self._results) > self._max_size:
                        self._results.popitem(last=False)
            return computation.result

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and deep-copy as an empty cache, because locks cannot be copied."""
        return ResultCache, (self._max_size,)


def make_key_function(
    function: Callable[..., Any], ignore: Collection[str] = ()
) -> Callable[[Arguments, dict[str, Any]], Arguments]:
    """Return a function that maps the `(args, kwargs)` of a call of `function` to a cache key.

    The key holds all bound arguments in parameter order, with defaults applied, so it does not
    depend on how they were passed. Parameters named in `ignore` contribute None.
    """
    signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
    parameters = signature.parameters
    if unknown := set(ignore) - set(parameters):
        raise TypeError(
            f"ignore names {sorted(unknown)}, not in {function.__qualname__}'s signature."
        )
    is_positional = all(p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters.values())
    complete_arg_count = len(parameters) if is_positional and not ignore else None

    def make_key(args: Arguments, kwargs: dict[str, Any]) -> Arguments:
        if len(args) == complete_arg_count and not kwargs:  # fast path: nothing to bind
            return args
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        bound.arguments.update(dict.fromkeys(ignore))
        return (*bound.args, *sorted(bound.kwargs.items()))

    return make_key


def cache_on_instance[Function: Callable[..., Any]](
    size: int = 1, *, ignore: Collection[str] = ()
) -> Callable[[Function], Function]:
    """Cache a function's `size` most recently used results on its first argument.

    The key is all other arguments, except the parameters named in `ignore`, such as a progress
    callback, which must not affect the result. Unlike `lru_cache`, this frees the results with
    the first argument, and computes a result once for concurrent callers.
    """

    def decorate(function: Function) -> Function:
        attribute = f"_cache_{function.__module__}.{function.__qualname__}"
        make_key = make_key_function(function, ignore)

        @wraps(function)
        def get_result(*args: Any, **kwargs: Any) -> Any:
            key = make_key(args, kwargs)
            attributes = key[0].__dict__
            cache = attributes.get(attribute) or attributes.setdefault(attribute, ResultCache(size))
            # The owner is left out of the key, which would otherwise form a reference cycle.
            return cache.get_or_compute(key[1:], lambda: function(*args, **kwargs))

        return cast(Function, get_result)

    return decorate


def cache_in_process[Function: Callable[..., Any]](
    size: int, *, ignore: Collection[str] = ()
) -> Callable[[Function], Function]:
    """Cache a function's `size` most recently used results until `clear_process_caches`.

    The key is all arguments, except the parameters named in `ignore`. Every run of a page script
    redefines its functions, so a cache is identified by the file and the name of its function.
    """

    def decorate(function: Function) -> Function:
        name = f"{function.__code__.co_filename}:{function.__qualname__}"
        make_key = make_key_function(function, ignore)

        @wraps(function)
        def get_result(*args: Any, **kwargs: Any) -> Any:
            cache = _process_caches.get(name) or _process_caches.setdefault(name, ResultCache(size))
            return cache.get_or_compute(make_key(args, kwargs), lambda: function(*args, **kwargs))

        return cast(Function, get_result)

    return decorate


def clear_process_caches() -> None:
    """Drop the results of `cache_in_process`, which may reference a corpus that has been closed."""
    _process_caches.clear()
