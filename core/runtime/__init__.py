"""Shared infrastructure: JIT compilation, threads, array algorithms, caching and progress."""
