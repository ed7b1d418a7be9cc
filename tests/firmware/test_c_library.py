"""The runtime's C library on the emulator, against the host's."""

import ctypes
import json
import random
import re

from hil.emulator import Network
from hil.firmware.build import build, build_program

HEADERS = ("assert", "ctype", "limits", "stdint", "stdlib", "string")
HOST = ctypes.CDLL(None)
CLASSES = "alnum alpha ascii blank cntrl digit graph lower print punct space upper xdigit"


def results_of(body, folder, count, functions=""):
    """Runs C, in which `put` keeps a `long`."""
    (folder / "p.c").write_text(
        "".join(f"#include <{name}.h>\n" for name in HEADERS)
        + f"volatile long results[{count}]; int taken;"
        + "__attribute__((noinline)) void put(long value) { results[taken++] = value; }"
        + f"{functions}\nint main(void) {{ {body} }}"
    )
    image = build_program(folder / "p.c", folder)
    network = Network({0: (0, 0)}, seed=1)
    board = network.boards[0]
    board.load(image.segments)
    network.run(120)
    assert int.from_bytes(board.peek(image.symbols["taken"], 2), "little") == count
    return list(memoryview(board.peek(image.symbols["results"], 4 * count)).cast("i"))


def test_characters(tmp_path):
    names = [f"is{name}" for name in CLASSES.split()]
    bits = " | ".join(f"!!{name}(c) << {n}" for n, name in enumerate(names))
    body = f"for (int c = -1; c < 256; c++) put({bits}), put(tolower(c) * 1000L + toupper(c));"
    right = []
    for c in range(-1, 256):
        right.append(sum(bool(getattr(HOST, name)(c)) << n for n, name in enumerate(names)))
        right.append(HOST.tolower(c) * 1000 + HOST.toupper(c) if c < 128 else c * 1001)
    assert results_of(body, tmp_path, len(right)) == right


def test_strings(tmp_path):
    dice, calls, right = random.Random(1), [], []
    for _ in range(40):
        a, b = ("".join(dice.choices("abAB,", k=dice.randrange(size))) for size in (9, 3))
        tokens = [each for each in a.split(",") if each]
        calls.append(f'both("{a}", "{b}");')
        right += [a.find(b), a.find("a"), a.rfind("a"), len(a) - len(a.lstrip(b))]
        right += [
            HOST.strcspn(a.encode(), b.encode()),
            (a.lower() > b.lower()) - (a.lower() < b.lower()),
        ]
        right += [len(a + b + b[:1]), len(tokens) * 100 + len("".join(tokens))]
    functions = """int at(char *text, char *found) { return found ? found - text : -1; }
    __attribute__((noinline)) void both(char *a, char *b) {
      char joined[20] = "", *copy = strdup(a);
      int order = strcasecmp(a, b), sum = 0;
      put(at(a, strstr(a, b))), put(at(a, strchr(a, 'a'))), put(at(a, strrchr(a, 'a')));
      put(strspn(a, b)), put(strcspn(a, b)), put((order > 0) - (order < 0));
      put(strlen(strncat(strcat(strcat(joined, a), b), b, 1)));
      for (char *word = strtok(copy, ","); word; word = strtok(0, ",")) sum += 100 + strlen(word);
      put(sum), free(copy);
    }"""
    assert results_of("".join(calls), tmp_path, len(right), functions) == right


def test_numbers_from_text_and_back(tmp_path):
    dice, calls, right = random.Random(2), [], []
    HOST.strtol.restype, HOST.strtod.restype = ctypes.c_long, ctypes.c_double
    pieces = [
        ["", " \t"],
        ["", "", "-", "+"],
        ["", "", "0", "0x"],
        ["", "", "z", ".5", "e2", "e", "e-1"],
    ]
    for _ in range(150):
        space, sign, prefix, rest = map(dice.choice, pieces)
        digits = dice.choice(["", 7, 2**31 - 1, 2**31, 2**32, dice.getrandbits(dice.randrange(40))])
        text, base = f"{space}{sign}{prefix}{digits}{rest}", dice.choice([0, 2, 10, 10, 16, 36])
        buffer, end = ctypes.create_string_buffer(text.encode()), ctypes.c_void_p()
        value = min(max(HOST.strtol(buffer, ctypes.byref(end), base), -(2**31)), 2**31 - 1)
        calls.append(f"whole({json.dumps(text)}, {base});")
        right += [value, end.value - ctypes.addressof(buffer), value]
        if "x" not in text:
            real = HOST.strtod(buffer, ctypes.byref(end))
            calls.append(f"real({json.dumps(text)}, {real!r});")
            right += [1, end.value - ctypes.addressof(buffer)]
    functions = """char *end, to[40];
    __attribute__((noinline)) void whole(char *text, int base) {
      long value = strtol(text, &end, base);
      put(value), put(end - text);
      put(base == 10 ? atol(ltoa(value, to, 10)) : strtoul(ltoa(value, to, 16), 0, 16));
    }
    __attribute__((noinline)) void real(char *text, double right) {
      put(strtod(text, &end) == right), put(end - text);
    }"""
    assert results_of("".join(calls), tmp_path, len(right), functions) == right


def test_random_numbers_sorted_and_searched(tmp_path):
    functions = (
        "int items[400]; int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }"
    )
    body = """int absent = -1;
      srand(7);
      for (int n = 0; n < 400; n++) put(items[n] = rand());
      qsort(items, 400, sizeof *items, order);
      for (int n = 0; n < 400; n++) put(*(int *)bsearch(items + n, items, 400, 2, order));
      put(!bsearch(&absent, items, 400, sizeof *items, order));
      srand(7), put(rand());"""
    *numbers, is_absent, again = results_of(body, tmp_path, 802, functions)
    drawn = numbers[:400]
    assert (numbers[400:], is_absent, again) == (sorted(drawn), 1, drawn[0])
    assert all(150 < sum(each >> bit & 1 for each in drawn) < 250 for bit in range(15))
    assert min(drawn) >= 0 and max(drawn) <= 0x7FFF


def test_the_heap_keeps_blocks_apart_and_gives_everything_back(tmp_path):
    functions = """char *blocks[40]; int sizes[40];
    int largest(void) {
      for (int size = 10240;; size -= 2) { void *p = malloc(size); if (p) return free(p), size; }
    }"""
    body = """int spoilt = 0, refused = 0;
      put(largest());
      for (int step = 0; step < 2000; step++) {
        int n = rand() % 40, size = rand() % 500;
        for (int at = 0; at < sizes[n]; at++) spoilt += blocks[n][at] != n;
        if (step & 1) free(blocks[n]), blocks[n] = 0, sizes[n] = 0;
        char *block = blocks[n] ? realloc(blocks[n], size) : calloc(size, 1);
        if (!block) { refused++; continue; }
        for (int at = 0; at < size; at++)
          if (at < sizes[n] || !blocks[n]) spoilt += block[at] != (blocks[n] ? n : 0);
        spoilt += (uintptr_t)block & 1;
        blocks[n] = memset(block, n, sizes[n] = size);
      }
      for (int n = 0; n < 40; n++) free(blocks[n]);
      put(largest()), put(spoilt), put(refused), put(!malloc(65535) && !calloc(256, 256));"""
    before, after, spoilt, refused, too_large = results_of(body, tmp_path, 5, functions)
    assert (after, spoilt, too_large) == (before, 0, 1)
    assert 8900 < before < 10240 - 1024 and 0 < refused < 1000


def test_a_failed_assertion_resets_the_mote(tmp_path):
    (tmp_path / "p.c").write_text(
        "#include <assert.h>\nvolatile int n; int main(void) { assert(!n); assert(n); }"
    )
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(build_program(tmp_path / "p.c", tmp_path).segments)
    network.run(0.01)
    assert "reset" in str(network.take_findings()[0])


def test_an_application_may_have_functions_of_its_own_by_these_names(tmp_path):
    (tmp_path / "AppC.nc").write_text(
        "configuration AppC {} implementation { components MainC, AppP; AppP.Boot -> MainC; }"
    )
    (tmp_path / "AppP.nc").write_text(
        "uint8_t rand() { return 1; } int atoi(const char *text) { return 20; } enum { log = 300 };"
        "typedef unsigned char u_int8_t; static int isdigit(int c) { return 4000; }"
        "module AppP { uses interface Boot; } implementation { volatile int sum;"
        'event void Boot.booted() { sum = rand() + atoi("") + log + isdigit(0); } }'
    )
    image = build(tmp_path / "AppC.nc", tmp_path / "out")
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(image.segments)
    network.run(1)
    assert network.boards[0].peek(image.symbols["AppP__sum"], 2) == (4321).to_bytes(2, "little")


def test_what_is_not_called_is_not_in_the_image(tmp_path):
    (app := tmp_path / "AppC.nc").write_text(
        "#include <math.h>\nconfiguration AppC {} implementation { components MainC; }"
    )
    linked = build(app, tmp_path / "out").symbols
    assert not re.findall(r"float|mspabi_\w+f\b|heapBytes|random|sqrt|INVERSE", " ".join(linked))


def test_an_image_that_would_not_fit_is_compiled_for_size(tmp_path):
    """-Os copies a small function into each caller, and -Oz calls it."""
    steps = "".join(f"mix({n});" for n in range(1, 80))
    (tmp_path / "p.c").write_text(
        "const char filler[2][23500] = {1}; volatile long sum;"
        "static inline void mix(int n) { sum ^= n; sum += 3; sum ^= 77777; }"
        f"int main(void) {{ sum = filler[sum][sum]; {steps} }}"
    )
    image = build_program(tmp_path / "p.c", tmp_path)
    assert "-Oz" in image.warnings[0]
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(image.segments)
    network.run(1)
    right = 1
    for n in range(1, 80):
        right = (right ^ n) + 3 ^ 77777
    assert network.boards[0].peek(image.symbols["sum"], 4) == right.to_bytes(4, "little")


def test_bounded_strings_and_the_other_bases(tmp_path):
    cases = {
        "(char *)memchr(text, 'b', 2) - text": 1,
        "!memchr(text, 'b', 1)": 1,
        "strnlen(text, 2) * 10 + strnlen(text, 9)": 24,
        "(strchr(text, 0) - text) * 10 + strrchr(text, 0) - text": 44,
        'strncasecmp(text, "ABCE", 3) * 10 + strncasecmp(text, "ABCE", 4)': -1,
        'strcasecmp("\\xe9", "a") > 0 && strcmp("\\xe9", "a") > 0 && !strtok(0, ",")': 1,
        "memset(to, 1, 9), bzero(to, 3), to[2] * 10 + to[3]": 1,
        'memset(to, 1, 9), strncpy(to, "a", 3), to[1] + to[2] + to[3]': 1,
        'strcpy(to, "abcd"), memmove(to + 1, to, 3), memmove(to, to + 1, 2), strcmp(to, "abbc")': 0,
        'strcmp(itoa(-1, to, 16), "ffff") || strcmp(itoa(-32768, to, 10), "-32768")': 0,
        'strcmp(utoa(65535, to, 36), "1ekf") || strcmp(ltoa(0, to, 10), "0")': 0,
        'strcmp(ultoa(-1UL, to, 8), "37777777777") || strcmp(ltoa(-1, to, 16), "ffffffff")': 0,
        'atoi(" -300x") + strtol("Zz", 0, 36) + strtol("0XaF", 0, 0)': -300 + 1295 + 175,
        'strtoul("4294967296", 0, 10) == ULONG_MAX && strtoul("-2", 0, 10) == ULONG_MAX - 1': 1,
        'atof("123456789012345678901234.5") / 1e17': 1234567,
        'atof("1.5E+40") / 1e35 + 0.5': 150000,
        'atof("25e-41") * 1e45 + 0.5': 250000,
        'atof("1e70000") > 1e308 && atof("1e-70000") == 0 && atof("1.5.5") == 1.5': 1,
        "rand() == (1664525 + 1013904223) >> 17": 1,
        "(malloc(2) - malloc(3)) * 10 + (int)realloc(0, 65535)": -40,
    }
    body = "".join(f"put(({case}));" for case in cases)
    found = results_of(body, tmp_path, len(cases), 'char to[40], *volatile text = "abcd";')
    assert dict(zip(cases, found, strict=True)) == cases


def test_the_heap_leaves_a_deep_stack_256_bytes_more(tmp_path):
    body = """volatile char deep[3000], *block;
      int size = 10240;
      while (!(block = malloc(size))) size -= 2;
      put(deep - (block + size));"""
    assert 256 <= results_of(body, tmp_path, 1)[0] < 300


def test_products_are_right_though_an_interrupt_uses_the_multiplier_too(tmp_path):
    functions = """volatile int a = 301, count; volatile long b = 70001; volatile float c = 1.1f;
    __attribute__((interrupt(10))) void tick(void) { count += a * a != 0; }"""
    body = """int wrong = 0;
      *(volatile int *)0x120 = 0x5A1A, *(volatile char *)0 = 1; /* the watchdog, every 512 cycles */
      __asm__ volatile("eint");
      for (int n = 0; n < 3000; n++) {
        wrong += a * (a - 200) != 30401 || b * b != 70001UL * 70001 || c * c != 1.1f * 1.1f;
        for (volatile int wait = n % 7; wait--;) continue;
      }
      put(wrong), put(count);
      *(volatile int *)0x120 = 0x5A80;"""
    wrong, interrupts = results_of(body, tmp_path, 2, functions)
    assert wrong == 0 and interrupts > 1000
