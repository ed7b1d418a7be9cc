"""Quantiles that pass over NaN, without the cost of numpy's own."""

from collections.abc import Sequence

import numpy as np

from hil.detect.event_aware._row_quantiles import row_quantiles
from hil.detect.protocol import Values

_NARROW = 12
"""numpy sorts wider rows faster."""


def quantiles(table: Values, shares: Sequence[float]) -> list[Values]:
    """Each share's quantile of each row. NaN for a row that has no number."""
    rows = (np.sort(table) if table.shape[-1] > _NARROW else table).reshape(-1, table.shape[-1])
    return list(row_quantiles(rows, np.array(shares)).reshape(len(shares), *table.shape[:-1]))


def median(table: Values) -> Values:
    """Of each row."""
    return quantiles(table, [0.5])[0]


def consensus(values: Values) -> Values:
    """The median of each row's sensors. NaN if there are too few to outvote a faulty one."""
    return median(values) if values.shape[1] > 2 else np.full(len(values), np.nan)
