"""Arithmetic and math.h on the emulator, against the host's. MOTEHIL_FLOATS scales the cases."""

import itertools
import operator
import os

import numpy as np
import pytest

from hil.emulator import Network
from hil.firmware.build import build_program

BATCH = 300
SCALE = int(os.environ.get("MOTEHIL_FLOATS", "1"))
PROGRAM = """#include <math.h>
#include <stdint.h>
typedef {real} real;
{functions}
real (*const table[])(real, real) = {{ {names} }};
volatile struct {{ int function, count; real pairs[{batch}][2]; }} job = {{1}};
int main(void) {{
  for (int n = 0; n < job.count; n++)
    job.pairs[n][0] = table[job.function](job.pairs[n][0], job.pairs[n][1]);
  job.count = -1;
}}
"""
ARITHMETIC = {"a + b": np.add, "a - b": np.subtract, "a * b": np.multiply, "a / b": np.divide}
ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
# Each is also tried negated, as a branch and against a constant, which LLVM compiles in other ways.
COMPARISONS = {
    form.format(sign): lambda a, b, name=name, result=result: result(getattr(operator, name), a, b)
    for sign, name in ORDERS.items()
    for form, result in {
        "a {} b": lambda test, a, b: test(a, b),
        "!(a {} b)": lambda test, a, b: ~test(a, b),
        "a {} b ? a : b": lambda test, a, b: np.where(test(a, b), a, b),
        "1 {} b": lambda test, a, b: test(1, b),
    }.items()
}
EXACT = {
    "sqrt@(a)": lambda a, b: np.sqrt(a),
    "floor@(a)": lambda a, b: np.floor(a),
    "ceil@(a)": lambda a, b: np.ceil(a),
    "trunc@(a)": lambda a, b: np.trunc(a),
    "rint@(a)": lambda a, b: np.rint(a),
    "round@(a)": lambda a, b: np.trunc(a) + np.copysign(abs(np.modf(a)[0]) >= 0.5, a),
    "fabs@(a)": lambda a, b: abs(a),
    "modf@(a, &b)": lambda a, b: np.modf(a)[0],
    "ldexp@(a, -130)": lambda a, b: np.ldexp(a, -130),
    "ldexp@(a, 140)": lambda a, b: np.ldexp(a, 140),
    "fmod@(a, b)": np.fmod,
    "isnan@(a) + 2 * isinf@(a)": lambda a, b: np.isnan(a) + 2 * np.isinf(a),
    "!!signbit@(a) + 2 * isfinite@(a)": lambda a, b: np.signbit(a) + 2 * np.isfinite(a),
    "fmin@(a, b) + 0": lambda a, b: np.fmin(a, b) + 0,
    "fmax@(a, b) + 0": lambda a, b: np.fmax(a, b) + 0,
    "copysign@(a, b)": np.copysign,
    "({ int n; frexp@(a, &n); })": lambda a, b: np.frexp(a)[0],
    "({ int n; frexp@(a, &n); n; })": lambda a, b: np.frexp(a)[1] * np.isfinite(a),
    "__builtin_isunordered(a, b)": lambda a, b: np.isnan(a) | np.isnan(b),
}
# The range to try each over, beside the special values.
SERIES = {
    **dict.fromkeys(("exp", "exp2", "sinh", "cosh", "tanh", "atan", "cbrt"), 80),
    **dict.fromkeys(("log", "log2", "log10", "hypot", "atan2"), 1e6),
    **dict.fromkeys(("sin", "cos", "tan"), 100),
    **dict.fromkeys(("asin", "acos"), 1),
    "pow": 8,
}
TWO_ARGUMENTS = ("pow", "hypot", "atan2")
CONVERSIONS = ["(int32_t)a", "(uint32_t)a", "*(int32_t *)&a", "*(uint32_t *)&a"]
WHOLE = {
    "(int64_t)a": (2**63, np.trunc),
    "(uint64_t)fabs@(a)": (2**64, lambda a: np.trunc(abs(a))),
    "lrint@(a)": (2**30, np.rint),
    "lround@(a)": (2**20, lambda a: EXACT["round@(a)"](a, a)),
}
CALLS = {name: f"{name}@(a{', b' * (name in TWO_ARGUMENTS)})" for name in SERIES}
EXPRESSIONS = ["a", *ARITHMETIC, *COMPARISONS, *EXACT, *CALLS.values(), *CONVERSIONS, *WHOLE]


class Calculator:
    """A mote that works out any of the expressions, in one type."""

    def __init__(self, folder, real, short_double):
        self.type = np.dtype("<f4" if real == "float" or short_double else "<f8")
        suffix = "f" if real == "float" else ""
        names = [f"f{n}" for n in range(len(EXPRESSIONS))]
        functions = "\n".join(
            f"real {name}(real a, real b) {{ return {text.replace('@', suffix)}; }}"
            for name, text in zip(names, EXPRESSIONS, strict=True)
        )
        text = PROGRAM.format(real=real, functions=functions, names=", ".join(names), batch=BATCH)
        (folder / "calculator.c").write_text(text)
        self.image = build_program(folder / "calculator.c", folder, short_double=short_double)

    def __call__(self, expression, a, b):
        pairs, results, self.cycles = np.stack([a, b], axis=1).astype(self.type), [], 0
        for batch in np.split(pairs, range(BATCH, len(pairs), BATCH)):
            head = np.array([EXPRESSIONS.index(expression), len(batch)], "<u2").tobytes()
            network = Network({0: (0, 0)}, seed=1)
            board = network.boards[0]
            board.load(self.image.patched("job", head + batch.tobytes()).segments)
            network.run(1000)
            job = board.peek(self.image.symbols["job"], 4 + batch.nbytes)
            assert job[2:4] == b"\xff\xff", f"{expression} did not finish"
            results.append(np.frombuffer(job[4:], self.type)[::2])
            self.cycles += board.counters.cycles / len(pairs)
        return np.concatenate(results)


@pytest.fixture(scope="module")
def calculators(tmp_path_factory):
    kinds = {"float": ("float", False), "double": ("double", False), "short": ("double", True)}
    return {name: Calculator(tmp_path_factory.mktemp(name), *kind) for name, kind in kinds.items()}


@pytest.fixture(params=["float", "double", "short"])
def mote(request, calculators):
    with np.errstate(all="ignore"):
        yield calculators[request.param]


def special_pairs(kind):
    limits = np.finfo(kind)
    sizes = [0, 0.5, 1, 2.5, 3, limits.smallest_subnormal, limits.tiny, limits.max, np.inf, np.nan]
    values = [sign * size for size in sizes for sign in (1, -1)]
    return np.array(list(itertools.product(values, repeat=2)), kind).T


def pairs(kind, count):
    """Any bits; near neighbours; few bits, which make ties; and results at the range's ends."""
    dice, whole, limits = np.random.default_rng(1), f"<u{kind.itemsize}", np.finfo(kind)
    shape = (2, count * SCALE)
    bits = np.frombuffer(dice.bytes(2 * shape[1] * kind.itemsize), whole).reshape(shape)
    near = np.stack([bits[0], bits[0] ^ bits[1] >> dice.integers(6, 32, shape[1]).astype(whole)])
    digits = dice.integers(-(2 ** (limits.nmant // 2 + 2)), 2 ** (limits.nmant // 2 + 2), shape)
    short = np.ldexp(digits, dice.integers(-limits.nmant - 4, 4, shape)).astype(kind)
    ends = short * np.stack(
        [dice.choice([limits.tiny, limits.max / 999], shape[1]), [1] * shape[1]]
    )
    # Sums that carry, and differences that cancel, with a last bit far below a tie.
    ones = 2 - np.ldexp(1.0, -dice.integers(1, limits.nmant + 1, shape[1]))
    last = 1 + np.ldexp(1.0, -dice.integers(1, limits.nmant + 1, shape[1]))
    apart = np.ldexp(
        last * dice.choice([-1, 1], shape[1]), -dice.integers(0, limits.nmant + 6, shape[1])
    )
    families = [special_pairs(kind), bits.view(kind), near.view(kind), short, ends.astype(kind)]
    return np.concatenate([*families, np.stack([ones, apart]).astype(kind)], axis=1)


def assert_same(expression, ours, right, a, b):
    right = right.astype(ours.dtype)
    same = np.where(
        np.isnan(right), np.isnan(ours), (ours == right) & (np.signbit(ours) == np.signbit(right))
    )
    assert same.all(), (expression, np.stack([a, b, ours, right], axis=1)[~same][:5])


def test_arithmetic_is_correctly_rounded(mote):
    a, b = pairs(mote.type, 1500 if mote.type.itemsize == 4 else 300)
    for expression, right in ARITHMETIC.items():
        assert_same(expression, mote(expression, a, b), right(a, b), a, b)


def test_comparisons_treat_nan_as_c_requires(mote):
    a, b = pairs(mote.type, 40)
    for expression, right in COMPARISONS.items():
        assert_same(expression, mote(expression, a, b), right(a, b), a, b)


def test_conversions_to_and_from_integers(mote):
    dice = np.random.default_rng(2)
    words = dice.integers(0, 2**32, 600 * SCALE) >> dice.integers(0, 33, 600 * SCALE)
    words = np.concatenate([words, -words, [2**31, 2**24 + 1, 2**24 + 3]]).astype("<u4")
    a = words.astype(f"<u{mote.type.itemsize}").view(mote.type)
    assert_same("from unsigned", mote("*(uint32_t *)&a", a, a), words, words, words)
    assert_same("from signed", mote("*(int32_t *)&a", a, a), words.view("<i4"), words, words)
    a = (words / 1.001).astype(mote.type)
    assert_same("to unsigned", mote("(uint32_t)a", a, a), a.astype("<u4"), a, a)
    a = (words.view("<i4") / 1.001).astype(mote.type)
    assert_same("to signed", mote("(int32_t)a", a, a), a.astype("<i4"), a, a)


def test_conversions_through_64_bits_and_to_the_nearest_long(mote):
    dice = np.random.default_rng(2)
    for expression, (limit, right) in WHOLE.items():
        halves = np.arange(-5, 6) / 2
        sizes = limit * np.ldexp(dice.uniform(-0.99, 0.99, 100), -(np.arange(100) % 66))
        a = np.concatenate([halves, sizes]).astype(mote.type)
        assert_same(expression, mote(expression, a, a), right(a) + 0, a, a)


def test_the_exact_functions_of_math_h(mote):
    a, b = pairs(mote.type, 50)
    for expression, right in EXACT.items():
        assert_same(expression, mote(expression, a, b), right(a, b), a, b)


@pytest.mark.parametrize("name", SERIES)
def test_the_other_functions_are_within_a_few_units_of_the_last_place(mote, name):
    dice, shape = np.random.default_rng(3), (2, 60 * SCALE)
    usual = SERIES[name] * dice.uniform(-1, 1, shape) * dice.choice([1, 1, 0.05, 1e-6], shape)
    special = special_pairs(mote.type)[:, :: 1 if name in TWO_ARGUMENTS else 20]
    if name in ("sin", "cos", "tan"):
        special = special[:, ~(abs(special[0]) == np.finfo(mote.type).max)]
    a, b = np.concatenate([special, usual.astype(mote.type)], axis=1)
    function = getattr(np, {"pow": "power"}.get(name, name))
    arguments = [each.astype(np.longdouble) for each in (a, b)[: function.nin]]
    ours, right = mote(CALLS[name], a, b), function(*arguments).astype(mote.type)
    units = abs(ours - right) / np.spacing(np.minimum(abs(right), np.finfo(mote.type).max / 2))
    close = (ours == right) | (np.isnan(ours) & np.isnan(right)) | (units <= 8)
    assert close.all(), np.stack([a, b, ours, right], axis=1)[~close][:5]


def test_results_near_the_ends_of_their_range_and_powers_of_negative_numbers(mote):
    limits = np.finfo(mote.type)
    top, bottom = np.log(limits.max), np.log(limits.smallest_subnormal)
    cases = [
        ("exp", [top - 0.01, top + 0.01, bottom + 1, bottom - 1], 0),
        ("exp2", [limits.maxexp - 1, limits.minexp - limits.nmant], 0),
        ("cosh", [top + 0.5, -top - 0.5], 0),
        ("tanh", [6, 8, 12, 15, 17], 0),
        ("hypot", [limits.max / 2, limits.tiny], [limits.max / 3, limits.tiny]),
        ("pow", [-2, -2, -2, -1, 2, 2], [65, 66, -67, 101, limits.maxexp - 1, limits.minexp - 3]),
    ]
    for name, a, b in cases:
        a, b = (each.astype(mote.type) for each in np.broadcast_arrays(a, b))
        function = getattr(np, {"pow": "power"}.get(name, name))
        right = function(*[each.astype(np.longdouble) for each in (a, b)[: function.nin]])
        np.testing.assert_array_max_ulp(mote(CALLS[name], a, b), right.astype(mote.type), 8)


def test_whole_powers_and_their_logarithms_are_whole(mote):
    counts = np.arange(10)
    for base, logarithm in [(2, "log2"), (10, "log10")]:
        assert mote(CALLS["pow"], [base] * 10, counts).tolist() == (base**counts).tolist()
        assert mote(CALLS[logarithm], base**counts, counts).tolist() == counts.tolist()


@pytest.mark.parametrize("spread", [3, 60], ids=["alike", "far apart"])
def test_the_mean_cycles_of_float_arithmetic(calculators, spread):
    mote, dice = calculators["float"], np.random.default_rng(4)
    a, b = np.ldexp(dice.uniform(-2, 2, (2, 600)), dice.integers(-spread, spread, (2, 600)))
    mote("a", a, b)
    loop = mote.cycles
    for expression, most in zip(ARITHMETIC, [300, 300, 300, 1000], strict=True):
        mote(expression, a, b)
        assert mote.cycles - loop <= most, expression


def test_adding_a_float_that_is_too_small_to_count_is_no_slower_than_one_that_counts(calculators):
    mote, cycles = calculators["float"], []
    for gap in (1, 31, 111):
        assert mote("a + b", [1.0], [2.0**-gap]) == np.float32(1 + 2.0**-gap)
        cycles.append(mote.cycles)
    assert max(cycles) == cycles[0]
