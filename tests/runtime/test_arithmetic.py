"""The compiler's helpers, run in mspdebug's simulator rather than our own, against the host's."""

import itertools
import random
import subprocess
from pathlib import Path

import bincopy
import numpy as np
import pytest

from hil import system_packages
from hil.emulator import Network
from hil.firmware.build import build_program

CASES = 40
RESULT = np.dtype(
    [
        *[("d", "<f8", 8), ("wide", "<u8", 10), ("f", "<f4", 6), ("word", "<u4", 8)],
        *[("half", "<u2", 5), ("order", "<u2", 3), ("words", "<u2", 4), ("bytes", "u1", 8)],
    ]
)


def operands():
    def bits(values, kind):
        return np.array(values, f"<f{kind}").view(f"<u{kind}").tolist()

    dice = random.Random(1)
    odd = [0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan]
    integers = [0, 1, 0x7FFF, 0x8000, 0xFFFF, 2**31, 2**32 - 1, 2**63, 2**64 - 1]
    families = [bits([*odd, 5e-324, 1e-308, 1.7e308], 8), bits([*odd, 1e-45, 1e-38, 3e38], 4)]
    pairs = [pair for each in [*families, integers] for pair in itertools.product(each, repeat=2)]
    for _ in range(53):
        near = dice.uniform(-100, 100)
        reals = [near, dice.choice([near + dice.random() / 1e5, dice.uniform(-1e4, 1e4)])]
        pairs += [bits(reals, 8), bits(reals, 4)]
        pairs.append([dice.getrandbits(dice.choice([16, 32, 64, 64])) for _ in range(2)])
    return np.array(pairs, "<u8")


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    system_packages.require(*system_packages.missing_programs(mspdebug="mspdebug"))
    folder = tmp_path_factory.mktemp("arithmetic")
    image = build_program(Path(__file__).parent / "programs" / "arithmetic.c", folder)
    cases, results = operands(), b""
    for batch in cases.reshape(-1, CASES, 2):
        file = bincopy.BinFile()
        for address, data in image.patched("cases", batch.tobytes()).segments:
            file.add_binary(data, address)
        (folder / "in.hex").write_text(file.as_ihex())
        steps = [
            "simio add hwmult m",
            "prog in.hex",
            f"setbreak {image.symbols['finished']}",
            "run",
        ]
        steps.append(f"save_raw {image.symbols['results']} {CASES * RESULT.itemsize} out.bin")
        subprocess.run(
            ["mspdebug", "-n", "sim", *steps],
            cwd=folder,
            check=True,
            capture_output=True,
            timeout=30,
        )
        results += (folder / "out.bin").read_bytes()
    return cases, np.frombuffer(results, RESULT)


def same(ours, theirs):
    np.testing.assert_array_equal(ours, theirs, strict=True)
    assert (np.signbit(ours) == np.signbit(theirs))[~np.isnan(theirs)].all()


@pytest.mark.parametrize(("field", "width"), [("half", 16), ("word", 32), ("wide", 64)])
def test_integers(ran, field, width):
    whole = 2**width
    for (a, b), result in zip(ran[0].tolist(), ran[1][field].tolist(), strict=True):
        a, b = a % whole, b % whole or 1
        sa, sb = (each - whole * (each >= whole // 2) for each in (a, b))
        quotient, count = abs(sa) // abs(sb) * (1 if (sa < 0) == (sb < 0) else -1), b % width
        right = [a * b, a // b, a % b, quotient, sa - quotient * sb]
        right += [a << count, a >> count, sa >> count] * (width > 16)
        assert result[: len(right)] == [each % whole for each in right], (a, b)


@pytest.mark.parametrize(("field", "kind"), [("words", "<u2"), ("bytes", "u1")])
def test_subtracting_from_each_item_of_an_array(ran, field, kind):
    cases, results = ran
    same(results[field], cases[:, :1].copy().view(kind) - cases[:, 1:].astype(kind))


@np.errstate(all="ignore")
def test_floats_round_as_the_host_does(ran):
    cases, results = ran
    d, f, n = cases.view("<f8").T, cases.astype("<u4").view("<f4").T, cases[:, 0]
    for field, (a, b), others in [
        ("d", d, [f[0], n.astype("<i8"), n, n.astype("<i2")]),
        ("f", f, [d[0], n.astype("<u4")]),
    ]:
        for column, right in enumerate([a + b, a - b, a * b, a / b, *others]):
            same(results[field][:, column], right.astype(a.dtype))
    for column, values, limit in [(8, d[0], 2**63), (9, f[0], 2**31)]:
        fits = abs(values) < limit
        same(results["wide"][fits, column].astype("<i8"), values[fits].astype("<i8"))
    same(results["order"][:, 0] == 1, d[0] < d[1])
    same(results["order"][:, 1] == 1, f[0] == f[1])
    ordered = ~np.isnan(f).any(axis=0)
    same(results["order"][ordered, 2] == 1, (f[0] >= f[1])[ordered])


def test_mended_subtractions_may_push_a_jump_out_of_its_range(tmp_path):
    """Some of these loops are under a jump's 1,024 bytes until each subtraction grows by four."""
    sizes = range(28, 60, 4)
    step = "for (int *p = items; p != end;) sum += *p++ - x;"
    functions = "".join(
        f"__attribute__((noinline)) void f{size}(int *end, int x) {{"
        f"do {{ {step * size} }} while (++rounds & 1); }}"
        for size in sizes
    )
    calls = "".join(f"f{size}(items + two, two);" for size in sizes)
    (tmp_path / "long.c").write_text(
        f"int items[] = {{10, 20}}; volatile int sum, rounds, two = 2; {functions}"
        f"int main(void) {{ {calls} *(volatile char *)0x32 = sum == {2 * 26 * sum(sizes)} ? 16 : 0;"
        "}"
    )
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(build_program(tmp_path / "long.c", tmp_path).segments)
    network.run(0.5)
    assert network.boards[0].counters.led_toggles[0] == 1
