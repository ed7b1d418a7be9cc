import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hil.errors import BuildError, InputError
from hil.firmware import toolchain
from hil.firmware.build import build, public_components
from hil.firmware.project import build_project, load_project

WIRING = "configuration AppC {} implementation { components MainC, AppP; AppP.Boot -> MainC; }\n"


@pytest.fixture
def app(tmp_path):
    """Writes an application, under a path with a space and an accent."""

    def write(body="P5OUT = 1;", state="", wiring=WIRING):
        folder = tmp_path / "my café" / "src"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "AppC.nc").write_text(wiring)
        (folder / "AppP.nc").write_text(
            f"module AppP {{ uses interface Boot; }}\nimplementation {{\n{state}\n"
            f"event void Boot.booted() {{ {body} }}\n}}\n"
        )
        return folder / "AppC.nc"

    return write


def test_a_build_is_skipped_until_something_that_it_read_changes(app, tmp_path):
    source = app("P5OUT = LEVEL + EXTRA;", state='#include "../level.h"')
    header = source.parents[1] / "level.h"
    header.write_text("#define LEVEL 1\n")
    first = build(source, tmp_path / "out", defines={"EXTRA": 0})
    written = first.path.stat().st_mtime_ns
    assert build(source, tmp_path / "out", defines={"EXTRA": 0}).path.stat().st_mtime_ns == written

    header.write_text("#define LEVEL 2\n")
    second = build(source, tmp_path / "out", defines={"EXTRA": 0})
    third = build(source, tmp_path / "out", defines={"EXTRA": True})
    assert len({first.digest, second.digest, third.digest}) == 3


def test_an_include_folder_shadows_the_runtime(app, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "MainC.nc").write_text("#error shadowed\n")
    with pytest.raises(BuildError, match="shadowed"):
        build(app(), tmp_path / "out", include=[tmp_path / "mine"])


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(app, tmp_path):
    source = app()
    clean = build(source, tmp_path / "out")
    for path in source.parent.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert build(source, tmp_path / "out").digest == clean.digest
    source.with_name("AppP.nc").write_bytes(b"\xef\xbb\xbf\r\nnonsense")
    with pytest.raises(BuildError, match=r"src/AppP\.nc:2: "):
        build(source, tmp_path / "out")


def test_the_same_source_gives_the_same_image_anywhere(app_image, checkout, tmp_path):
    for name in ("hil/firmware", "nesc"):
        shutil.copytree(checkout / name, tmp_path / name)
    for path in (checkout / "motehil.toml", *checkout.glob("hil/*.py")):
        shutil.copy(path, tmp_path / path.relative_to(checkout))
    script = (
        "from pathlib import Path; from hil.firmware.project import *;"
        "print(build_project(load_project(Path())).digest, toolchain.NESC)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert said.split() == [app_image.digest, str(tmp_path / "nesc")]


def test_two_builds_at_once_share_a_folder(app, tmp_path):
    source = app()
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: build(source, tmp_path / "out"), range(2))
    assert first.digest == second.digest


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"body": "nothing = 1;"}, r"AppP\.nc:4: `nothing' undeclared"),
        (
            {"wiring": WIRING.replace("MainC,", "MainC, LedssC,")},
            r"(?s)in neither.*AppC\.nc:1: .*LedssC \(the nearest is LedsC.*build --components",
        ),
        ({"state": '#include "Printf.h"'}, r"header Printf\.h \(the nearest is printf\.h"),
        ({"body": "putchar(1);", "state": "int putchar(int) @C();"}, "needs `components PrintfC"),
        ({"wiring": "configuration AppC {} implementation {}"}, "Nothing is wired to MainC"),
        ({"state": "volatile char big[11000];", "body": "big[0] = 1;"}, r"RAM by 7\d\d bytes"),
        (
            {"state": "const char big[50000U] = {1};", "body": "P5OUT = big[TBR];"},
            r"ROM by [12],\d\d\d bytes",
        ),
    ],
)
def test_a_failed_build_names_its_cause_and_leaves_no_image(app, tmp_path, parts, message):
    with pytest.raises(BuildError, match=message):
        build(app(**parts), tmp_path / "out")
    assert not list(tmp_path.glob("out/*.elf"))


def test_little_stack_is_a_warning(app, tmp_path):
    image = build(app("big[0] = 1;", "volatile char big[9800];"), tmp_path / "out")
    assert f"only {10240 - image.ram_bytes} bytes" in image.warnings[0]


RACE = "int shared; TOSH_SIGNAL(PORT2_VECTOR) { shared++; }"


def test_a_race_is_shown_at_every_build_until_it_is_mended(app, motehil):
    folder = app("shared++;", RACE).parent
    project = project_with(folder, 'app = "AppC.nc"')
    (race,) = build_project(project).warnings
    assert re.fullmatch(r".*é/src/AppP\.nc:3: warning: .*`shared':\n  .*AppP\.nc:4: .*r/w", race)
    assert race in motehil("build", cwd=folder).stderr
    app("atomic shared++;", RACE)
    assert build_project(project).warnings == ()


def test_a_commands_warnings_stand_for_as_long_as_its_image(app_image, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    warning = "A.nc:3:1: warning: unused"
    command = f"[ -e main.exe ] || (cat said; cp '{app_image.path}' main.exe)"
    project = project_with(tmp_path, f'command = "{command}"\nimage = "main.exe"')
    (tmp_path / "said").write_text(f"ncc -Wall A.nc\n\x1b[1m{warning}\x1b[0m\n    compiled\n")
    assert [build_project(project).warnings for _ in range(2)] == [(warning,)] * 2
    (tmp_path / "said").write_text("")
    (tmp_path / "main.exe").unlink()
    assert build_project(project).warnings == ()


def test_the_starter_and_every_part_build_with_no_warning(checkout, tmp_path):
    shutil.copytree(checkout / "nesc" / "starter", tmp_path / "starter")
    assert build_project(load_project(tmp_path / "starter")).warnings == ()
    # A generic part that uses an interface cannot stand alone.
    wired = {}
    for folder, names in public_components().items():
        for name in names:
            text = Path(folder, f"{name}.nc").read_text()
            generic = re.search(
                rf"^generic \w+ {name}\s*\((.*?)\)\s*\{{(.*?)^\}}", text, re.M | re.S
            )
            if not generic:
                wired[name] = name
            elif "uses" not in generic[2]:
                given = map(an_argument, filter(None, generic[1].split(",")))
                wired[name] = f"new {name}({', '.join(given)})"
    del wired["DetectorC"]  # its events need a user, as they have in our own application
    (tmp_path / "volumes-stm25p.xml").write_text(
        '<volume_table><volume name="A" size="131072"/></volume_table>'
    )
    # There is one putchar, and one Timer_A.
    for rivals in (r"SerialPrintfC|Msp430Timer(Micro)?C", r"PrintfC|StateTime\w*"):
        parts = [text for name, text in wired.items() if not re.fullmatch(rivals, name)]
        (app := tmp_path / "AllC.nc").write_text(
            '#include "message.h"\n'
            f"configuration AllC {{}} implementation {{ components {', '.join(parts)}; }}"
        )
        assert build(app, tmp_path / "out", defines={"TOSH_DATA_LENGTH": 78}).warnings == ()


def an_argument(parameter):
    kinds = {"typedef": "uint16_t", "char": '"name"', "volume": "0"}
    return next((given for word, given in kinds.items() if word in parameter), "9")


def test_our_application_builds_with_no_warning_and_fits(app_image):
    assert app_image.warnings == ()
    assert app_image.rom_bytes <= 42_000 and app_image.ram_bytes <= 7 * 1024


def project_with(folder, firmware):
    (folder / "motehil.toml").write_text(f"[firmware]\n{firmware}\n")
    return load_project(folder)


def test_a_project_needs_to_say_little(tmp_path):
    project = project_with(tmp_path, 'app = "A.nc"\ninclude = "common"')
    assert (project.include, project.tests) == ([tmp_path / "common"], tmp_path / "tests")


def test_a_command_is_never_run_twice_at_once(app_image, tmp_path):
    command = f"mkdir busy && sleep 0.1 && cp '{app_image.path}' main.exe && rmdir busy"
    project = project_with(tmp_path, f'command = "{command}"\nimage = "main.exe"')
    with ThreadPoolExecutor() as pool:
        digests = {image.digest for image in pool.map(build_project, [project] * 3)}
    assert digests == {app_image.digest}


def test_a_project_may_bring_its_own_command_or_image(app_image, tmp_path):
    command = f"cp '{app_image.path}' main.exe"
    built = build_project(project_with(tmp_path, f'command = "{command}"\nimage = "main.exe"'))
    assert (built.digest, built.command[-1]) == (app_image.digest, command)
    assert build_project(project_with(tmp_path, 'image = "main.exe"')).digest == app_image.digest


@pytest.mark.parametrize(
    ("firmware", "error", "message"),
    [
        ('command = "echo no rule; exit 2"\nimage = "a"', BuildError, "status 2:\nno rule"),
        ('command = "cat"\nimage = "a"', BuildError, "did not make"),
        ('command = "make"', InputError, "give either"),
        ('app = "a.nc"\nimage = "a"', InputError, "give either"),
        ('ap = "a.nc"', InputError, "nearest is `app`"),
        ('app = "a.nc"', InputError, "a.nc does not exist"),
        ('app = "motehil.toml"', InputError, "not a nesC file"),
        ('image = "a"\ndefines = { A = 1 }', InputError, "go with `app`"),
    ],
)
def test_a_bad_project_is_explained(tmp_path, firmware, error, message):
    with pytest.raises(error, match=message):
        build_project(project_with(tmp_path, firmware))


def test_a_tool_that_hangs_is_stopped_with_its_children(tmp_path):
    with pytest.raises(BuildError, match="had not finished"):
        toolchain.run(["sh", "-c", "flock held sleep 600 & wait"], tmp_path, deadline_s=0.3)
    assert subprocess.run(["flock", "--wait", "60", "held", "true"], cwd=tmp_path).returncode == 0
