"""Unsupervised word segmentation of text that has no spaces."""
