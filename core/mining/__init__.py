"""Phrase mining by iterated scoring and decomposition, after Gerdjikov and Schulz (2016)."""
