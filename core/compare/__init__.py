"""Comparisons between segmentation methods, between corpora, and over time."""
