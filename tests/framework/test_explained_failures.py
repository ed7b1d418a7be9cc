"""Faults that are planted in the starter project lead to their lines."""

import json
import re
import shlex

import pytest

DECLARATIONS = """
  volatile uint8_t planted, never;
  uint16_t history[4];
  norace uint16_t ticks;
  async event void Alarm.fired() { ticks++; } /* interrupt */

  int recurse(int n) { volatile int a = n; return n ? recurse(n - 1) + a : 0; } /* overflow */

  void misbehave(uint16_t counts) {
    volatile uint16_t i;
    uint16_t seen;
    if (planted == 1 || planted == 8) while (!never) {} /* hang */
    if (planted == 2) atomic while (!never) {} /* deaf */
    if (planted == 3) due = recurse(counts);
    if (planted == 4) for (i = 0; i < 400; i++) history[i] = 0xFFFF; /* overrun */
    if (planted == 5) {
      call Alarm.start(10);
      seen = ticks; /* read */
      for (i = 0; i < 1000; i++) {}
      ticks = seen + 1; /* race */
    }
    if (planted == 6) WDTCTL = 0; /* reset */
    if (planted == 7) ME2 = 0;
    if (planted == 9) while (!never) __asm__ volatile("bis #0x18, r2"); /* asleep */
    due += history[counts & 3];
  }
"""
TESTS = """
import pytest
FAULTS = ["none", "hang", "deaf", "overflow", "overrun", "race", "reset", "mute", "busy", "asleep"]

@pytest.mark.parametrize("fault", FAULTS)
def test_(rack, fault):
    rack[1].write("ThermometerC.planted", FAULTS.index(fault))
    rack[1].run_until("ThermometerC.Read.readDone")
    rack.sleep(1)
    assert fault != "busy" or not rack.air.frames(sender=1)
    assert fault != "race" or rack[1].read("ThermometerC.ticks") == 2
    rack[1].neighbours()
"""


class Starter:
    def __init__(self, folder, motehil):
        self.folder, self._motehil = folder, motehil
        assert self.run("init", ".").returncode == 0
        alarm = "interface Boot;\n  uses interface Alarm<T32khz, uint16_t>;"
        self._edit("ThermometerC.nc", "interface Boot;", alarm)
        self._edit("ThermometerC.nc", "bool sending;", f"bool sending;{DECLARATIONS}")
        self._edit("ThermometerC.nc", "taken++;", "taken++;\n    misbehave(counts);")
        wired = "components new Alarm32khz16C();\n  App.Alarm -> Alarm32khz16C;\n  App.Boot"
        self._edit("ThermometerAppC.nc", "App.Boot", wired)
        (folder / "tests" / "test_thermometer.py").write_text(TESTS)
        self.first = self.run("flash", "test")
        self.messages = self.latest_messages()

    def _edit(self, name, old, new):
        path = self.folder / "src" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def run(self, *words):
        return self._motehil(*words, cwd=self.folder)

    def latest_messages(self):
        summary = json.loads((self.folder / "reports/latest/summary.json").read_bytes())
        return {each["test"][6:-1]: each["message"] for each in summary["results"]}

    def place(self, comment):
        lines = (self.folder / "src" / "ThermometerC.nc").read_text().splitlines()
        (number,) = (n for n, line in enumerate(lines, 1) if f"/* {comment} */" in line)
        return f"(src/ThermometerC.nc:{number})"


@pytest.fixture(scope="module")
def starter(tmp_path_factory, motehil):
    return Starter(tmp_path_factory.mktemp("planted"), motehil)


def test_the_firmware_is_blamed_and_never_the_rack(starter):
    assert starter.first.returncode == 1 and "FAILED: 9 failed, 1 passed" in starter.first.stdout
    assert "its firmware is the cause" in starter.messages["mute"]
    assert "cable" not in starter.first.stdout


def test_a_failed_assertion_is_summed_up_with_the_mote_that_is_stuck(starter):
    (line,) = re.findall(r"^test_\[busy\]: .*", starter.first.stdout, re.M)
    assert "assert " in line
    assert line.endswith(f"(Mote 1 is spinning in ThermometerC.misbehave {starter.place('hang')})")
    assert " object at 0x" not in starter.messages["busy"]  # the record must repeat exactly


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("hang", "Mote 1 is spinning in ThermometerC.misbehave"),
        ("deaf", "Mote 1 is stuck with interrupts off in ThermometerC.misbehave"),
        ("asleep", "Mote 1 is asleep in the middle of a task in ThermometerC.misbehave"),
        ("overflow", "the stack grew into the data"),
        ("reset", "It rebooted."),
    ],
)
def test_the_first_line_names_the_place_and_the_callers_follow(starter, fault, words):
    first, *others = starter.messages[fault].splitlines()
    assert words in first and starter.place(fault) in first
    assert any("called from ThermometerC.Read.readDone (src/" in line for line in others)
    assert first in starter.first.stdout and len(others) < 30


@pytest.mark.parametrize(
    ("fault", "words", "places"),
    [
        ("overrun", "a write to ThermometerC.history[4], which has only 4", ["overrun"]),
        ("race", "a race on ThermometerC.ticks", ["race", "read", "interrupt"]),
    ],
)
def test_the_command_that_it_gives_leads_to_the_line(starter, fault, words, places):
    command = re.search(rf"races: motehil (.*\[{fault}\].*)", starter.first.stdout)[1]
    again = starter.run(*shlex.split(command))

    assert again.returncode == 1 and "repeated byte for byte" in again.stdout
    message = starter.latest_messages()[fault]
    assert words in message.splitlines()[0]
    assert all(starter.place(comment) in message for comment in places)
