"""Cache keys, eviction and concurrency of the engine's and the pages' caches."""

import copy
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import phrasescope as ps
from phrasescope.runtime.caching import cache_in_process, cache_on_instance, clear_process_caches

TIMEOUT_SECONDS = 5


class Owner:
    pass


@pytest.fixture(params=[cache_on_instance, cache_in_process])
def memoize(request):
    yield request.param
    clear_process_caches()


def test_forms_by_keyword_returns_the_requested_slot():
    corpus = ps.Corpus.from_sentences(["The end of time.", "The end of days."], language="en")
    profile = ps.Profile(corpus, "the * of *")
    assert list(profile.forms(slot=0).frame().text) == ["end"]
    assert sorted(profile.forms(slot=1).frame().text) == ["days", "time"]
    assert profile.forms(1) is profile.forms(slot=1)
    assert profile.forms() is profile.forms(None)


def test_the_key_is_the_bound_arguments_with_defaults(memoize):
    @memoize(8)
    def compute(owner, first=1, *, second=2):
        return [first, second]

    owner = Owner()
    default = compute(owner)
    assert compute(owner, 1) is compute(owner, second=2, first=1) is compute(owner=owner) is default
    assert compute(owner, first=3) == [3, 2]
    assert compute(owner, second=3) == [1, 3]
    assert compute(Owner()) is not default


def test_variadic_arguments_are_part_of_the_key(memoize):
    @memoize(8)
    def compute(owner, *args, **kwargs):
        return [args, kwargs]

    owner = Owner()
    assert compute(owner, 1, a=1, b=2) is compute(owner, 1, b=2, a=1)
    assert compute(owner, 1, a=2, b=1) == [(1,), {"a": 2, "b": 1}]
    assert compute(owner, 2, a=1, b=2) == [(2,), {"a": 1, "b": 2}]


def test_an_ignored_parameter_is_passed_but_not_keyed():
    @cache_on_instance(ignore=("watch",))
    def compute(owner, watch=None):
        return [watch]

    owner = Owner()
    assert compute(owner, print) == compute(owner, watch=len) == compute(owner) == [print]
    with pytest.raises(TypeError, match="callback"):
        cache_on_instance(ignore=("callback",))(compute)


def test_the_least_recently_used_result_is_evicted(memoize):
    calls, owner = [], Owner()

    @memoize(2)
    def compute(owner, key):
        calls.append(key)

    for key in "abacab":
        compute(owner, key)
    assert calls == list("abcb")


def test_a_slow_key_is_computed_once_and_blocks_no_other_key(memoize):
    calls, owner = [], Owner()
    started, released = threading.Event(), threading.Event()

    @memoize(1)
    def compute(owner, key):
        calls.append(key)
        if key == "slow":
            started.set()
            assert released.wait(TIMEOUT_SECONDS)
        return [key]

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(compute, owner, "slow")
        assert started.wait(TIMEOUT_SECONDS)
        assert compute(owner, "fast") == ["fast"]
        second = pool.submit(compute, owner, "slow")
        released.set()
        assert first.result() is second.result()
    assert calls == ["slow", "fast"]


def test_an_exception_is_not_cached(memoize):
    divisors, owner = [2, 0], Owner()

    @memoize(1)
    def compute(owner):
        return 1 / divisors.pop()

    with pytest.raises(ZeroDivisionError):
        compute(owner)
    assert compute(owner) == compute(owner) == 0.5


def test_results_are_freed_with_their_owner_and_not_copied():
    @cache_on_instance()
    def compute(owner):
        return Owner()

    owner = Owner()
    result = weakref.ref(compute(owner))
    assert compute(copy.deepcopy(owner)) is not result()
    del owner
    assert result() is None
