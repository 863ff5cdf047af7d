"""Caching of what consecutive screens render again and again."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, cast
from weakref import WeakKeyDictionary

from explorer.explain.class_rates import get_class_of_interest
from explorer.explain.formatting import get_digits
from explorer.language import get_language


def cache_per_object[Function: Callable[..., object]](function: Function) -> Function:
    """Cache `function` by its arguments and the display context, until its first argument is garbage collected.

    The first argument must be immutable. Neither the result nor another argument may refer to it, or it is never freed.
    """
    caches: WeakKeyDictionary[Any, dict[Hashable, object]] = WeakKeyDictionary()

    @wraps(function)
    def get_result(owner: object, *arguments: Hashable) -> object:
        results, key = caches.setdefault(owner, {}), (get_language(), get_digits(), get_class_of_interest(), arguments)
        if key not in results:
            results[key] = function(owner, *arguments)
        return results[key]

    return cast(Function, get_result)
