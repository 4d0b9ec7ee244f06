"""The `phrasescope` command: start the app, mine, export and report."""

import os
import sys
import warnings
from collections.abc import Sequence

from tqdm import tqdm

import phrasescope as ps
from phrasescope.cli.parser import build_parser
from phrasescope.storage.files import describe_error


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a Windows console may not encode the corpus
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tqdm.write(
                f"Warning: {message}", sys.stderr
            )
            arguments.run(arguments)
            sys.stdout.flush()
    except ps.PhrasescopeError as error:
        print(f"phrasescope: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(
            "phrasescope: this computer ran out of memory. Try a part of the corpus.",
            file=sys.stderr,
        )
        return 1
    except BrokenPipeError:  # e.g. stdout is piped to `head`
        _discard_buffered_stdout()
    except OSError as error:  # e.g. stdout is redirected to a file on a full disk
        print(f"phrasescope: {describe_error(error)}.", file=sys.stderr)
        _discard_buffered_stdout()
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _discard_buffered_stdout() -> None:
    """Redirect stdout to the null device, so that the flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
