"""The clocks that are made from Timer_B, at their wraps."""

import pytest

TBCTL, COUNTING_WITH_NO_INTERRUPT = 0x180, 0x120


def test_a_wrap_counts_before_its_interrupt_is_taken(isolate):
    part = isolate("TimerBP")
    part.set_register(TBCTL, COUNTING_WITH_NO_INTERRUPT)
    for seconds in (1.9, 2.1, 2.9):
        part.network.run(seconds)
        assert part("MilliTime.get") / 1024 == pytest.approx(seconds, abs=0.03)
        assert part("TickTime.get") / 32768 == pytest.approx(seconds, abs=0.03)


def test_a_deadline_is_reached_at_once_if_it_has_passed_and_else_on_time(isolate):
    part = isolate("TimerBP")
    for wait in (-70_000, 0, 5, 2048, 2060):
        due = part("Deadline.now", settle=0) + wait
        part("Deadline.set", due, settle=0.0005)
        if wait > 0:
            part.run((wait - 3) / 1024, step=0.001)
            assert part.took("Deadline") == []
            part.run(0.003)
        assert part.took("Deadline") == [("Deadline.reached",)]


def test_a_counter_overflows_in_the_first_lap_of_its_period_unless_that_is_cancelled(isolate):
    part = isolate("new CrystalCounterP(TMilli, uint16_t, 16)")
    part.set_register(TBCTL, COUNTING_WITH_NO_INTERRUPT)
    assert not part("Counter.isOverflowPending")
    part.set_register(TBCTL, COUNTING_WITH_NO_INTERRUPT | 1)
    for millis, overflows in ((0x107FF, True), (0x10800, False), (0x8000, False), (2**31, True)):
        part.answers["Millis.get"] = millis
        assert part("Counter.isOverflowPending") == overflows
        part("Counter.clearOverflow")
        assert not part("Counter.isOverflowPending") and part.does("CrystalClock.wrapped") == []
        assert part.does("CrystalClock.wrapped") == [("Counter.overflow",)] * overflows


def test_a_microsecond_alarm_sleeps_to_its_tick_and_spins_for_the_rest(isolate):
    part = isolate("new MicroAlarmP(uint32_t)", {"TickAlarm.getNow": 2**30 + 70_001})
    for micros, ticks in ((11, 3000), (12, 3001)):
        started = part.does("Alarm.startAt", 32 * 100 + 20, 32 * 3000 + micros)
        assert started == [("TickAlarm.startAt", 2**30 + 100, ticks)]
    part.answers["LocalTime.get"] = 32 * 70_000
    assert part.does("Alarm.start", 63) == [("TickAlarm.startAt", 2**30 + 70_000, 1)]
    due = part("Alarm.getAlarm")
    times = iter(range(due - 32, due + 9))
    part.answers["LowBits.getNow"] = lambda: next(times)
    assert part.does("TickAlarm.fired") == [("Alarm.fired",)] and next(times) == due + 1
    assert due == 32 * 70_000 + 63 and part.does("Alarm.stop") == [("TickAlarm.stop",)]


def test_the_microsecond_counter_marks_each_wrap_once(isolate):
    part = isolate("MicroCounterP")
    assert part.does("Init.init") == [("Alarm.startAt", 0, 2048)]
    assert part("Counter.isOverflowPending")
    assert part.does("Alarm.fired") == [("Alarm.startAt", 2048, 2048), ("Counter.overflow",)]
    assert not part("Counter.isOverflowPending") and part.does("Counter.clearOverflow") == []


def test_an_alarm_of_either_width_knows_when_it_is_due(isolate):
    beside = 'enum { A = unique("CrystalAlarmsP"), B = unique("CrystalAlarmsP") };'
    beside += (
        "components TimerBP; Part.Match -> TimerBP.Channel[3]; Part.Ticks -> TimerBP.TickTime;"
    )
    part = isolate("CrystalAlarmsP", unwired="Match Ticks", beside=beside)
    for width, id, ticks in (("Narrow", 0, 40_000), ("Wide", 1, 70_000)):
        now = part(f"{width}.getNow", id)
        part(f"{width}.startAt", id, now, ticks)
        assert (part(f"{width}.getAlarm", id), part(f"{width}.isRunning", id)) == (
            now + ticks,
            True,
        )
        part(f"{width}.stop", id)
        assert not part(f"{width}.isRunning", id)
