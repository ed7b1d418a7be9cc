"""How CTP chooses its parent and times its beacons. docs/reference/runtime.md has the figures."""

import struct

import pytest

from tests.runtime.isolated.part import FAIL, SUCCESS

NO_ROUTE = 0xFFFF


@pytest.fixture
def routing(isolate):
    part = isolate("CtpRoutingP", {"Schedule.maySend": True, "Timer.isRunning": True})
    part.costs = {}
    part.answers["Table.costVia"] = lambda id: part.costs.get(id, NO_ROUTE)
    part.answers["Table.cheapest"] = lambda: min(part.costs, key=part.costs.get, default=NO_ROUTE)
    assert part("StdControl.start") == SUCCESS
    part("RadioControl.startDone", SUCCESS)
    return part


def choose(part, **costs):
    part.costs |= {int(name[1:]): cost for name, cost in costs.items()}
    part("CtpInfo.recomputeRoutes")
    return part("Route.parent"), part("Route.etx")


@pytest.mark.parametrize("caution", [1, 2], ids=["always on", "under a schedule"])
def test_a_parent_is_left_for_a_gain_over_4_or_once_it_has_answered_over_15(routing, caution):
    routing.answers["Schedule.isInUse"] = caution == 2
    answer = routing.hold(bytes(2))
    assert [routing(f"CtpInfo.get{name}", answer) for name in ("Parent", "Etx")] == [FAIL, FAIL]
    routing.took()
    assert choose(routing, n300=1000) == (300, 1000)
    assert routing.took("Log", "Route") == [
        ("Log.logEventRoute", 0x31, 300, 0, 1000),
        ("Route.found",),
    ]
    assert choose(routing, n300=900, n301=900 - 4 * caution) == (300, 900)
    assert routing.took("Log", "Route") == []
    assert choose(routing, n300=901) == (301, 900 - 4 * caution)
    routing("Route.sent", 301, True)
    assert choose(routing, n301=500, n300=500 - 15 * caution) == (301, 500)
    assert choose(routing, n301=501) == (300, 500 - 15 * caution)
    routing("Route.sent", 301, True), routing("Route.sent", 300, False)
    assert choose(routing, n300=400, n301=399 - 4 * caution)[0] == 301
    for name, value in (("Parent", 301), ("Etx", 399 - 4 * caution)):
        assert [routing(f"CtpInfo.get{name}", at) for at in (0, answer)] == [FAIL, SUCCESS]
        assert routing.word(answer) == value
    for change, resets in ((20 * caution, 0), (-20 * caution, 0), (20 * caution + 1, 1)):
        choose(routing, n300=2000, n301=300)
        routing("Timer.fired"), routing("BeaconSend.sendDone", 0, SUCCESS), routing.took()
        choose(routing, n301=300 + change)
        assert len(routing.took("Timer")) == resets


@pytest.mark.parametrize(("costs", "longest"), [({}, 32), ({300: 10}, 512)])
def test_beacons_come_in_the_second_half_of_intervals_that_double(routing, costs, longest):
    routing.costs |= costs
    routing("CtpInfo.recomputeRoutes")
    routing.answers["Random.rand32"] = 2**32 - 1
    waits = [routing.does("Timer.fired", only="Timer")[0][1] for _ in range(14)]
    assert waits[1:] == [min(512 << n, longest * 1024) for n in range(13)]
    for wake_up, wait in ((17, 255), (512, 4095), (16, 127)):
        routing.answers |= {"Lpl.getDefaultRemoteWakeupInterval": wake_up, "Timer.isRunning": False}
        for trigger in ("RouteUpdate", "ImmediateRouteUpdate"):
            assert routing.does(f"CtpInfo.trigger{trigger}") == [("Timer.startOneShot", wait)]


def test_a_beacon_that_the_schedule_holds_back_goes_when_all_listen(routing):
    def beacons(name):
        calls = routing.does(name, only="BeaconSend")
        routing("BeaconSend.sendDone", 0, SUCCESS if calls else FAIL)
        return [
            struct.unpack(">xBBHH", routing.board.peek(at + 12, size)) for *_, at, size in calls
        ]

    routing.answers |= {"Schedule.isInUse": True, "Schedule.maySend": False, "AMPacket.address": 7}
    assert (
        routing.does("RadioControl.stopDone", 0) == routing.does("RadioControl.startDone", 0) == []
    )
    opens = ("Timer.fired", "Schedule.opened", "Schedule.opened")
    assert [beacons(name) for name in opens] == [[], [(0, 0x80, NO_ROUTE, NO_ROUTE)], []]
    routing.answers["Schedule.maySend"] = True
    assert [len(beacons(name)) for name in opens] == [1, 0, 0]
    assert routing("RootControl.setRoot") == SUCCESS
    assert [beacons(name) for name in opens] == [[(2, 0, 7, 0)], [(3, 0, 7, 0)], []]
    beacons("Timer.fired")
    assert routing.does("StdControl.stop") == [("Timer.stop",)] and beacons("Schedule.opened") == []
    assert (routing("Route.parent"), routing("Route.isStarted")) == (NO_ROUTE, False)
    assert routing.does("BeaconReceive.receive", 0, bytes(7), 7) == []


def test_routing_rests_while_the_radio_is_off(routing):
    choose(routing, n300=10)
    assert routing.does("RadioControl.stopDone", SUCCESS) == [("Timer.stop",)]
    routing.answers["Timer.isRunning"] = False
    assert routing.does("RadioControl.startDone", FAIL, only="Timer") == []
    assert routing("Route.parent") == NO_ROUTE
    resumed = routing.does("RadioControl.startDone", SUCCESS)
    assert resumed == [("Timer.startOneShot", 64), ("Route.found",)]


def test_data_from_a_child_that_is_no_dearer_is_a_loop_and_hurries_a_beacon(routing):
    choose(routing, n300=1000)
    routing.answers["Timer.isRunning"] = False

    def heard(etx, is_for_me=True, options=0):
        routing.answers["AMPacket.isForMe"] = is_for_me
        routing.took()
        is_loop = routing("Route.heard", bytes(12) + struct.pack(">BBH", options, 0, etx))
        return is_loop, len(routing.took("Timer"))

    assert [heard(1000), heard(1001), heard(0, is_for_me=False)] == [(1, 1), (0, 0), (0, 0)]
    assert [heard(1001, options=bit) for bit in (0x80, 0x40)] == [(0, 1), (0, 0)]
    routing.costs[300] = 500
    for has_changed, etx in ((False, 1000), (True, 500)):
        routing.answers["Table.heardData"] = has_changed
        heard(2000)
        assert routing("Route.etx") == etx
    routing("RootControl.setRoot")
    assert heard(0)[0] == 0


def test_a_beacon_waits_for_the_last_and_takes_a_new_number_only_if_that_was_sent(routing):
    def numbers():
        calls = routing.does("Timer.fired", only="BeaconSend")
        return [routing.byte(packet + 13) for *_, packet, _ in calls]

    routing.answers["BeaconSend.send"] = FAIL
    assert numbers() == [0]
    routing.answers["BeaconSend.send"] = SUCCESS
    for result, number in ((FAIL, 0), (SUCCESS, 0), (SUCCESS, 1)):
        assert (numbers(), numbers()) == ([number], [])
        routing("BeaconSend.sendDone", 0, result)
    routing.answers["AMPacket.source"] = 300
    assert routing.does("BeaconReceive.receive", 999, bytes(7), 6) == []
    assert routing.does("BeaconReceive.receive", 999, bytes(7), 7) == [
        ("Schedule.heard", 300),
        ("Table.heardBeacon", 999, NO_ROUTE),
    ]
