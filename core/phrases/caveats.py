"""User-facing warnings about excluded sentences and unreliable or outdated mining results."""

from collections.abc import Iterator

from phrasescope.corpus.runs import find_consecutive_ranges
from phrasescope.formatting import format_count
from phrasescope.mining.iteration import RHO_PLATEAU, MiningResult, has_converged
from phrasescope.mining.rules import OUTDATED_CAUSES
from phrasescope.phrases.function_words import FunctionWords

NO_FUNCTION_WORDS_MESSAGE = (
    "No function words were found, so there are no trees. The method needs the same words to recur "
    "in many different sentences: add more text, or lower the thresholds."
)
MIN_RELIABLE_FUNCTION_WORDS = 20
RHO_WARNING_THRESHOLD = 2 * RHO_PLATEAU[1]
_MAX_REPORTED_LOCATIONS = 5


def iter_caveats(function_words: FunctionWords) -> Iterator[str]:
    """Yield each warning that applies to `function_words` or to their mining result."""
    mining, count = function_words.mining, len(function_words)
    if not len(mining.pieces):
        yield (
            "Too little repeats in this corpus to find phrases. The method learns from strings "
            "that recur in different sentences, so it needs more text, and more varied text."
        )
    elif not count:
        yield NO_FUNCTION_WORDS_MESSAGE
    elif count < MIN_RELIABLE_FUNCTION_WORDS:
        yield (
            f"Only {count} function word{' was' if count == 1 else 's were'} found, so take "
            "the results as an illustration. A few thousand sentences give 100 to 300."
        )
    if len(mining.pieces) and (warning := format_convergence_warning(mining)):
        yield warning
    if len(mining.set_aside):
        yield _format_exclusion_warning(mining)
    if mining.is_outdated:
        yield (
            "An earlier Phrasescope mined this, and it is shown as it was."
            f" {OUTDATED_CAUSES[mining.rules + 1]}, so mine it again before quoting."
        )


def format_convergence_warning(mining: MiningResult) -> str:
    """Return a warning if `mining` did not converge or its final ρ is too high, otherwise ""."""
    rhos = [row["rho"] for row in mining.convergence]
    if not has_converged(rhos):
        return (
            "This corpus did not settle: mining reached its limit of iterations, with ρ at "
            f"{rhos[-1]:.2g}. Allow more iterations."
        )
    if rhos[-1] > RHO_WARNING_THRESHOLD:
        return (
            f"This corpus did not settle: ρ stopped falling at {rhos[-1]:.2g}, far above the "
            f"paper's plateau (at most {RHO_PLATEAU[1]}). That share of the phrase uses still"
            " changes "
            "in every iteration, so do not rely on exact counts. More text usually helps."
        )
    return ""


def _format_exclusion_warning(mining: MiningResult) -> str:
    """Return the number and first locations of the sentences excluded from `mining`."""
    corpus, ranges = mining.corpus, find_consecutive_ranges(mining.set_aside)
    locations = [
        f"{corpus.place_of(start)} (“{corpus.sentences[start][:20]}…”)"
        for start, _ in ranges[:_MAX_REPORTED_LOCATIONS]
    ]
    suffix = f"; and {len(ranges) - len(locations):,} more" if len(ranges) > len(locations) else ""
    return (
        "Set aside from mining, but still searchable:"
        f" {format_count(len(mining.set_aside), 'sentence')} in which one pattern repeats over and"
        f" over. See {'; '.join(locations)}{suffix}."
    )
