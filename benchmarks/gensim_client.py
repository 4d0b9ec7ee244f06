"""Calls to gensim, which needs an older Python and so runs in a subprocess."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

_WORKER_PATH = Path(__file__).with_name("gensim_worker.py")


def time_two_passes(sentences: list[str], token_pattern: str) -> float:
    """Return the seconds taken to tokenise `sentences`, then train and apply Phrases twice.

    The worker times itself, so its start-up and the transfer of `sentences` are excluded.
    """
    return _call_worker("time_two_passes", sentences=sentences, token_pattern=token_pattern)


def score_phrases(tokens: list[list[str]], connector_words: list[str]) -> dict[str, float]:
    """Return the score of each phrase that Phrases finds in `tokens`, a list per sentence."""
    return _call_worker("score_phrases", tokens=tokens, connector_words=connector_words)


def _call_worker(function_name: str, **arguments: object) -> Any:
    command = [sys.executable, "-m", "uv", "run", "--quiet", "--script", str(_WORKER_PATH)]
    request = json.dumps(arguments).encode()
    return json.loads(subprocess.check_output([*command, function_name], input=request))
