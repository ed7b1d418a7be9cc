"""The steps of a round, and when the radio is on, as docs/explanation/duty-cycle.md has them."""

import pytest

from tests.runtime.isolated.part import EALREADY, FAIL, SUCCESS
from tests.runtime.isolated.rounds import (
    DRIFT,
    FORWARDING,
    FORWARDING_TIME,
    IN_TURN,
    LATER,
    NOW,
    PERIOD,
    READ_TIME,
    STAY_AWAKE,
    URGENT,
    at,
    header,
    pace,
)


@pytest.fixture
def round_of_mote_55(isolate):
    answers = {"Phase.isRunning": True, "Phase.period": PERIOD, "Phase.due": NOW}
    return isolate(f"new RoundP({READ_TIME})", answers | {"Timer.getNow": NOW}, id=55)


@pytest.mark.parametrize("ready", [False, True])
def test_a_round_has_a_turn_then_the_end_of_all_turns_then_forwarding(round_of_mote_55, ready):
    part, turn = round_of_mote_55, READ_TIME + 2 * 6 - 4
    assert part.does("Sampler.due") == [("Round.began",), ("Timer.startOneShot", turn)]
    assert not ready or part.does("Turns.ready") == []
    part.answers["Timer.getNow"] = NOW + turn
    assert part.does("Timer.fired") == [
        ("Round.turnBegan", ready),
        *[("Turns.mine",)] * ready,
        ("Timer.startOneShot", 667 - turn),
    ]
    assert ready or part.does("Turns.ready") == [("Turns.mine",)]
    assert part.does("RandomTurns.ended") == []
    part.answers["Timer.getNow"] = NOW + 700
    assert part.does("Timer.fired") == [("Turns.ended",), ("Timer.startOneShot", 0)]
    assert part("Round.untilForwarding") == -5
    assert part.does("Timer.fired") == [("Round.forwardingBegan",), ("Timer.stop",)]
    part("Sampler.due")
    assert part.does("Phase.moved", 1, 0) == [("Timer.startOneShot", 0)]
    assert part.does("Timer.fired")[0] == ("Round.turnBegan", False)
    assert part.does("Phase.restarted") == [("Timer.stop",)]


def test_below_a_period_of_3_s_the_turns_are_random(round_of_mote_55):
    part = round_of_mote_55
    for period, running, scheduled in ((3072, 1, True), (70_000, 0, False), (3071, 1, False)):
        part.answers |= {"Phase.period": period, "Phase.isRunning": running}
        assert (part("Round.isScheduled"), part("Round.period")) == (scheduled, period)
    assert part.does("Sampler.due") == [("Timer.stop",)]
    assert part.does("Turns.ready") == [("RandomTurns.ready",)]
    assert part.does("RandomTurns.mine") == [("Turns.mine",)]
    assert part.does("RandomTurns.ended") == [("Turns.ended",)]


def test_a_turn_that_ends_early_moves_the_round_by_up_to_three_periods_drift(round_of_mote_55):
    part, most = round_of_mote_55, 6 + 3 * DRIFT
    part("Sampler.due")
    for early, moves in ((-1, False), (0, False), (1, True), (most, True), (most + 1, False)):
        part.answers["Timer.getNow"] = NOW + READ_TIME + 35 * 6 + 5 - early
        assert part.does("Round.turnHeard", 300) == [("Phase.advance", early)] * moves
    part("Phase.restarted")
    part.answers["Timer.getNow"] += 5
    assert part.does("Round.turnHeard", 300) == []


@pytest.mark.parametrize(
    ("theirs", "age", "behind", "moved", "then"),
    [
        (pace(1, 3), 99, 0, None, []),
        (pace(1, 3), 60, 39, None, []),
        (pace(1, 3), 100, 0, 1, []),
        (pace(1, 2), 99, PERIOD, None, []),
        (pace(1, 2), PERIOD + 200, 0, None, []),
        (pace(1, 1), 99, 2**31 - 1, None, []),
        (pace(0, 3), 99, 2**31 - 1, None, []),
        (pace(1, 4), 9, 0, PERIOD - 90, [("Sampler.due",)]),
        (pace(1, 5), 9, 0, 2**31 - 1, []),
        (pace(2, 1), 9, 0, 2**31 - 1, [("Sampler.joined",)]),
    ],
)
def test_the_sampler_says_how_far_it_moved_or_the_other_is_behind(
    isolate, theirs, age, behind, moved, then
):
    part = isolate("SamplerP", {"Timer.getNow": NOW})
    assert part.does("Sampler.start", 1, 2, NOW, PERIOD)[1:] == [("Phase.restarted",)]
    part("Timer.fired")
    part.answers["Timer.getNow"] += 100
    part.took()
    assert part("Phase.follow", theirs, age) == behind
    moves = [("Timer.startOneShot", PERIOD - age - 1), ("Phase.moved", moved, NOW), *then]
    assert part.took() == (moves if moved else [])
    due = part("Phase.due")
    assert part.does("Phase.advance", 300)[1:] == [("Phase.moved", 0, 0)]
    assert (due - part("Phase.due")) % 2**32 == 300
    assert part.does("Sampler.stop") == [("Timer.stop",), ("Phase.restarted",)]
    assert not part("Phase.isRunning")


@pytest.fixture
def children(isolate):
    return isolate(f"new ChildrenP({URGENT})", {"Round.period": PERIOD, "Round.untilForwarding": 9})


@pytest.mark.parametrize(
    ("origin", "thl", "options", "lasts"), [(2, 0, IN_TURN, 6), (55, 3, 0, 128), (52, 9, 0, 128)]
)
def test_a_parent_wakes_for_a_trip_in_the_three_rounds_after_it_carried_one(
    children, origin, thl, options, lasts
):
    trip = 24 + origin % 53 * 32
    wakes = trip + 4 * min(thl, 7) - 4
    assert children.does("Children.received", header(origin, options, thl)) == []
    for _ in range(3):
        children("Round.began")
        if options:
            at(children, -9, "Children.received", header(origin, options))
        asleep = [("ForTrips.keep", 0), ("Timer.startOneShot", wakes)]
        assert at(children, 0, "Round.forwardingBegan") == asleep
        assert at(children, wakes - 1) == [asleep[0], ("Timer.startOneShot", 1)]
        assert at(children, wakes) == [("ForTrips.keep", trip + lasts - wakes)]
        assert at(children, trip + lasts - 1) == [("ForTrips.keep", 1)]
        assert at(children, trip + lasts) == asleep[:1]
    children("Round.began")
    assert at(children, 0, "Round.forwardingBegan") == asleep[: 1 + bool(options)]


def test_a_trip_ends_when_its_packet_has_come(children):
    for origin in (0, 2):
        children("Children.received", header(origin))
    children("Round.began")
    at(children, 0, "Round.forwardingBegan")
    both = [("Longer.extend", 5), ("ForTrips.keep", 128), ("Timer.startOneShot", 60)]
    assert at(children, 24, "Children.received", header(0)) == both
    assert at(children, 90) == [("ForTrips.keep", 126)]
    assert at(children, 90, "Children.received", header(2))[1:] == [("ForTrips.keep", 62)]
    alarm = at(children, 90, "Children.received", header(0, type=URGENT))
    assert alarm == [("Longer.extend", 600), ("Longer.extend", 5), ("ForTrips.keep", 62)]


def test_a_parent_lingers_longer_after_losses_and_when_it_is_asked(children):
    def lingers(options=0):
        return at(children, 0, "Children.received", header(1, options), only="Longer")[0][1]

    for losses, rounds in ((1, 0), (2, 2), (9, 8)):
        for _ in range(losses):
            children("Children.expectLosses")
        found = [(lingers(), children("Round.began"))[0] for _ in range(13)]
        assert found == [64] * rounds + [5] * (13 - rounds)
    assert (lingers(STAY_AWAKE), lingers()) == (1024, 1024)
    assert children("Children.haveAskedToStayAwake")
    children("Round.began")
    assert not children("Children.haveAskedToStayAwake")


def test_a_mote_that_is_told_to_stay_awake_does_so_for_this_round_and_two_more(children):
    for time, left in ((-1, []), (FORWARDING_TIME, []), (100, [FORWARDING_TIME - 100])):
        assert at(children, time, "Children.stayAwake") == [("Longer.extend", n) for n in left]
    for awake in (True, True, False, False):
        children("Round.began")
        stays = at(children, 0, "Round.forwardingBegan", only="Longer")
        assert stays == [("Longer.extend", FORWARDING_TIME)] * awake


@pytest.fixture
def listening(isolate):
    answers = {"Round.isScheduled": True, "Round.period": PERIOD, "Timer.getNow": LATER}
    part = isolate(
        "ListeningP", answers, beside='enum { A = unique("Awake"), B = unique("Awake") };'
    )
    part.answers["Round.untilForwarding"] = 695
    assert part("SplitControl.start") == SUCCESS
    assert part.took("Config", "SplitControl") == [
        ("Config.setAddressRecognition", False, False),
        ("SplitControl.startDone", SUCCESS),
    ]
    assert part("SplitControl.start") == EALREADY
    return part


def window(part, start=-695):
    """When the radio next goes on and then off, from the start of forwarding."""
    (_, _, wait), slept = at(part, start)
    assert slept == ("Listening.slept", wait)
    assert at(part, start + wait)[1:] == [("Listening.slept", 0), ("Radio.start",)]
    assert not part("Listening.isOn")
    woke, (_, _, lasts) = part.does("Radio.startDone", SUCCESS)
    assert woke == ("Listening.woke",) and part("Listening.isOn")
    assert at(part, start + wait + lasts)[-1] == ("Radio.stop",)
    part("Radio.stopDone", SUCCESS)
    return start + wait, start + wait + lasts


def test_a_mote_listens_for_the_common_time_and_for_turns_that_it_has_lately_heard(listening):
    common, turn = (-DRIFT // 2, 24), -FORWARDING + 2 * 6
    assert window(listening) == common
    for frames, rounds in ((1, 4), (9, 16)):
        for _ in range(frames):
            at(listening, -695, "Listening.heard", 55)
        assert window(listening) == common
        for _ in range(rounds):
            at(listening, -695, "Round.began")
            assert window(listening) == (turn - DRIFT - 1, turn + 6 + 2 + DRIFT)
        at(listening, -695, "Round.began")
        assert window(listening) == common


def test_it_sleeps_until_the_next_round_and_opens_earlier_after_each_silent_one(listening):
    at(listening, -695, "Listening.heard", 0)
    for guard in (1, 1, 2, 3, 1, 1):
        wait = PERIOD - 24 - FORWARDING - guard * DRIFT - 1
        assert at(listening, 24)[-1] == ("Listening.slept", wait)
        listening("Round.forwardingBegan")


def test_the_radio_is_on_for_the_longest_wish(listening):
    def ends(name, user, time):
        return listening.does(f"Awake.{name}", user, time, only="Timer")

    for name, user, time, end in (
        ("keep", 0, 300, 300),
        ("extend", 0, 200, None),
        ("extend", 1, 400, 400),
        ("extend", 0, 65_535, 65_535),
        ("keep", 0, 5, 400),
    ):
        assert ends(name, user, time) == [("Timer.startOneShotAt", LATER, end)] * bool(end)
    assert listening.does("Radio.startDone", FAIL, only="Radio") == [("Radio.start",)]
    listening("Radio.startDone", SUCCESS)
    listening.answers["IsProbing.get"] = True
    assert listening.does("SplitControl.stop", only=("Split", "Radio")) == [
        ("SplitControl.stopDone", SUCCESS)
    ]
    listening.answers["IsProbing.get"] = False
    assert listening.does("Timer.fired", only="Radio") == [("Radio.stop",)]


def test_a_mote_settles_for_36_s_or_after_a_later_start_until_it_is_acknowledged(listening):
    def listens_for(name):
        return listening.does(name, only="Timer")[-1][2]

    for after_an_acknowledgement in (36 * 1024, FORWARDING_TIME, FORWARDING_TIME):
        assert listens_for("Phase.restarted") == 36 * 1024 and listening("Listening.isConstant")
        listening("Round.began")
        listening("Round.forwardingBegan")
        assert listens_for("Timer.fired") == 36 * 1024
        listening("Listening.acknowledged")
        listening("Round.forwardingBegan")
        assert listens_for("Timer.fired") == after_an_acknowledgement
    listening.answers["Timer.getNow"] += FORWARDING_TIME
    listening("Timer.fired")
    assert not listening("Listening.isConstant")
    for query, answer in (("RootControl.isRoot", True), ("Round.isScheduled", False)):
        listening.answers |= {"RootControl.isRoot": False, query: answer}
        assert listening("Listening.isConstant")


@pytest.mark.parametrize(("by", "surveys"), [(24 + 2 * DRIFT, False), (25 + 2 * DRIFT, True)])
def test_after_a_long_move_it_listens_to_every_turn_of_one_round(listening, by, surveys):
    listening("Phase.moved", by, 0)
    for all_turns in (surveys, False):
        wakes = -FORWARDING - DRIFT - 1 if all_turns else -3
        assert at(listening, -695, "Round.began")[-1] == ("Listening.slept", 695 + wakes)


@pytest.mark.parametrize(("result", "starts"), [(SUCCESS, 1), (FAIL, 2)])
def test_the_radio_is_asked_again_only_if_it_refused_and_is_not_on_while_it_stops(
    listening, result, starts
):
    listening.answers["Radio.start"] = result
    listening("Awake.keep", 0, 300), listening("Timer.fired")
    assert listening.took("Radio") == [("Radio.start",)] * starts
    listening("Radio.startDone", SUCCESS)
    assert listening.does("Awake.keep", 0, 0, only="Radio") == [("Radio.stop",)]
    assert not listening("Listening.isOn") and listening.does("Timer.fired", only="Radio") == []
