"""TEP 102's adaptors, and the registers of the timers' channels."""

import random

import pytest

from tests.runtime.isolated.part import SUCCESS

NOW = 2**32 - 100
IN_RAM = 0x3000
CCIFG, COV, CCIE, CAP, SCS = 0x01, 0x02, 0x10, 0x100, 0x800


def test_a_timer_on_an_alarm(isolate):
    part = isolate("new AlarmToTimerC(TMilli)", {"Alarm.getNow": NOW, "Alarm.getAlarm": 99_900})
    for start, arguments, t0 in (("", (), NOW), ("At", (70_000,), 70_000)):
        for kind, again in (("OneShot", []), ("Periodic", [("Alarm.startAt", 99_900, 100_000)])):
            started = part.does(f"Timer.start{kind}{start}", *arguments, 100_000)
            assert started == [("Alarm.startAt", t0, 100_000)]
            names = ("isRunning", "isOneShot", "getNow", "gett0", "getdt")
            assert [part(f"Timer.{name}") for name in names] == [1, not again, NOW, NOW, 100_000]
            assert part.does("Alarm.fired") == [*again, ("Timer.fired",)]
            assert part("Timer.isRunning") == bool(again)
    assert part.does("Timer.stop") == [("Alarm.stop",)]
    assert part.does("Alarm.fired") == [] and not part("Timer.isRunning")


def test_a_wide_alarm_goes_in_legs_of_half_the_narrow_ones_range(isolate):
    part = isolate(
        "new TransformAlarmC(TMilli, uint32_t, T32khz, uint16_t, 5)", {"Counter.get": 10}
    )
    assert part.does("Alarm.start", 1030) == [("AlarmFrom.startAt", 320, 1023 * 32)]
    assert (part("Alarm.getAlarm"), part("Alarm.getNow")) == (1040, 10)
    part.answers |= {"Counter.get": 1034, "AlarmFrom.isRunning": True}
    assert part.does("AlarmFrom.fired") == [("AlarmFrom.startAt", 1034 * 32, 6 * 32)]
    assert part("Alarm.isRunning") and part.does("AlarmFrom.fired") == [("Alarm.fired",)]
    assert part.does("Alarm.startAt", 1000, 20) == [("AlarmFrom.startAt", 1034 * 32, 0)]
    assert part.does("Alarm.stop") == [("AlarmFrom.stop",)]


def test_a_narrow_alarm_keeps_the_high_bits_of_the_wide_one(isolate):
    part = isolate("new TransformAlarmC(TMilli, uint16_t, T32khz, uint32_t, 5)")
    part.answers |= {"Counter.get": 0xFFFF, "AlarmFrom.getNow": 0x30001 * 32 + 7}
    assert part.does("Alarm.start", 9) == [("AlarmFrom.startAt", 0x2FFFF * 32, 9 * 32)]


def test_a_wider_counter_counts_laps_and_overflows_on_the_last(isolate):
    part = isolate("new TransformCounterC(TMilli, uint16_t, T32khz, uint16_t, 2, uint8_t)")
    part.answers["CounterFrom.get"] = 400
    for lap in range(8):
        part.answers["CounterFrom.isOverflowPending"] = False
        assert (part("Counter.get"), part("Counter.isOverflowPending")) == (lap % 4 << 14 | 100, 0)
        part.answers["CounterFrom.isOverflowPending"] = True
        assert part("Counter.get") == (lap + 1) % 4 << 14 | 100
        assert part("Counter.isOverflowPending") == (lap % 4 == 3)
        if lap == 3:
            assert part.does("Counter.clearOverflow") == [("CounterFrom.clearOverflow",)]
        else:
            assert lap == 7 or part.does("Counter.clearOverflow") == []
            assert part.does("CounterFrom.overflow") == [("Counter.overflow",)] * (lap == 7)


def test_virtual_alarms_ring_soonest_first_and_overdue_ones_in_turn(isolate):
    part = isolate("new VirtualizeAlarmC(TMilli, uint32_t, 3)", {"AlarmFrom.getNow": NOW})
    assert part("Init.init") == SUCCESS and part.does("AlarmFrom.fired") == []
    assert part.does("Alarm.start", 2, 70_000) == [("AlarmFrom.startAt", NOW, 70_000)]
    assert part.does("Alarm.startAt", 0, NOW - 50, 300) == [("AlarmFrom.startAt", NOW - 50, 300)]
    assert part.does("Alarm.start", 1, 251) == [("AlarmFrom.startAt", NOW - 50, 300)]
    assert (part("Alarm.getAlarm", 0), part("Alarm.getNow", 1)) == (150, NOW)
    assert part.does("Alarm.stop", 1) == []
    assert [part("Alarm.isRunning", id) for id in range(3)] == [True, False, True]
    assert part.does("AlarmFrom.fired") == [("Alarm.fired", 0), ("AlarmFrom.startAt", NOW, 70_000)]
    assert part.does("Alarm.stop", 2) == [("AlarmFrom.stop",)]


def test_a_busy_wait_lasts_one_count_longer_across_a_wrap(isolate):
    counts = iter(range(65_530, 70_000))
    part = isolate("new BusyWaitCounterC(TMicro, uint16_t)", {"Counter.get": lambda: next(counts)})
    part("BusyWait.wait", 9)
    assert next(counts) == 65_530 + 11


def test_a_channels_commands_change_only_their_own_bits(isolate):
    part = isolate(f"new Msp430ChannelP({IN_RAM})", {"Timer.get": 40_000})
    steps = [
        ("Control.setControlAsCompare", 0x4000),
        ("Control.enableEvents", 0x4000 | CCIE),
        ("Control.disableEvents", 0x4000),
        ("Control.setControlAsCapture", 2, 0x8000 | CAP),
        ("Capture.setEdge", 1, 0x4000 | CAP),
        ("Capture.setSynchronous", True, 0x4000 | CAP | SCS),
        ("Capture.setSynchronous", False, 0x4000 | CAP),
        ("Control.setControl", CAP | COV | CCIFG, CAP | COV | CCIFG),
        ("Capture.clearOverflow", CAP | CCIFG),
        ("Control.clearPendingInterrupt", CAP),
    ]
    queries = {"Control.areEventsEnabled": CCIE, "Control.isInterruptPending": CCIFG}
    for *command, bits in steps:
        part(*command)
        assert part("Control.getControl") == part.word(IN_RAM) == bits, command
        for query, bit in (queries | {"Capture.isOverflowPending": COV}).items():
            assert part(query) == bool(bits & bit)
    for name, time, event in (("", 999, 999), ("FromPrev", 300, 1299), ("FromNow", 300, 40_300)):
        part(f"Compare.setEvent{name}", time)
        assert (
            part("Compare.getEvent") == part("Capture.getEvent") == part.word(IN_RAM + 16) == event
        )
    assert part.does("Interrupt.fired") == [("Capture.captured", 40_300)]
    part("Control.setControlAsCompare")
    assert part.does("Interrupt.fired") == [("Compare.fired",)]


def test_an_alarm_on_a_channel_fires_at_once_if_its_time_has_passed(isolate):
    part = isolate(
        "new Msp430AlarmC(TMicro)", {"Msp430Timer.get": 300, "Msp430Compare.getEvent": 999}
    )
    armed, stop = ("Msp430TimerControl.setControl", CCIE), ("Msp430TimerControl.disableEvents",)
    assert part.does("Init.init") == [("Msp430TimerControl.setControlAsCompare",)]
    assert part.does("Alarm.start", 400) == [("Msp430Compare.setEvent", 700), armed]
    assert part.does("Alarm.startAt", 65_500, 337)[1:] == [armed]
    assert part.does("Alarm.startAt", 65_500, 336)[1:] == [armed, (armed[0], CCIE | CCIFG)]
    assert part.does("Msp430Compare.fired") == [stop, ("Alarm.fired",)]
    assert (part("Alarm.getAlarm"), part("Alarm.isRunning")) == (999, False)


def test_a_capture_takes_its_pin_and_gives_it_back(isolate):
    part = isolate("new GpioCaptureC()")
    for edge, mode in (("Rising", 1), ("Falling", 2)):
        assert part(f"Capture.capture{edge}Edge") == SUCCESS
        assert part.took() == [
            ("GeneralIO.selectModuleFunc",),
            ("Msp430TimerControl.setControlAsCapture", mode),
            ("Msp430TimerControl.enableEvents",),
        ]
    captured = part.does("Msp430Capture.captured", 999)
    assert captured == [("Msp430Capture.clearOverflow",), ("Capture.captured", 999)]
    assert part.does("Capture.disable") == [
        ("Msp430TimerControl.disableEvents",),
        ("GeneralIO.selectIOFunc",),
    ]


@pytest.mark.parametrize(
    ("kind", "others", "hertz"), [("Micro", 0, 2**20), ("Micro", 2, 2**20), ("32khz", 2, 2**15)]
)
def test_a_spare_channel_fires_at_its_count(isolate, kind, others, hertz):
    beside = f"components new Msp430Timer{kind}C() as Second, new Msp430Timer{kind}C() as Third;"
    part = isolate(f"new Msp430Timer{kind}C()", beside=beside * bool(others))
    part("Msp430TimerControl.setControlAsCompare")
    part("Msp430TimerControl.enableEvents")
    part("Msp430Compare.setEventFromNow", hertz // 50, settle=0.018)
    assert part.took("Msp430Compare") == []
    part.run(0.003)
    assert part.took("Msp430Compare") == [("Msp430Compare.fired",)]


@pytest.mark.parametrize(
    ("name", "hertz"), [("CounterSecond16C", 1), ("Msp430Counter32khzC", 32768)]
)
def test_a_counter_runs_at_its_rate(isolate, name, hertz):
    part = isolate(name)
    get = "Counter.get" if hertz == 1 else "Msp430Counter32khz.get"
    before = part(get, settle=0)
    part.run(1, step=0.1)
    assert part(get) - before == pytest.approx(hertz * 1.05, rel=0.06)


def test_many_timers_share_one_deadline_across_the_clocks_wrap(isolate):
    part, start = isolate("new TimersP(TMilli, 3)"), 2**32 - 10_000

    def at(time, *call):
        """The timers that fired, and the deadline if it was set."""
        part.answers["Deadline.now"] = (start + time) % 2**32
        calls = part.does(*call or ["Deadline.reached"])
        dues = [(due - start) % 2**32 for name, due in calls if name == "Deadline.set"]
        return [id for name, id in calls if name == "Timer.fired"], dues[-1] if dues else None

    assert at(0, "Timer.startOneShot", 0, 2**31) == ([], 65_535)
    assert at(0, "Timer.startPeriodic", 2, 7000) == at(6999) == ([], 7000)
    assert at(6999, "Timer.startOneShotAt", 1, start, 15_000) == ([], None)
    assert [at(7000), at(21_001)] == [([2], 14_000), ([1, 2, 2], 28_000)]
    facts = ("isRunning", "isOneShot", "gett0", "getdt")
    assert [part(f"Timer.{name}", 2) for name in facts] == [True, False, 11_000, 7000]
    assert [part(f"Timer.{name}", 1) for name in facts] == [False, True, start, 15_000]
    part("Timer.stop", 2)
    assert at(2**30) == ([], 2**30 + 65_535) and part("Timer.getNow", 0) == 2**30 - 10_000
    assert [at(2**31 - 9), at(2**31)] == [([], 2**31), ([0], 2**31 + 65_535)]


def test_each_timer_fires_at_its_time_whatever_the_others_do(isolate):
    part, chance = isolate("new TimersP(TMilli, 4)"), random.Random(1)
    now, deadline, ends, periods = 2**32 - 200_000, None, {}, {}
    for _ in range(400):
        id, dt = chance.randrange(4), chance.choice([0, 1, 9, 65_535, 65_536, 70_000, 200_000])
        then = now + chance.choice([0, 1, 5000, 100_000])
        if deadline is not None and deadline <= then:
            now, call = deadline, ["Deadline.reached"]
        elif (kind := chance.choice(["stop", "startOneShot", "startPeriodic"])) == "stop":
            now, call = then, ["Timer.stop", id]
            ends.pop(id, None)
        else:
            periods[id] = dt + 1 if kind == "startPeriodic" else 0
            now, call = then, [f"Timer.{kind}", id, periods[id] or dt]
            ends[id] = now + call[-1]
        part.answers["Deadline.now"] = now % 2**32
        for name, value in part.does(*call):
            if name == "Deadline.set":
                deadline = now + (value - now) % 2**32
            else:
                assert ends.pop(value) == now
                ends |= {value: now + periods[value]} if periods[value] else {}
        assert all(now < deadline <= end for end in ends.values())
