"""The suffix array and the maximal repeats of a `Layer`."""
