"""`flash` and `test`, run as a user runs them."""

import json
import xml.etree.ElementTree as ET

import pytest

from hil.report import Run

DRIFT = """
def test_drift_is_reported(rack, measure):
    rack.sample_every(seconds=4)
    rack.wait_until_trained()
    fault = rack[4].inject(Drift(celsius_per_sample=1.5))
    alarm = rack.root.expect(Alarm, origin=4, within=10)
    measure("detection_latency", alarm.sample - fault.first_sample + 1, "samples", at_most=2)
"""
CLEAN = """
def test_nothing_is_left_over(rack):
    rack.sample_every(seconds=4)
    rack.wait_for_sample(12)
    assert not rack.root.received(Alarm)
"""


def test_flash_test_then_again(project):
    project.tests(DRIFT + CLEAN)

    first = project.run("flash", "test", "--json")

    assert first.returncode == 0, first.stderr
    summary = json.loads(first.stdout)
    assert summary["tests"] == {"passed": 2, "failed": 0, "errors": 0, "skipped": 0}
    assert summary["rack"]["kind"] == "emulated"
    wanted = {"test": "test_drift_is_reported", "mote": 4, "value": 1, "source": "emulated"}
    assert summary["measurements"][0].items() >= wanted.items()
    latest = project.folder / "reports" / "latest"
    assert len(ET.parse(latest / "junit.xml").findall(".//testcase")) == 2
    assert "test_drift_is_reported" in (latest / "report.html").read_text(encoding="utf-8")
    whole = Run(latest).read(serial=True)

    assert "Nothing written" in project.run("flash").stdout
    assert "Flashed and confirmed" in project.run("flash", "--force").stdout

    assert project.run("test", "-k", "left").returncode == 0
    (alone,) = Run(latest).read(serial=True).cases
    assert vars(alone)["_by_kind"] == vars(whole.cases[1])["_by_kind"]


def test_failures_are_told_apart(project):
    project.tests("""
def test_limit(rack, measure):
    measure("first", 3, "ms", at_most=2)
    measure("missed", None, "samples", at_most=2)
    measure("gap", float("nan"), "mJ", at_most=2)
def test_wait(rack):
    rack.root.expect(Alarm, within=1)
def test_lost(rack):
    rack[7].slot.power.switch(False)
    rack[7].status()
""")
    done = project.run("flash", "test", "-k", "not lost")

    assert done.returncode == 1
    for cause in ("first is 3 ms", "missed was missed", "gap is incomplete", "test_mine.py:9"):
        assert cause in done.stdout
    assert [each["value"] for each in project.summary["measurements"]] == [3, None, None]
    assert project.run("test", "-k", "lost").returncode == 3
    assert project.run("test", "-k", "no_such_test").returncode == 2


def test_the_motes_must_hold_the_image_under_test(project, app_image):
    project.tests(CLEAN)
    blank = project.run("test")
    assert (blank.returncode, "Run `flash` first" in blank.stderr) == (3, True)

    project.run("flash")
    other = project.folder / "other.elf"
    version = app_image.segments[0][1][:64]
    other.write_bytes(app_image.path.read_bytes().replace(version, version[:-1] + b"\xa5", 1))
    stale = project.run("test", "--image", other)
    assert (stale.returncode, "holds the image" in stale.stderr) == (2, True)


def test_no_mote_is_erased_for_an_image_that_is_refused(project, app_image):
    project.run("flash")
    (project.folder / "cut.elf").write_bytes(app_image.path.read_bytes()[:2000])
    project.write("mixed.toml", "kind='emulated'\nmotes=[{id=0}, {id=4, image='cut.elf'}]")

    for words in (["--image", "cut.elf"], ["--rack", "mixed.toml"]):
        done = project.run("flash", *words)
        assert (done.returncode, "truncated" in done.stderr) == (2, True)
    assert "Nothing written" in project.run("flash").stdout


def test_options_hold_for_the_whole_command(project):
    project.tests("def test_two(rack):\n    assert [mote.id for mote in rack] == [0, 9]")
    project.write("other.toml", "kind='emulated'\nmotes=[{id=0}, {id=8}, {id=9}]")
    done = project.run("flash", "test", "--rack", "other.toml", "--only=0,9", "--", "-x")
    assert done.returncode == 0, done.stdout


def test_plain_pytest_with_workers_makes_one_report(project):
    project.tests(DRIFT + CLEAN + "def test_plain():\n    assert Offset(1).kind == 'offset'")
    done = project.run("-n", "2", program="pytest")
    assert done.returncode == 0, done.stdout
    assert project.summary["tests"]["passed"] == 3
    assert len(list((project.folder / "reports").glob("2*"))) == 1


def test_an_interrupted_run_keeps_its_results(project):
    project.tests(f"""{DRIFT}
def test_terminated(rack):
    import os, signal
    os.kill(os.getpid(), signal.SIGTERM)
    rack.sleep(1000)
""")
    done = project.run("flash", "test")
    assert (done.returncode, project.summary["tests"]["passed"]) == (130, 1)
    assert project.run("flash").returncode == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["flash", "--rack", "absent.toml"], "Cannot read the rack file"),
        (["flash", "--rack", "typo.toml"], "the nearest is `position`"),
        (["flash", "--wait", "soon"], "'soon' is not a number"),
        (["flash", "--only", "3"], "has no mote 3"),
        (["test", "--trace", ""], "--trace is empty"),
        (["flsh"], "No idea what 'flsh' is"),
        (["test", "--trace", "kelvin.csv"], "outside the SHT11's range"),
    ],
)
def test_bad_input_gets_its_cause(project, words, cause):
    project.write("typo.toml", "kind='emulated'\nmotes=[{id=0, postion=[0, 0]}]")
    project.write("kelvin.csv", "sample,a\n" + "".join(f"{n},295.1\n" for n in range(50)))
    done = project.run(*words)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_dry_runs_nothing(project):
    assert project.run("--dry", "flash", "test").stdout == "Would run: flash, test\n"
    assert not (project.folder / "build").exists()


def test_the_checkouts_tests_are_run_from_any_folder(checkout, tmp_path, motehil):
    (tmp_path / "test_unrelated.py").write_text("def test_smoke_of_another_kind(): pass")
    (tmp_path / "rack.toml").write_text("kind='emulated'\nmotes=[{id=0}, {id=1}]")
    words = [checkout / "tasks.py", "flash", "test", "--rack=rack.toml", "--", "--collect-only"]

    done = motehil(*words, cwd=tmp_path, program="python")

    assert done.returncode == 0, done.stderr
    assert "tests/rack/test_smoke.py::test_smoke" in done.stdout
    assert "unrelated" not in done.stdout
    assert "PASSED" not in done.stdout


def test_the_project_is_found_from_inside_it_or_done_without(project, app_image, motehil):
    project.tests(CLEAN)
    assert motehil("flash", "test", cwd=project.folder / "tests").returncode == 0
    assert project.summary["tests"]["passed"] == 1

    (project.folder / "motehil.toml").unlink()
    assert project.run("flash", "test", "--image", app_image.path).returncode == 0
    assert len(project.summary["rack"]["motes"]) == 9
