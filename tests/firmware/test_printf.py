"""The runtime's printf on the emulator, against the host's C library. MOTEHIL_FORMATS is how many
programs are tried."""

import ctypes
import os
import random
import struct

import pytest

from hil.emulator import Network
from hil.errors import BuildError
from hil.firmware.build import build, build_program
from hil.link.framing import Deframer

CASES = 150
INTEGERS = {"hh": 8, "h": 16, "": 16, "z": 16, "t": 16, "l": 32, "ll": 64, "j": 64}
C_TYPES = {8: "int", 16: "int", 32: "long", 64: "long long"}
REALS = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.9999996, 999999.5, 1e-5, 0.0001, 1e100, 5e-324, 1.7e308]
PROGRAM = """#include <stdio.h>
char text[7000], *next = text;
int putchar(int character) {{ return *next++ = character; }}
double real(long long bits) {{ union {{ long long l; double d; }} both = {{bits}}; return both.d; }}
int main(void) {{ {} for (;;) {{}} }}
"""


def a_case(dice):
    """The mote's format and arguments, and the host's."""
    kind, size = dice.choice("diuoxXcsaeEfFgGfg"), ""
    flags = "".join(
        dice.sample(
            "-+ #0" if kind not in "cs" else "-", dice.randrange(2 + (kind not in "cs") * 2)
        )
    )
    width, precision = (
        dice.choice(["", "", "*", "1", "12"]),
        dice.choice(["", "", ".", ".*", ".3", ".17"]),
    )
    precision = "" if kind == "c" else precision
    ours = theirs = [dice.randrange(-9, 10) for _ in range((width + precision).count("*"))]
    if width == "*" and ours[0] < 0:
        flags = flags.replace("0", "")  # glibc may pad a real number with zeros on its right
    if kind in "cs":
        word = dice.choice(["mote", "a ~ b", ""]) if kind == "s" else "x"
        ours, theirs = (
            [*ours, f'"{word}"' + "[0]" * (kind == "c")],
            [*theirs, word.encode() if kind == "s" else 120],
        )
    elif kind in "diuoxX":
        size, bits = dice.choice(list(INTEGERS.items()))
        value = dice.choice([0, 1 << bits - 1, dice.getrandbits(bits), dice.getrandbits(7)])
        signed = value - (value >> bits - 1 << bits) * (kind in "di")
        ours, theirs = [*ours, f"({C_TYPES[bits]}){value}ULL"], [*theirs, ctypes.c_longlong(signed)]
    else:
        usual = [dice.uniform(-100, 100), dice.randrange(9999) / 16, 10 ** dice.uniform(-9, 20)]
        value = dice.choice([*usual, dice.choice([*REALS, float("-inf"), float("nan")])])
        if value == 999999.5:
            flags = flags.replace("#", "")  # where %g rounds up to 1e+06, glibc drops the zeros
        (bits,) = struct.unpack("<Q", struct.pack("<d", value))
        ours, theirs = [*ours, f"real({bits}ULL)"], [*theirs, ctypes.c_double(value)]
    start = f"%{flags}{width}{precision}"
    return f"{start}{size}{kind}|%d", ours, f"{start}{'ll' * (kind in 'diuoxX')}{kind}|%d", theirs


def printed_by(body, folder):
    (folder / "p.c").write_text(PROGRAM.format(body))
    image = build_program(folder / "p.c", folder)
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(image.segments)
    network.run(60)
    return network.boards[0].peek(image.symbols["text"], 7000).rstrip(b"\0").decode(), image


@pytest.mark.parametrize("seed", range(int(os.environ.get("MOTEHIL_FORMATS", "4"))))
def test_every_format_prints_as_the_hosts_c_library_does(seed, tmp_path):
    dice, calls, right = random.Random(seed), [], []
    for ours, arguments, theirs, values in (a_case(dice) for _ in range(CASES)):
        calls.append(f'printf("{ours}\\n", {", ".join(map(str, arguments))}, 42);')
        ctypes.CDLL(None).snprintf(
            line := ctypes.create_string_buffer(999), 999, theirs.encode(), *values, 42
        )
        right.append(line.value.decode())
    text, image = printed_by("\n".join(calls), tmp_path)
    assert list(zip(calls, text.splitlines(), strict=True)) == list(zip(calls, right, strict=True))
    assert image.warnings == ()


def test_the_kin_of_printf_and_a_program_with_no_floats(tmp_path):
    body = r"""char to[6], unknown[] = "%d %y %d\n";
        int count, length = snprintf(to, 6, "%ld", 1234567L);
        printf("%s %d%n %p%%\n", to, length, &count, (void *)0x1100);
        sprintf(to, "%d", count); puts(to); printf(unknown, 1, 2, 3);"""
    text, image = printed_by(body, tmp_path)
    assert text == "12345 7 1100%\n7\n1 %y %d\n"
    assert [name for _, _, name in image.functions if "float" in name] == []


def test_the_rarer_conversions_and_the_longest_numbers(tmp_path):
    body = r"""char to[400], *none = 0; signed char small[2] = {9, 9};
        long large = -1; int wide[] = {97, 98, 0};
        printf("%s|%.2s|%ls|%c%hhn%ln|", none, "abc", wide, 0x141, small, &large);
        printf("%d %d %ld|%#llo|%Lg|%m\n", small[0], small[1], large, -1ULL, 1.5L);
        printf("%d %d ", snprintf(0, 0, "%5d", 1), sprintf(to, "%300d", 7)), puts(to + 298);
        printf("%.0f %.0f %.1f %.0e %.1a %.0a %.3f\n",
               0.5, 0.50001, 0.04, 9.5, 1.96875, 1.5, 0.0005);
        printf("%g %g %g %.0f\n", 1e-4, 123456.0, 1234567.0, 1e23);"""
    assert printed_by(body, tmp_path)[0].splitlines() == [
        "(null)|ab|ab|A|14 9 14|01777777777777777777777|1.5|(no errno)",
        "5 300  7",
        "0 1 0.0 1e+01 0x2.0p+0 0x2p+0 0.001",
        "0.0001 123456 1.23457e+06 99999999999999991611392",
    ]


def application(folder, code):
    (folder / "AppC.nc").write_text(
        "configuration AppC {} implementation {"
        "components MainC, AppP, PrintfC, SerialStartC; AppP.Boot -> MainC; }"
    )
    (folder / "AppP.nc").write_text(
        '#include "printf.h"\nmodule AppP { uses interface Boot; } implementation {\n'
        "void say(const char *f, ...) { va_list v; va_start(v, f); vprintf(f, v); va_end(v); }\n"
        f"event void Boot.booted() {{\n{code}\nprintfflush(); }} }}"
    )
    return build(folder / "AppC.nc", folder / "build")


def test_a_format_that_c_does_not_have_is_refused_with_its_line(tmp_path):
    code = """char to[9];
        printf("%b", 1);
        sprintf(to, "9%");
        snprintf(to, 9, "%1$d", 1);
        printf("%I64d", 1LL);"""
    with pytest.raises(
        BuildError, match="(?s)" + ".*".join(rf"AppP\.nc:{n}: " for n in range(6, 10))
    ):
        application(tmp_path, code)


def test_a_wrong_argument_is_a_warning_and_lost_text_is_marked(tmp_path):
    image = application(
        tmp_path,
        r"""uint32_t wide = 1; uint8_t narrow = 2; char to[40]; int n;
        sprintf(to, "%u", wide);
        sprintf(to, "%d %d", 1);
        sprintf(to, "%x %hhd %lu %zu %s", to, narrow, wide, sizeof to, &narrow);
        say("%.2f;", 1.5f);
        for (n = 0; n < 100; n++) printf("%d,", n);""",
    )
    assert [each.split(": ")[0][-9:] for each in image.warnings] == ["AppP.nc:6", "AppP.nc:7"]
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(image.segments)
    network.run(1)
    frames = Deframer().feed(b"".join(data for _, data in network.boards[0].read()))
    whole = "1.50;" + "".join(f"{n}," for n in range(100))
    text = b"".join(frame.payload for frame in frames).rstrip(b"\0").decode()
    assert text == whole[:250] + "[lost: PRINTF_BUFFER_SIZE]\n"
