"""A helper that skips tests whose prerequisites are missing."""

import os

import pytest


def require_resource(is_available, description):
    """Skip a test whose data or tool is missing, except in CI, where it must run."""
    if not is_available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {description}")
