"""The subcommands: mine, export and report."""

import argparse
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pandas as pd
from tqdm import tqdm

import phrasescope as ps
from phrasescope.analysis import DataSource, get_corpus, require_analysis
from phrasescope.corpus.word_source import prepare_words
from phrasescope.display.text import format_visible
from phrasescope.errors import require_choice
from phrasescope.mining.alphabets import describe_alphabet
from phrasescope.options import DocumentFilter
from phrasescope.query.parts import parse_column_values
from phrasescope.query.search import Query
from phrasescope.runtime.progress import Progress, ProgressCallback
from phrasescope.storage.format import read_header
from phrasescope.storage.outputs import OutputFile
from phrasescope.table_spec import get_spec, get_specs
from phrasescope.units.combinability import MEASURES
from phrasescope.units.lexical_units import UnitsByMeasure


class _Inputs(NamedTuple):
    source: DataSource
    corpus: ps.Corpus
    units: UnitsByMeasure
    sides: tuple[ps.Side, ps.Side] | None


def run_mine(arguments: argparse.Namespace) -> None:
    """Mine a corpus, save the analysis and print a summary."""
    output = OutputFile.for_analysis(arguments.output) if arguments.output else None
    option_names = ("split", "language", "encoding", "column", "tiers", "name_parts")
    import_options = {name: getattr(arguments, name) for name in option_names}
    with _open_progress_bar() as on_progress:
        report = ps.import_corpus(arguments.inputs, **import_options, watch=on_progress)
        corpus = report.require_corpus()
        for line in report.lines():
            tqdm.write(line)
        for problem in report.problems:
            tqdm.write(f"Warning: Left out {problem}", sys.stderr)
        corpus = ps.lemmatised(corpus) if arguments.lemmas else corpus
        if output:
            output.protect_source_files(corpus)
        prepare_words(corpus, on_progress)
        selection = arguments.selection or "boundary"
        analysis = ps.mine(
            corpus,
            arguments.symbols,
            selection,
            arguments.max_iterations,
            on_progress,
            arguments.words,
        ).select(add=arguments.add, strike=arguments.strike)
    if output:
        analysis.save(output.path, with_index=arguments.with_index)

    print(f"{corpus.name}, mined on {describe_alphabet(analysis.mining.symbols.tokenizer)}")
    for name, count in analysis.summary().items():
        print(f"{count:>13,}  {name}")
    print(f"{analysis.convergence['rho'].iloc[-1]:>13.2g}  last ρ")
    print("Function words:", "  ".join(map(format_visible, analysis.function_words["text"][:12])))
    top_expressions = analysis.inventory("expressions").query(limit=8).frame["text"]
    print("Expressions:", " · ".join(format_visible(text, 40) for text in top_expressions))
    print(
        *analysis.caveats(),
        f"Saved to {output.path}" if output else "Not saved: give -o FILE to keep it.",
        sep="\n",
    )


def run_export(arguments: argparse.Namespace) -> None:
    """Write a table, its chart, or the corpus with its boundaries."""
    # Deferred: the chart library takes a second to import, and other commands do not need it.
    from phrasescope.export import annotated, tables

    name = arguments.table.lower().replace("-", "_")
    name = "dice_units" if name == "units" else name
    require_choice("TABLE", name, list_exports())
    text_formats = {"corpus": annotated.FORMATS, "spaced": ("txt",)}
    extensions = text_formats.get(name, (*tables.FORMATS, "svg", "png"))
    output = OutputFile.for_export(arguments.output, extensions)
    format, gold = output.format, arguments.gold
    if gold and gold.exists() and output.path.exists() and gold.samefile(output.path):
        raise ps.SettingError(f"“{gold.name}” is the gold file. Give the scores another name.")
    _check_required_flags(name, arguments)
    inputs = _load_inputs(arguments, output)

    with output.open_for_writing() as file:
        if name == "corpus":
            annotated.write_annotated(inputs.source, file, format, inputs.units)
        elif name == "spaced":
            annotated.write_tokenized(inputs.corpus, file, arguments.words or "auto")
        elif format in tables.FORMATS:
            tables.write_table(_build_table(name, inputs, arguments), file, format)
        else:
            from phrasescope.export import pictures

            require_choice("For a chart, TABLE", name, tuple(pictures.CHART_BUILDERS))
            chart = pictures.CHART_BUILDERS[name](require_analysis(inputs.source))
            file.write(
                pictures.render_image_bytes(pictures.add_title(chart, inputs.corpus.name), format)
            )
    print(f"Wrote {output.path}")


def list_exports() -> list[str]:
    """Return the valid values of the TABLE argument."""
    return [*get_specs(), "corpus", "spaced"]


def _check_required_flags(name: str, arguments: argparse.Namespace) -> None:
    """Reject missing or inapplicable flags before any file is loaded."""
    specs = get_specs()
    required_options = specs[name].required_options if name in specs else ()
    if "sides" in required_options and not (arguments.against or arguments.groups):
        raise ps.SettingError("A comparison needs two sides: add --against FILE, or --groups.")
    if "query" in required_options and not arguments.find:
        raise ps.SettingError(f"The table {name!r} requires a search: add --find PATTERN.")
    query_tables = [
        spec.name for spec in specs.values() if "query" in spec.required_options + spec.options
    ]
    if name not in query_tables and (arguments.find or arguments.where):
        raise ps.SettingError(f"--find and --where apply only to: {', '.join(query_tables)}.")


def _build_table(name: str, inputs: _Inputs, arguments: argparse.Namespace) -> pd.DataFrame:
    """Map the flags to table options, and pass the table those that it declares."""
    options = {
        "units": inputs.units,
        "shortlist": ps.Shortlist.of(inputs.corpus),
        "table": arguments.compare,
        "table_options": _get_comparison_options(arguments),
        **{flag: getattr(arguments, flag) for flag in ("by", "step", "sort", "window", "gold")},
    }
    if arguments.length is not None:
        options["words"] = arguments.length
    if arguments.find or arguments.where:
        options["query"] = _parse_query(inputs.corpus, arguments)
    if inputs.sides:
        options["sides"] = inputs.sides
    return ps.get_table(
        inputs.source,
        name,
        with_frequency=arguments.frequency,
        with_association=arguments.association,
        **get_spec(name).select_options(options),
    )


def _get_comparison_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the options of the list that --compare names."""
    if arguments.compare is None or arguments.length is None:
        return {}
    return get_spec(arguments.compare).select_options({"words": arguments.length})


def _parse_query(corpus: ps.Corpus, arguments: argparse.Namespace) -> ps.Query:
    if not arguments.find:
        raise ps.SettingError("--where limits a search: add --find PATTERN.")
    return ps.Query(arguments.find, where=_parse_where(corpus, arguments))


def _parse_where(corpus: ps.Corpus, arguments: argparse.Namespace) -> DocumentFilter:
    where: dict[str, list[str]] = {}
    for column, values_text in arguments.where:
        where.setdefault(column, []).extend(parse_column_values(corpus, column, values_text))
    return Query.normalize_filter(where)


def run_report(arguments: argparse.Namespace) -> None:
    """Write one HTML file with the main charts and tables, your shortlist and the methods."""
    output = OutputFile.for_export(arguments.output, ("html", "htm"))
    source, corpus, units, sides = _load_inputs(arguments, output)
    analysis, options = require_analysis(source), _get_comparison_options(arguments)
    comparison = ps.Comparison(*sides, arguments.compare or "phrases", options) if sides else None
    # Tokenize in a second thread while this one imports the chart library.
    threading.Thread(target=ps.word_count, args=[corpus], daemon=True).start()
    from phrasescope.export.report import report

    with output.open_for_writing() as file:
        sections: dict[str, Any] = {}
        if arguments.find or (arguments.where and not arguments.plot):
            sections["searches"] = [_parse_query(corpus, arguments)]
        if arguments.plot or arguments.by or arguments.step != "auto":
            where = _parse_where(corpus, arguments)
            patterns = filter(None, [arguments.find, *arguments.plot])
            sections["plotted"] = [ps.Query(pattern, where=where) for pattern in patterns]
            timeline = ps.Timeline(corpus, arguments.by, arguments.step)
            sections["trends"] = ps.Trends(analysis, timeline, arguments.compare, options=options)
        html = report(analysis, ps.Shortlist.of(corpus), comparison, units, **sections)
        file.write(html.encode())
    print(f"Wrote {output.path}")


def _load_inputs(arguments: argparse.Namespace, output: OutputFile) -> _Inputs:
    """Load FILE and --against, and protect their source files from `output`."""
    sources = [
        ps.load(path).select(arguments.selection, add=arguments.add, strike=arguments.strike)
        if read_header(path)["is_mined"]
        else ps.load_corpus(path)
        for path in filter(None, (arguments.file, arguments.against))
    ]
    corpora = list(map(get_corpus, sources))
    for corpus in corpora:
        output.protect_source_files(corpus)
    source, corpus = sources[0], corpora[0]
    units = {
        measure: ps.lexical_units(
            corpus,
            measure,
            getattr(arguments, f"{measure}_level"),
            arguments.law,
            words=arguments.words,
        )
        for measure in MEASURES
    }
    if arguments.against:
        side_a, side_b = map(ps.Side.whole, sources)
    elif arguments.groups:
        column, *groups = arguments.groups
        side_a, side_b = (
            ps.Side.group(source, column, parse_column_values(corpus, column, group))
            for group in groups
        )
    else:
        return _Inputs(source, corpus, units, None)
    return _Inputs(source, corpus, units, (side_a, side_b))


@contextmanager
def _open_progress_bar() -> Iterator[ProgressCallback]:
    with tqdm(total=1, bar_format="{desc:<44}{bar:24} {elapsed}", leave=False) as bar:

        def update_bar(progress: Progress) -> None:
            rho_suffix = (
                f" (ρ {progress.convergence[-1]['rho']:.2g})" if progress.convergence else ""
            )
            bar.set_description_str(progress.stage + rho_suffix, refresh=False)
            bar.miniters = 0
            bar.update(progress.fraction - bar.n)

        yield update_bar
