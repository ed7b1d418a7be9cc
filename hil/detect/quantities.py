"""What a column measures, and in what unit, as far as its header says."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hil.detect.causes import Cause
from hil.tables import header_words

Limits = tuple[float, float]
NO_LIMITS = (-math.inf, math.inf)
_EVERY_FAULT = frozenset({Cause.SPIKE, Cause.NOISE, Cause.STUCK, Cause.OFFSET, Cause.DRIFT})
_BY_DEPTH = _EVERY_FAULT - {Cause.DRIFT}
"""Sound probes at different depths of soil or water part for a whole season."""
_NO_FAULT: frozenset[Cause] = frozenset()


@dataclass(frozen=True, eq=False)
class Quantity:
    name: str
    words: str = ""
    """A pattern for the words that name it in a header, each of them whole."""
    limits: Mapping[str, Limits] = field(default_factory=dict)
    """What it can be in each of its units, and under "" whatever the unit."""
    faults: frozenset[Cause] = _EVERY_FAULT
    """The shapes that it does not take by itself. Rain comes in spikes, and then stays at 0."""
    is_temperature: bool = False
    saturated: float = math.inf
    """From here up, it may rest for any time."""


def _temperature(
    name: str, words: str, hottest: float, faults: frozenset[Cause] = _EVERY_FAULT
) -> Quantity:
    """Loggers in the sun read well above the air, so the limits leave room for that."""
    limits = {
        "°C": (-90, hottest),
        "°F": (-130, 32 + 1.8 * hottest),
        "K": (183, 273 + hottest),
        "": (-900, math.inf),  # It may be in tenths of a degree.
    }
    return Quantity(name, words, limits, faults, is_temperature=True)


_TEMP = r"(\w*temp(?!o|l)\w*|t|tas?|tmp|t(air|avg|mean|max|min|obs)|atmp|dry ?bulb)"
_SOIL = r"(soil\w*|ground|boden\w*|sol|suelo)"
_INSIDE = r"(panel|logger|internal|int|cpu|mcu|board|chip|batt\w*|box)"


def _both(first: str, second: str) -> str:
    return rf"{first}\b.*\b{second}|{second}\b.*\b{first}"


TEMPERATURE = _temperature("temperature", rf"{_TEMP}|air ?t|celsius|fahrenheit", 75)
SOIL_MOISTURE = Quantity(
    "soil moisture",
    rf"\w*moist\w*|water ?content|vwc|swc|sms?|vsm|theta|{_both(_SOIL, '(water|humid.*)')}"
    "|bodenfeucht.*",
    {"m³/m³": (-0.1, 1), "%": (-10, 100)},
    _BY_DEPTH,
)
HUMIDITY = Quantity(
    "humidity",
    r"\w*humid\w*|rh\w{0,2}|hum|relh(um)?|\w*feucht\w*",
    {"%": (-5, 110), "": (-5, math.inf)},
    saturated=90,
)
PRESSURE = Quantity(
    "pressure",
    r"press\w*|pres|baro?\w*|bp|m?slp|\w*druck",
    dict.fromkeys(("hPa", "kPa", "Pa", "inHg", "mmHg"), NO_LIMITS),
)
RAIN = Quantity(
    "rain",
    r"rain\w*|\w*precip\w*|prcp|prec|ppt|rr|p calc|niederschlag\w*|regen\w*|pluie|lluvia"
    "|irrigation|snowfall|tips",
    {"mm": (-1, math.inf), "in": (-1, math.inf), "": (-1, math.inf)},
    _NO_FAULT,
)
LIGHT = Quantity(
    "light or radiation",
    r"light\w*|lux|illum\w*|\w*radiation|\w*irradiance|\w{0,3}rad|solar\w*|sun\w*|par|ppfd|tsr"
    r"|uv\w?|[dg][hn]i|[sl]w ?(in|out|dr|up|down)|slr\w*|\w*strahlung",
    {"W/m²": (-500, 2000), "lux": (-1, 400_000), "µmol/m²/s": (-50, 4000)},
    _NO_FAULT,
)
WIND = Quantity(
    "wind speed",
    r"wind\w*(?<!window)|ws|wv|wspd|gusts?|gst",
    {"m/s": (-115, 115), "km/h": (0, 410), "mph": (0, 255), "knots": (0, 222), "": (-410, 410)},
    frozenset({Cause.STUCK}),
)
VOLTAGE = Quantity(
    "voltage",
    r"v?bat(t\w*|v)?|volt\w*|vcc|supply",
    dict.fromkeys(("V", "mV", "%"), NO_LIMITS),
    frozenset({Cause.SPIKE}),
)
DIRECTION = Quantity(
    "direction",
    r"\w*(direction|richt[iu]ng)|w?dir|winddir|m?wd|azimuth",
    {"": (-180, 360)},
    _NO_FAULT,
)
_SPREAD = Quantity("spread or count", r"std\w*|sd|sigma|variance|counts?|uncert\w*", {}, _NO_FAULT)
UNKNOWN = Quantity("unknown quantity")
BURSTS = Quantity("bursts from zero", faults=_NO_FAULT)
"""What an unnamed column is taken for if it behaves as rain and light do."""
TOTAL = Quantity("running total", faults=_NO_FAULT)

# The first that a header names is taken, so the more particular come first. Rain, snow and sun
# come late, since they often say only where a sensor stands, as in `vwc_rain_shelter`.
_QUANTITIES = (
    _SPREAD,
    _temperature("dew point", r"t?dew ?p\w*|t?dew|td|dpt?|taupunkt|wet ?bulb", 75),
    _temperature(
        "soil temperature", rf"{_both(_SOIL, _TEMP)}|tsoil|soiltemp\w*|bodentemp\w*", 90, _BY_DEPTH
    ),
    _temperature("water temperature", rf"{_both('(water|sea)', _TEMP)}|wtmp|sst", 105, _BY_DEPTH),
    _temperature("surface temperature", _both(r"(sur|surf\w*|skin|ir|road)", _TEMP), 100),
    _temperature("logger temperature", rf"{_both(_INSIDE, _TEMP)}|ptemp", 125),
    TEMPERATURE,
    SOIL_MOISTURE,
    HUMIDITY,
    RAIN,
    DIRECTION,
    Quantity("snow depth", r"snow\w*|snwd|swe|wteq", faults=frozenset({Cause.SPIKE})),
    Quantity(
        "cloud or visibility", r"cloud\w*|\w*cld|okta|ceil\w*|h?vis|\w*visib\w*", {}, _NO_FAULT
    ),
    Quantity("wetness or motion", r"wetness|leaf wet\w*|pir|motion|occupancy", {}, _NO_FAULT),
    PRESSURE,
    WIND,
    LIGHT,
    VOLTAGE,
    Quantity("CO₂", "co ?2|co₂", {"ppm": (0, 1e6)}, frozenset({Cause.SPIKE, Cause.STUCK})),
)

# Each unit's spellings, and the quantity that it implies, if any.
_UNITS: dict[str, tuple[str, Quantity]] = {
    "°C": (r"(?:[°º˚] ?|deg(?:rees?)?[ _.]?)c|℃|celsius", TEMPERATURE),
    "°F": (r"(?:[°º˚] ?|deg(?:rees?)?[ _.]?)f|℉|fahrenheit", TEMPERATURE),
    "K": (r"kelvin|deg[ _]?k", TEMPERATURE),
    "m³/m³": (r"c?m\^?[3³][ /_]?c?m\^?[-⁻]?[3³]", SOIL_MOISTURE),
    "%": (r"%\w*|percent|pct", UNKNOWN),
    "hPa": (r"hpa|mbar", PRESSURE),
    "kPa": (r"kpa", UNKNOWN),
    "W/m²": (r"w[ /_]?m(?:\^|\*\*)?-?[2²]", LIGHT),
    "lux": (r"lux|lx", LIGHT),
    "µmol/m²/s": (r"[µμu]mol", LIGHT),
    "m/s": (r"m/s|m s-1|mps", WIND),
    "km/h": (r"km/?h|kph", WIND),
    "mph": (r"mph", WIND),
    "knots": (r"knots?|kts?", WIND),
    "mmHg": (r"mm[ _]?hg", PRESSURE),
    "mm": (r"mm", UNKNOWN),
    "mV": (r"mv", VOLTAGE),
    "ppm": (r"ppm", UNKNOWN),
}
_LETTER_UNITS = {"c": "°C", "f": "°F", "k": "K", "v": "V"}
_LETTER = re.compile(r"(?<![^\W_])[A-Za-z](?![^\W_])|(?<=[a-z])[A-Z](?![^\W_])")
UNITS = tuple(_UNITS)


@dataclass(frozen=True)
class Measurand:
    """What a sensor measures. Only sensors with equal measurands are compared."""

    quantity: Quantity = UNKNOWN
    unit: str = ""
    column: str = ""
    """Of a long table, where an unknown quantity is known at least to be that column's."""
    range: Limits | None = field(default=None, compare=False)
    """As the user gave it, in place of the quantity's limits."""

    @property
    def limits(self) -> Limits:
        known = self.quantity.limits
        return self.range or known.get(self.unit, known.get("", NO_LIMITS))

    @property
    def per_kelvin(self) -> float:
        """A temperature's degrees in one kelvin, or 0 if it is no temperature."""
        return self.quantity.is_temperature * (1.8 if self.unit == "°F" else 1.0)

    def __str__(self) -> str:
        return f"{self.quantity.name} in {self.unit}" if self.unit else self.quantity.name


UNSTATED = Measurand()


def measurands_named(headers: Sequence[str]) -> list[Measurand]:
    """Of a table's headers together: beside `temp_a`, the letter in `temp_c` is no unit."""
    letters = defaultdict(set)
    for header in headers:
        for found in _LETTER.finditer(header):
            letters[_around(found)].add(found[0].lower())

    def without_label(found: re.Match[str]) -> str:
        is_label = found[0].lower() in _LETTER_UNITS and letters[_around(found)] - {*_LETTER_UNITS}
        return "x" if is_label else found[0]

    return [measurand_of(_LETTER.sub(without_label, header)) for header in headers]


def _around(found: re.Match[str]) -> tuple[str, str]:
    return found.string[: found.start()], found.string[found.end() :]


def measurand_of(header: str) -> Measurand:
    """From a column's name, with any unit that stands in it or under it."""
    words = header_words(header).replace("air tc", "air temp c")
    unit, implied = unit_in(header)
    named = [each for each in _QUANTITIES if re.search(rf"\b(?:{each.words})\b", words)]
    # A unit outweighs a word, which may only say where the sensor stands: "Sun room °C".
    fitting = [each for each in named if not unit or unit in each.limits or each is _SPREAD]
    quantity = next(iter(fitting or ([implied] if implied is not UNKNOWN else named)), UNKNOWN)
    if not unit:
        # A letter may as well name a sensor, unless it is set apart or is the only one there is.
        letters = re.findall(r"(?:^|[(\[ _])([cfkv])(?=[)\] _]|$)", f"{header} {words}".lower())
        units = [_LETTER_UNITS[letter] for letter in letters]
        unit = next((each for each in units if each in quantity.limits), "")
    return Measurand(quantity, unit)


def unit_in(text: str) -> tuple[str, Quantity]:
    """The unit that `text` spells out, or "", and the quantity that the unit implies."""
    for unit, (spellings, implied) in _UNITS.items():
        edge = "" if unit == "%" else r"(?:(?<![^\W_])|(?=[°º˚℃℉]))"
        if re.search(rf"{edge}(?:{spellings})(?![^\W\d_])", text, re.I):
            return unit, implied
    return "", UNKNOWN
