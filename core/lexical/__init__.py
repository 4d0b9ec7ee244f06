"""Multiword lists for lexicographers, counted as whole words."""
