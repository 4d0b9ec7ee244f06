"""Write protection for the arrays of immutable objects."""

import numpy as np

from phrasescope.runtime.jit import Array


def make_read_only(array: Array) -> Array:
    """Clear the writeable flag of `array` in place, and return it."""
    array.flags.writeable = False
    return array


def make_attributes_read_only(*instances: object) -> None:
    """Apply `make_read_only` to every array that is an attribute of one of `instances`."""
    for instance in instances:
        for value in vars(instance).values():
            if isinstance(value, np.ndarray):
                make_read_only(value)
