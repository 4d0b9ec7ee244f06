"""Naive reference implementations of both methods, written from their definitions.

Sentences and strings are tuples of symbols. This module shares no code with the engine.
"""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

SCALE = 2**30


def list_substrings(sentence):
    return [(a, b) for a in range(len(sentence)) for b in range(a + 1, len(sentence) + 1)]


def find_strings_in_two_contexts(sentences):
    """Return the occurrence count of each string that meets conditions (a) and (b)."""
    left_contexts, right_contexts, counts = defaultdict(set), defaultdict(set), Counter()
    for sentence in sentences:
        for a, b in list_substrings(sentence):
            left_contexts[sentence[a:b]].add(sentence[a - 1] if a else None)
            right_contexts[sentence[a:b]].add(sentence[b] if b < len(sentence) else None)
            counts[sentence[a:b]] += 1

    def is_varied(contexts):
        return len(contexts) > 1 or None in contexts

    return {
        s: n
        for s, n in counts.items()
        if is_varied(left_contexts[s]) and is_varied(right_contexts[s])
    }


def find_candidates(sentences):
    return {s: n for s, n in find_strings_in_two_contexts(sentences).items() if n > 1}


def compute_boundary_counts(known, m):
    counts = {string: [0, 0, 0, 0] for string in [(), *known]}
    for phrase, multiplicity in m.items():
        n = len(phrase)
        for a, b in [*list_substrings(phrase), *((i, i) for i in range(n + 1))]:
            if phrase[a:b] in counts and (a, b) != (0, n):
                counts[phrase[a:b]][0] += multiplicity * (a == 0)
                counts[phrase[a:b]][1] += multiplicity * (b == n)
                counts[phrase[a:b]][2] += multiplicity
        for b in range(1, n):
            for a in range(1, b + 1):
                prefixes = [phrase[:i] for i in range(b + 1, n)]
                suffixes = [phrase[i:] for i in range(1, a)]
                is_stable = any(
                    all(m.get(s) for s in side if s in known) for side in (prefixes, suffixes)
                )
                if m.get(phrase[:b]) and m.get(phrase[a:]) and is_stable:
                    counts[phrase[a:b]][3] += multiplicity
    return {string: tuple(values) for string, values in counts.items()}


def compute_probabilities(pref, suff, inf, ov):
    if pref + suff == 0:
        return 0, 0
    return pref / inf * (1 + ov / (pref + suff)), suff / inf * (1 + ov / (pref + suff))


def compute_weight(counts):
    p = math.prod(compute_probabilities(*counts))
    return round(SCALE * math.log2(p)) if p else -1024 * SCALE


def find_best_covers(text, known, weights, must_split=True):
    """Return every best decomposition of `text`, each a tuple of `(start, stop)` spans. Every
    overlap must be a key of `weights`.
    """
    spans = [(a, b) for a, b in list_substrings(text) if text[a:b] in known]

    @cache
    def find_best_suffixes(a, b):
        if b == len(text):
            return 0, [((a, b),)]
        steps = [(c, d) for c, d in spans if a < c <= b < d and text[c:b] in weights]
        score, paths = select_best(
            (weights[text[c:b]] + find_best_suffixes(c, d)[0], find_best_suffixes(c, d)[1])
            for c, d in steps
        )
        return score, [((a, b), *path) for path in paths]

    def select_best(options):
        options = [option for option in options if option[1]]
        best_score = max((score for score, _ in options), default=-math.inf)
        return best_score, [
            path for score, paths in options if score == best_score for path in paths
        ]

    return select_best(
        find_best_suffixes(0, b) for a, b in spans if a == 0 and not (must_split and b == len(text))
    )[1]


def find_best_pieces_and_overlaps(sentence, known, weights):
    proper_spans = [(a, b) for a, b in list_substrings(sentence) if b - a < len(sentence)]
    covered = {i for a, b in proper_spans if sentence[a:b] in known for i in range(a, b)}
    cuts = [-1, *(i for i in range(len(sentence)) if i not in covered), len(sentence)]
    pieces, overlaps = set(), set()
    for previous_cut, stop in pairwise(cuts):
        start = previous_cut + 1
        for cover in find_best_covers(
            sentence[start:stop], known, weights, must_split=len(cuts) == 2
        ):
            pieces |= {(start + a, start + b) for a, b in cover}
            overlaps |= {(start + c, start + b) for (_, b), (c, _) in pairwise(cover)}
    return pieces, overlaps


def has_long_run(sentence):
    return any(
        sentence[a : a + 10 * (b - a)] == sentence[a:b] * 10 for a, b in list_substrings(sentence)
    )


class Mining:
    def __init__(self, sentences, max_iterations=50):
        self.sentences, self.known = sentences, find_candidates(sentences)
        self.uses, self.rhos, self.deltas, stall_count = Counter(self.known), [], [], 0
        while len(self.rhos) < max_iterations:
            self.counts = compute_boundary_counts(self.known, self.uses)
            self.weights = {
                string: compute_weight(counts) for string, counts in self.counts.items()
            }
            previous_uses, self.uses, self.overlaps, self.undecomposed = (
                self.uses,
                Counter(),
                Counter(),
                0,
            )
            for sentence in sentences:
                pieces, overlaps = find_best_pieces_and_overlaps(sentence, self.known, self.weights)
                self.uses.update(sentence[a:b] for a, b in pieces)
                self.overlaps.update(sentence[a:b] for a, b in overlaps)
                self.undecomposed += not pieces
            union = sum(max(previous_uses[s], self.uses[s]) for s in self.known)
            self.rhos.append(
                sum(abs(previous_uses[s] - self.uses[s]) for s in self.known) / (union or 1)
            )
            self.deltas.append(
                sum(previous_uses[s] - self.uses[s] for s in self.known) / (union or 1)
            )
            is_stalled = len(self.rhos) > 1 and self.rhos[-2] <= self.rhos[-1] + 1e-6
            stall_count += is_stalled
            if not union or (is_stalled and (self.rhos[-1] <= 0.005 or stall_count == 3)):
                break

    def select_function_words(self, kind, min_count):
        words = set()
        for string, (pref, suff, inf, ov) in self.counts.items():
            count = self.overlaps[string] if kind == "overlap" else min(pref, suff)
            has_max_overlaps = self.overlaps[string] == max(self.overlaps.values(), default=None)
            is_balanced = pref < 4 * suff and suff < 4 * pref
            if (
                is_balanced
                and 5 * (pref + suff + ov) > 2 * inf
                and count >= min_count
                and (string or has_max_overlaps)
            ):
                words.add(string)
        return words

    def select_phrases(self, words):
        return {
            p
            for p in +self.uses
            if any(p[: len(w)] == w for w in words) or any(s[: len(p)] == p for s in self.sentences)
            if any(p[len(p) - len(w) :] == w for w in words)
            or any(s[-len(p) :] == p for s in self.sentences)
        }

    def find_kernel(self, string, words):
        """Return the `(start, stop)` of the kernel of `string`, or None if it is empty."""

        def get_border_length(borders):
            return len(max(borders, key=lambda w: (self.weights[w], -len(w)), default=()))

        start = get_border_length([w for w in words if w and string[: len(w)] == w])
        stop = len(string) - get_border_length([w for w in words if w and string[-len(w) :] == w])
        return (start, stop) if start < stop and string not in words else None

    def find_splits(self, string, words):
        return find_best_covers(string, self.known, {word: self.weights[word] for word in words})

    def count_trees(self, string, words):
        splits = self.find_splits(string, words)
        return (
            sum(math.prod(self.count_trees(string[a:b], words) for a, b in s) for s in splits) or 1
        )


def find_islands(sentences, words):
    """Return each sentence's islands as `(start, stop, extended_start, extended_stop)`."""
    islands = []
    for index, text in enumerate(sentences):
        known, covered = find_strings_in_two_contexts(sentences[:index]), set()
        for a, b in list_substrings(text):
            has_left_border = a == 0 or any(text[a:i] in words for i in range(a, b))
            has_right_border = b == len(text) or any(
                text[i:b] in words for i in range(a + 1, b + 1)
            )
            if text[a:b] in known and has_left_border and has_right_border:
                covered |= set(range(a, b))
        edges = [-1, *sorted(covered), len(text)]
        islands.append(
            [
                (
                    a,
                    b,
                    min((i for i in range(a) if text[i:a] in words), default=a),
                    max((i for i in range(b, len(text) + 1) if text[b:i] in words), default=b),
                )
                for a, b in (
                    (previous_edge + 1, next_edge) for previous_edge, next_edge in pairwise(edges)
                )
                if a < b
            ]
        )
    return islands


class Units:
    def __init__(self, sentences):
        self.f = Counter(token for sentence in sentences for token in sentence)
        self.pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence))

    def score_pair(self, measure, x, y):
        f_xy, f = self.pairs[x, y], self.f
        if not f_xy:
            return None
        if measure == "dice":
            return math.log2(2 * f_xy / (f[x] + f[y]))
        successor_count = sum(left == x for left, _ in self.pairs)
        predecessor_count = sum(right == y for _, right in self.pairs)
        return math.log2(f_xy * successor_count / f[x]) + math.log2(f_xy * predecessor_count / f[y])

    def find_boundaries(self, tokens, measure, level, law):
        scores = [None, *(self.score_pair(measure, x, y) for x, y in pairwise(tokens)), None]
        cuts = []
        for previous_score, score, next_score in zip(scores, scores[1:], scores[2:], strict=False):
            if score is None or score <= level + 1e-9:
                cuts.append(True)
            elif previous_score is None or next_score is None or law == "none":
                cuts.append(False)
            else:
                threshold = (
                    (previous_score + next_score) / 2
                    if law == "average"
                    else min(previous_score, next_score)
                )
                cuts.append(score < threshold - 1e-9)
        return cuts

    def segment(self, tokens, measure, level, law):
        cuts = self.find_boundaries(tokens, measure, level, law)
        edges = [0, *(gap + 1 for gap, cut in enumerate(cuts) if cut), len(tokens)]
        return [" ".join(tokens[a:b]) for a, b in pairwise(edges)]
