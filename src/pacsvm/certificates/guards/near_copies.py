"""Texts that are a few templates, or each other with a word changed.

A fixed number of probes is each compared with a fixed number of candidates, so the work is linear.
"""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from pacsvm.certificates.guards.table import Table
from pacsvm.core.arrays import Integers
from pacsvm.core.findings import Finding, doubt
from pacsvm.data.cells import TextColumn, cited

PROBES, FEWEST_TEXTS, CHARACTERS = 200, 40, 1000
RARE_WORDS, TEXTS_PER_WORD, CANDIDATES = 6, 100, 3
NEARLY_ALL = 0.9
FEWEST_WORDS, SAME_WORDS = 5, 0.7  # of a near-copy; the second is a share
TOO_MANY, TIED = 0.5, 0.5  # a share of the texts; and Cohen's κ between them and their near-copies


def near_copies(table: Table) -> Iterator[Finding]:
    """Rows that differ in another text are no copies, as with a stock reply to two prompts."""
    columns = [c for c in table.cells.prose if c.is_feature or table.predicted is not None]
    if not columns:
        return
    column = max(columns, key=lambda column: len(column.categories))
    rows = np.flatnonzero(~pd.Series(column.codes).duplicated() & (column.codes >= 0))
    if len(rows) < FEWEST_TEXTS:
        return
    probes = np.random.default_rng(0).permutation(len(rows))[:PROBES]
    groups = rows if table.groups is None else table.groups[rows]
    pairs, ignored = [], {one: _shared_words(one) for one in columns}
    for probe, candidates in _candidates(column.categories[column.codes[rows]], probes, groups):
        for pair in ([rows[probe], row] for row in rows[candidates]):
            if all(_are_alike(one, pair, ignored[one]) for one in columns):
                pairs.append(pair)
                break
    share = len(pairs) / len(probes)
    if share > TOO_MANY and _are_tied(np.array(pairs), table):
        yield doubt(
            "near_copies",
            f"{share:.0%} of the texts in column {cited(column.name)} are another with a few words "
            "changed, and share its label or its error. Put the template or the source in a "
            "column, and name that with --group.",
            column.name,
        )


def _candidates(texts: Any, probes: Integers, groups: Integers) -> Iterator[tuple[int, Integers]]:
    """For each probe: of the other groups' texts with its rarest words, those that share most."""
    starts = pc.utf8_slice_codeunits(
        pa.chunked_array(pa.array(texts)).combine_chunks(), 0, CHARACTERS
    )
    words = pc.utf8_split_whitespace(pc.utf8_lower(starts))
    wanted = pc.unique(words.take(probes).flatten())
    places = pc.fill_null(pc.index_in(words.flatten(), wanted), -1).to_numpy()
    owners = pc.list_parent_indices(words).to_numpy()[places >= 0]
    shape = len(texts), len(wanted)
    by_text = sparse.csr_array(
        (np.ones(len(owners), dtype=bool), (owners, places[places >= 0])), shape
    )
    by_word, lengths = by_text.tocsc(), pc.list_value_length(words).to_numpy()
    uses = np.diff(by_word.indptr)
    for probe in probes.tolist():
        own = by_text.indices[by_text.indptr[probe] : by_text.indptr[probe + 1]]
        shared = own[uses[own] > 1]
        rarest = shared[np.argsort(uses[shared], kind="stable")[:RARE_WORDS]]
        found = [
            by_word.indices[by_word.indptr[w] : by_word.indptr[w + 1]][:TEXTS_PER_WORD]
            for w in rarest
        ]
        others = np.unique(np.concatenate([own[:0], *found]))
        others = others[groups[others] != groups[probe]]
        is_own = np.zeros(len(wanted))
        is_own[own] = 1
        overlap = by_text[others] @ is_own / np.maximum(lengths[others], lengths[probe])
        yield probe, others[np.argsort(-overlap, kind="stable")[:CANDIDATES]]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"\d+", "0", text[:CHARACTERS].lower()))


def _shared_words(column: TextColumn) -> set[str]:
    """Those of an instruction that stands in nearly every text."""
    some = column.categories[:: max(1, len(column.categories) // PROBES)]
    uses = Counter(word for text in some for word in set(_words(text)))
    return {word for word, count in uses.items() if count > NEARLY_ALL * len(some)}


def _are_alike(column: TextColumn, rows: list[int], ignored: set[str]) -> bool:
    codes = column.codes[rows]
    if codes[0] == codes[1] or codes.min() < 0:
        return bool(codes[0] == codes[1])
    one, other = (
        [w for w in _words(text) if w not in ignored] for text in column.categories[codes]
    )
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    same, longer = sum(block.size for block in blocks), max(len(one), len(other))
    return longer >= FEWEST_WORDS and same >= SAME_WORDS * longer


def _are_tied(pairs: Integers, table: Table) -> bool:
    """Whether near-copies share their label or their error. Otherwise they do no harm."""
    outcomes = [table.classes[pairs]]
    if table.predicted is not None:
        outcomes.append(1 * (table.predicted != table.classes)[pairs])
    for values in outcomes:
        shares = np.bincount(values.ravel()) / values.size
        chance, agreement = shares @ shares, np.mean(values[:, 0] == values[:, 1])
        if (1 - chance) * len(pairs) >= 10 and agreement - chance > TIED * (1 - chance):
            return True
    return False
