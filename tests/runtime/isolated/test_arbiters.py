"""The arbiters and power managers, against TEPs 108 and 115."""

import pytest

from tests.runtime.isolated.part import EALREADY, EBUSY, FAIL, SUCCESS

NOBODY = 0xFF
THREE_CLIENTS = 'enum { A = unique("R"), B = unique("R"), C = unique("R") };'


def granted(client):
    return [("ResourceConfigure.configure", client), ("Resource.granted", client)]


@pytest.mark.parametrize(
    ("kind", "order"),
    [
        ("Fcfs", [2, 1]),
        ("RoundRobin", [1, 2]),
        ("SimpleFcfs", [2, 1]),
        ("SimpleRoundRobin", [1, 2]),
    ],
)
def test_an_arbiter_tells_its_holder_and_configures_each_client(isolate, kind, order):
    part = isolate(f'new {kind}ArbiterC("R")', beside=THREE_CLIENTS)
    assert (part("ArbiterInfo.inUse"), part("ArbiterInfo.userId")) == (False, NOBODY)
    part("Resource.request", 0)
    if "Simple" not in kind:
        assert part.took() == [("ResourceDefaultOwner.requested",)]
        assert part("Resource.request", 0) == EBUSY and part("ResourceDefaultOwner.isOwner")
        assert part("ResourceDefaultOwner.release") == SUCCESS
        assert part("ResourceDefaultOwner.release") == FAIL
        assert not part("ResourceDefaultOwner.isOwner")
    assert part.took() == granted(0)
    assert [part("Resource.request", id) for id in (2, 1, 2)] == [SUCCESS, SUCCESS, EBUSY]
    assert (part("Resource.immediateRequest", 1), part("Resource.release", 1)) == (FAIL, FAIL)
    asked = [("ResourceRequested.requested", 0)] * 2
    assert part.took() == [*asked, ("ResourceRequested.immediateRequested", 0)]
    for holder, next in zip([0, *order], order, strict=False):
        assert (part("ArbiterInfo.inUse"), part("ArbiterInfo.userId")) == (True, holder)
        assert part("Resource.release", holder) == SUCCESS
        assert part.took() == [("ResourceConfigure.unconfigure", holder), *granted(next)]
    back = [("ResourceDefaultOwner.granted",)] * ("Simple" not in kind)
    assert part.does("Resource.release", next) == [("ResourceConfigure.unconfigure", next), *back]
    assert part("Resource.immediateRequest", 1) == (SUCCESS if "Simple" in kind else FAIL)
    assert part("ArbiterInfo.inUse") == ("Simple" in kind)
    assert part.took("ResourceConfigure") == granted(1)[:1] * ("Simple" in kind)


@pytest.mark.parametrize(("kind", "order"), [("Fcfs", [0, 2, 1]), ("RoundRobin", [1, 2, 0])])
def test_a_queue_holds_each_client_once(isolate, kind, order):
    part, queue = isolate(f"new {kind}ResourceQueueC(3)"), f"{kind}Queue"
    assert part("Init.init") == SUCCESS
    assert [part(f"{queue}.enqueue", id) for id in (0, 2, 2)] == [SUCCESS, SUCCESS, EBUSY]
    assert [part(f"{queue}.isEnqueued", id) for id in range(4)] == [True, False, True, False]
    assert [part(f"{queue}.enqueue", id) for id in (1, 3)] == [SUCCESS, EBUSY]
    assert [part(f"{queue}.dequeue") for _ in range(4)] == [*order, NOBODY]
    assert part(f"{queue}.isEmpty")


def test_a_sole_client_is_always_granted(isolate):
    part = isolate("new NoArbiterC()")
    configure = ("ResourceConfigure.configure",)
    assert part.does("Resource.request") == [configure, ("Resource.granted",)]
    assert (part("Resource.immediateRequest"), part("Resource.isOwner")) == (SUCCESS, True)
    assert part("Resource.release") == SUCCESS
    assert part.took() == [configure, ("ResourceConfigure.unconfigure",)]


@pytest.mark.parametrize("delay", [0, 50])
@pytest.mark.parametrize("control", ["StdControl", "SplitControl", "AsyncStdControl"])
def test_a_power_manager_cleans_up_and_stops_an_unused_device(isolate, control, delay):
    name = f"DeferredPowerManagerC({delay})" if delay else "PowerManagerC()"
    part = isolate(f"new {control}{name}")
    release = ("ResourceDefaultOwner.release",)
    for _ in range(2):
        part.answers["ResourceDefaultOwner.isOwner"] = False
        part("ResourceDefaultOwner.requested")
        if control == "SplitControl":
            assert part.took() == [("SplitControl.start",)]
            assert part.does("SplitControl.startDone", SUCCESS) == [release]
        else:
            assert part.took() == [(f"{control}.start",), release]
        part.answers["ResourceDefaultOwner.isOwner"] = True
        part("ResourceDefaultOwner.granted")
        if delay:
            part.run(0.043)
            assert part.took() == []
            part.run(0.008)
        assert part.took() == [("PowerDownCleanup.cleanup",), (f"{control}.stop",)]
        if control == "SplitControl":
            assert part.does("SplitControl.stopDone", SUCCESS) == []


def test_a_client_is_served_even_if_its_device_was_already_on(isolate):
    part = isolate("new SplitControlPowerManagerC()", {"SplitControl.start": EALREADY})
    assert part.does("ResourceDefaultOwner.requested")[-1] == ("ResourceDefaultOwner.release",)


def test_an_arbitrated_reading_releases_its_turn_however_it_ends(isolate):
    part = isolate("new ArbitratedReadC(uint16_t)")
    assert part.does("Read.read", 2) == [("Resource.request", 2)]
    assert part.does("Resource.granted", 2) == [("Service.read", 2)]
    ended = [("Resource.release", 2), ("Read.readDone", 2, SUCCESS, 999)]
    assert part.does("Service.readDone", 2, SUCCESS, 999) == ended
    part.answers |= {"Service.read": FAIL, "Resource.isOwner": True}
    assert part("Read.read", 2) == EBUSY
    assert part.does("Resource.granted", 2)[1:] == [ended[0], ("Read.readDone", 2, FAIL, 0)]


def test_an_arbitrated_stream_keeps_its_clients_period(isolate):
    part = isolate("new ArbitratedReadStreamC(2, uint16_t)")
    assert part.does("ReadStream.postBuffer", 1, 0x2000, 300) == [
        ("Service.postBuffer", 1, 0x2000, 300)
    ]
    assert part.does("ReadStream.read", 1, 70_000) == [("Resource.request", 1)]
    part.answers["Resource.isOwner"] = True
    assert part("ReadStream.read", 1, 5) == EBUSY
    assert part.does("Resource.granted", 1) == [("Service.read", 1, 70_000)]
    assert part.does("Service.bufferDone", 1, FAIL, 0x2000, 300) == [
        ("ReadStream.bufferDone", 1, FAIL, 0x2000, 300)
    ]
    release = ("Resource.release", 1)
    done = part.does("Service.readDone", 1, SUCCESS, 70_001)
    assert done == [release, ("ReadStream.readDone", 1, SUCCESS, 70_001)]
    part.answers["Service.read"] = FAIL
    assert part.does("Resource.granted", 1)[1:] == [release, ("ReadStream.readDone", 1, FAIL, 0)]


def test_a_client_that_is_not_wired_is_refused(isolate):
    part = isolate("new ArbitratedReadC(uint16_t)", unwired="Service Resource")
    assert part("Read.read", 1) == FAIL
    part = isolate("new ArbitratedReadStreamC(2, uint16_t)", unwired="Service Resource")
    assert (part("ReadStream.read", 1, 9), part("ReadStream.postBuffer", 1, 0, 9)) == (FAIL, FAIL)


def test_a_request_during_an_immediate_one_is_served_after_it_fails(isolate):
    part = isolate("new ArbiterP(9)", {"Queue.dequeue": 2})
    assert part("Resource.immediateRequest", 1) == FAIL
    assert part.took() == [
        ("ResourceDefaultOwner.immediateRequested",),
        ("ResourceDefaultOwner.requested",),
    ]
    assert (part("Resource.request", 2), part("ArbiterInfo.userId")) == (EBUSY, NOBODY)
    assert part.does("ResourceDefaultOwner.release") == granted(2)
    assert part("Resource.immediateRequest", 2) == FAIL and part.took() == []
    assert part.does("Resource.request", 2) == [("Queue.enqueue", 2)]


def test_a_device_that_is_asked_for_while_it_stops_is_started_again_after(isolate):
    part = isolate("new SplitControlPowerManagerC()")
    part("ResourceDefaultOwner.requested")
    assert part.does("ResourceDefaultOwner.requested") == []
    assert part.does("SplitControl.startDone", FAIL) == [("ResourceDefaultOwner.release",)]
    assert part.does("ResourceDefaultOwner.granted") == []
    part.answers["ResourceDefaultOwner.isOwner"] = True
    assert part.does("ResourceDefaultOwner.granted")[-1] == ("SplitControl.stop",)
    assert part.does("ResourceDefaultOwner.requested") == []
    assert part.does("SplitControl.stopDone", SUCCESS) == [("SplitControl.start",)]
    part.answers["SplitControl.stop"] = EALREADY
    assert part.does("SplitControl.startDone", SUCCESS)[-1] == ("ResourceDefaultOwner.release",)
    part("ResourceDefaultOwner.granted")
    assert part.does("ResourceDefaultOwner.requested") == [("SplitControl.start",)]
