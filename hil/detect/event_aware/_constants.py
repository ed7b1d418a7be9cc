"""The thresholds that benchmarks/detect_temperature.py chooses."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    burst_steps: float = 10
    """Large ordinary steps by which a spike must stand out, for nothing to excuse it.

    At 7, a few of a wet soil's real dips are flagged.
    """
    offset_odds: float = 9
    """What an offset's log-odds must pass."""
    drift_deviations: float = 6
    """Usual deviations by which a drifting sensor must differ from its neighbours."""
    runaway_spans: float = 1.5
    """Spans of its own range by which a runaway sensor must lie outside that range.

    The benchmark prefers 1, but that flags a real trend which all sensors share.
    """


SHIPPED = Constants()
