"""The views of those pages that have several large views, one module for each."""
