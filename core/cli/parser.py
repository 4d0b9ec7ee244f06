"""The options of the `phrasescope` command."""

import argparse
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from phrasescope.cli.commands import list_exports, run_export, run_mine, run_report
from phrasescope.launcher import DEFAULT_PORT, serve_app
from phrasescope.mining.iteration import MAX_ITERATIONS
from phrasescope.options import (
    ALPHABET_CHOICES,
    DEFAULT_WINDOW_SIZE,
    LAWS,
    PERIOD_STEPS,
    SPLITS,
    WORD_SOURCES,
)
from phrasescope.phrases.selection import SELECTION_KINDS
from phrasescope.table_spec import get_feature_specs
from phrasescope.units.combinability import MEASURES

type Command = Callable[[argparse.Namespace], None]


def build_parser() -> argparse.ArgumentParser:
    """Build the parser, with the tables that are registered at the time of the call."""
    parser = argparse.ArgumentParser(
        prog="phrasescope", description="With no command, start the app on this computer only."
    )
    parser.add_argument("--version", action="version", version=version("phrasescope"))
    parser.add_argument(
        "--share",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="show these saved analyses to the local network, read-only",
    )
    parser.add_argument(
        "--port", type=int, help=f"by default, the first free one from {DEFAULT_PORT}"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(
        run=lambda arguments: serve_app(
            arguments.share or (), arguments.port, not arguments.no_browser
        )
    )
    commands = parser.add_subparsers(title="commands")

    def add_command(
        name: str, handler: Command, output_help: str, is_output_required: bool = True
    ) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        subparser.add_argument(
            "-o", "--output", type=Path, required=is_output_required, help=output_help
        )
        subparser.add_argument(
            "--selection", choices=SELECTION_KINDS, help="how function words are chosen"
        )
        for operation in ("strike", "add"):
            subparser.add_argument(
                f"--{operation}",
                action="append",
                metavar="WORD",
                help=f"{operation} a function word; may be repeated",
            )
        subparser.add_argument(
            "--words", choices=WORD_SOURCES, help="run on words: a dictionary's, or induced ones"
        )
        subparser.set_defaults(run=handler)
        return subparser

    mine = add_command("mine", run_mine, "where to save the analysis", is_output_required=False)
    mine.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or zips"
    )
    mine.add_argument("--symbols", choices=ALPHABET_CHOICES, default="auto")
    mine.add_argument("--split", choices=SPLITS, default="auto")
    mine.add_argument("--language", help="a code such as de; detected by default")
    mine.add_argument("--encoding", help="detected by default")
    mine.add_argument("--column", help="the text column of tables; found by default")
    mine.add_argument("--tiers", metavar="A,B", help="the tiers or speakers of transcripts to read")
    mine.add_argument("--name-parts", metavar="A,B", help="for 1961_kennedy.txt: year,speaker")
    mine.add_argument("--lemmas", action="store_true", help="mine the lemmas of annotated files")
    mine.add_argument("--max-iterations", type=int, default=MAX_ITERATIONS)
    mine.add_argument(
        "--with-index", action="store_true", help="save a far larger file, which opens at once"
    )

    export = add_command(
        "export",
        run_export,
        "its ending gives the format: xlsx, csv, json, parquet, svg or png; for `corpus`, txt or"
        " jsonl; for `spaced`, txt",
    )
    report = add_command("report", run_report, "the HTML file to write")
    for subparser in (export, report):
        subparser.add_argument("file", type=Path, metavar="FILE", help="a saved analysis")
        subparser.add_argument(
            "--against", type=Path, metavar="FILE", help="another, to compare with"
        )
        subparser.add_argument(
            "--compare",
            choices=list(get_feature_specs("comparison")),
            help="what to compare, or to follow",
        )
        subparser.add_argument(
            "--groups",
            nargs=3,
            metavar=("COLUMN", "A", "B"),
            help="compare two groups of documents, as in: year 1950-1969 2000-2019",
        )
        subparser.add_argument(
            "--find", metavar="PATTERN", help="the search to export or report on"
        )
        subparser.add_argument(
            "--where",
            nargs=2,
            action="append",
            default=[],
            metavar=("COLUMN", "VALUES"),
            help="search only these documents, as in: party Whig,Federalist",
        )
        subparser.add_argument(
            "--by", metavar="COLUMN", help="the numbers or dates that trends follow"
        )
        subparser.add_argument(
            "--step", choices=PERIOD_STEPS, default="auto", help="the periods of trends"
        )
        subparser.add_argument(
            "--length", type=int, help="the words of bundles and frames; 4 by default"
        )
        subparser.add_argument("--law", choices=LAWS, default="average")
        for measure in MEASURES:
            subparser.add_argument(f"--{measure}-level", type=float, metavar="LEVEL")
    report.add_argument(
        "--plot",
        action="append",
        default=[],
        metavar="PATTERN",
        help="a search to chart under Trends; may be repeated",
    )
    export.add_argument(
        "--gold", type=Path, metavar="FILE", help="what `evaluation` scores against"
    )
    export.add_argument(
        "--window",
        type=int,
        nargs=2,
        default=(DEFAULT_WINDOW_SIZE, DEFAULT_WINDOW_SIZE),
        metavar=("LEFT", "RIGHT"),
    )
    export.add_argument("--sort", nargs="+", default="corpus", help="of lines, as in: R1 year")
    export.add_argument("--frequency", action="store_true", help="add each string's frequency")
    export.add_argument(
        "--association", action="store_true", help="add logDice, MI and log-likelihood"
    )
    export.add_argument("table", metavar="TABLE", help=", ".join(list_exports()))
    return parser
