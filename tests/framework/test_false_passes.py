"""Green means that the chosen tests ran and held, in every place that gives a verdict."""

import errno
import json
from contextlib import suppress

import numpy as np
import pytest

from hil import FirmwareError, InputError
from hil.events import Accepted, Measured
from hil.plugin.measuring import Measure
from hil.report import Run
from hil.report import run as run_module

TWO = "def test_a(rack): pass\ndef test_b(rack): pass\n"


@pytest.mark.parametrize(
    ("task", "hook"),
    [
        ("test", "def pytest_configure(): pytest.exit('enough', 0)"),
        ("test", "def pytest_runtest_setup(): pytest.exit('enough', 0)"),
        ("test", "def pytest_runtest_teardown(item): item.session.shouldstop = 'enough'"),
        ("test", "def pytest_runtestloop(): return True"),
        ("test", "def pytest_runtest_setup(): pytest.skip('not today')"),
        ("test", "raise SystemExit(0)"),
        ("test", "def pytest_runtest_teardown(): import os; os._exit(0)"),
        ("nightly", "def pytest_sessionstart(): pytest.exit('enough', 0)"),
        ("nightly", "def pytest_runtest_teardown(item): item.session.shouldstop = 'enough'"),
    ],
)
def test_a_run_that_leaves_out_its_tests_has_not_passed(project, task, hook):
    project.tests(TWO)
    project.write("tests/rack/conftest.py", f"import pytest\n{hook}\n")
    words = ["--workers=1", "--notify", "echo $MOTEHIL_EXIT_CODE > told"] * (task == "nightly")

    done = project.run("flash", task, *words)

    assert project.verdict_of(done) == 2
    assert task == "test" or (project.folder / "told").read_text() == "2\n"


def test_plain_pytest_agrees_with_its_report(project):
    project.tests(TWO + "def test_no_rack(): assert 1 == 2")
    assert project.verdict_of(project.run(program="pytest")) == 1

    for leave in ("pytest.exit('enough', 0)", "import os; os._exit(0)"):
        project.tests(f"def test_a(rack): {leave}\ndef test_b(rack): pass")
        assert project.run(program="pytest").returncode != 0
        assert project.summary["verdict"] == "stopped"


def test_nothing_excuses_a_broken_limit_or_a_reboot(project):
    project.tests("""
def reboot(rack):
    rack[4].slot.power.switch(False)
    rack[4].slot.power.switch(True)
    rack.sleep(1)
@pytest.fixture
def late_limit(measure):
    yield
    measure("late", 2, "ms", at_most=1)
@pytest.fixture
def late_reboot(rack):
    yield
    reboot(rack)
def test_teardown(late_limit): pass
def test_skip(measure):
    measure("early", 2, "ms", at_most=1)
    pytest.skip("too late")
@pytest.mark.xfail
def test_xfail(measure):
    measure("expected", 2, "ms", at_most=1)
@pytest.mark.xfail
def test_lost(rack):
    rack[4].slot.power.switch(False)
    rack[4].status()
def test_reboot(rack): reboot(rack)
def test_reboot_in_teardown(late_reboot): pass
def test_reboot_and_skip(rack):
    reboot(rack)
    pytest.skip("too late")
@pytest.mark.accept("Mote 7 rebooted")
def test_another_mote_was_accepted(rack): reboot(rack)
@pytest.mark.accept("")
def test_accepting_everything(rack): pass
@pytest.mark.accept("reboot")
def test_green_accepted(rack): reboot(rack)
def test_green_asked_for(rack):
    rack[4].reset()
    rack[7].power_off()
    rack[7].power_on()
@pytest.mark.xfail
def test_green_xfail(rack): assert 1 == 2
""")
    done = project.run("flash", "test", "--", "--junitxml=pytests.xml")

    assert project.verdict_of(done) == 3
    red = project.red_in_junit
    assert len(red) == 9 and not any("green" in name for name in red)
    assert "late is 2 ms" in red["test_teardown"]
    assert "Mote 4 rebooted once" in red["test_reboot"]
    assert (project.folder / "pytests.xml").read_text().count("must be at most 1") >= 3
    (accepted,) = Run(project.latest).read().of(Accepted)
    assert accepted.description in (project.latest / "report.html").read_text()


@pytest.mark.parametrize("words", ["watchdog", "REBOOT"])
def test_a_watchdog_reset_is_one_finding_that_either_word_accepts(open_rack, events, words):
    rack = open_rack()
    board = rack._bench.network.boards[1]
    board.load([(0x4000, bytes.fromhex("ff3f")), (0xFFFE, b"\x00\x40")])  # it spins
    rack.sleep(0.1)
    rack.verify([words])
    assert [type(each) for each in events].count(Accepted) == 1

    board.reset()
    rack.sleep(0.1)
    with pytest.raises(FirmwareError, match="watchdog"):
        rack.verify(["RXFIFO"])


def test_latest_is_never_an_older_green_run(project):
    project.tests(TWO + "def test_kill(rack):\n    import os\n    os.kill(os.getpid(), 9)")
    for words in (["test"], ["flash", "test", "--image", "absent.elf"], ["nightly", "--matrix=no"]):
        assert project.verdict_of(project.run("flash", "test", "-k", "test_a")) == 0
        assert project.run(*words).returncode != 0
        assert project.summary["verdict"] != "passed" and project.red_in_junit


def test_a_notification_that_fails_is_in_the_reports_and_its_command_is_not(project):
    project.tests(TWO)
    done = project.run("nightly", "--workers=1", "--notify=false https://chat/hook/S3CRET")

    assert project.verdict_of(done) == 3
    assert json.loads((project.latest / "figures.json").read_bytes())["sound"]
    files = [path for path in project.latest.resolve().rglob("*") if path.is_file()]
    assert [path.name for path in files if b"S3CRET" in path.read_bytes()] == []


@pytest.mark.parametrize(
    "full_at", ["report.html", "summary.json", "junit.xml", "measurements.csv"]
)
def test_a_report_that_does_not_fit_leaves_no_green_one(tmp_path, monkeypatch, full_at):
    from hil.events import TestFinished

    def save(path, text):
        if path.name == full_at:
            raise OSError(errno.ENOSPC, "No space left on device")
        path.write_text(text)

    run = Run.create(tmp_path, command=[], project=tmp_path)
    run.begin()
    with run.recorder() as record:
        record(TestFinished(test="test_it", time=1, outcome="passed", wall_seconds=1))
    monkeypatch.setattr(run_module, "save", save)

    assert run.finish().exit_code == 3
    for name in ("summary.json", "summary.md", "junit.xml", "report.html"):
        with suppress(FileNotFoundError):
            assert "No space left" in (run.folder / name).read_text()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((1, "ms"), {"atmost": 1}, "`atmost` would be a label"),
        ((1, "ms"), {"at_lest": 1}, "`at_lest` would be a label"),
        ((1, "ms"), {"Max": 1}, "`Max` would be a label"),
        ((1, "ms"), {"at_most": float("nan")}, "`at_most` is NaN"),
        ((1, "ms"), {"at_most": "2"}, "give one number"),
        ((1, "ms"), {"at_least": 2, "at_most": 1}, "no value can pass"),
        ((1, "ms"), {"hops": [1, 2]}, "the label `hops`"),
        ((1, "ms"), {"mote": "4"}, "a mote or its id"),
        ((1, "ms"), {"source": "measured"}, "on this rack"),
        ((True, "ms"), {}, "its value is True"),
        ((np.True_, "ms"), {}, "its value"),
        ((np.ones(2), "ms"), {}, "its value"),
        ((1, None), {}, "its unit"),
    ],
)
def test_measure_refuses_what_would_pass_or_spoil_the_record(open_rack, arguments, options, cause):
    recorded = []
    measure = Measure(open_rack(0), recorded.append)
    with pytest.raises(InputError, match=cause):
        measure("lag", *arguments, **options)
    assert recorded == []


def test_measure_takes_numpy_numbers_motes_and_plain_labels(open_rack, tmp_path):
    rack, run = open_rack(0), Run.create(tmp_path, command=[], project=tmp_path)
    with run.recorder() as record:
        measure = Measure(rack, record)
        measure("lag", np.uint8(3), "ms", mote=rack[0], hops=np.int64(2), mode="low", last=True)
        measure("rate", float("inf"), "Hz", at_least=1)
        with pytest.raises(InputError, match="cannot be recorded"):
            measure("text", 1, "ms", note="\udc80")

    lag, rate = run.read().of(Measured)
    assert (lag.value, lag.mote, lag.labels) == (3, 0, {"hops": 2, "mode": "low", "last": True})
    assert not rate.passed
