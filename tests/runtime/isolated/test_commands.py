"""The parts that carry commands and their replies."""

import struct
from binascii import crc_hqx

from tests.runtime.isolated.part import EALREADY, EINVAL, ENOMEM, EOFF, ESIZE, FAIL, SUCCESS

BROADCAST = 0xFFFF


def test_the_outbox_holds_255_bytes_and_starts_the_port_for_them(isolate):
    part = isolate("OutboxP", {"Packet.maxPayloadLength": 100, "Detour.send": EOFF})
    part.answers["Packet.getPayload"] = payload = part.hold(bytes(100))
    data = part.hold(bytes(range(101)))
    sizes = (101, 100, 100, 50, 49, 0)
    assert [part("Outbox.put", n, data, n) for n in sizes] == [ESIZE, 0, 0, ENOMEM, 0, ENOMEM]
    assert part.took() == [("SerialControl.start",)] * 3
    start = [("SerialControl.start",)]
    assert (
        part.does("SerialControl.startDone", FAIL)
        == part.does("SerialControl.stopDone", 0)
        == start
    )
    part.answers["AMSend.send"] = lambda type, *_: FAIL * (type == 100)
    sent = part.does("SerialControl.startDone", SUCCESS, only=("AMSend", "Outbox"))
    assert [call[1::3] for call in sent] == [(100, 100), (100, 100), (49, 49)]
    assert part.does("Outbox.put", 7, data, 1) == [] and part.byte(payload + 48) == 48
    part.answers["Detour.send"] = SUCCESS
    assert part.does("AMSend.sendDone", 49, 0, SUCCESS) == [("Detour.send", 7, payload, 1)]
    assert part.does("Detour.sent") == [("OutboxEvents.emptied",)]
    assert part.does("SerialControl.stopDone", SUCCESS) == []
    part.answers["SerialControl.start"] = EALREADY
    assert part.does("Outbox.put", 8, data, 0) == [*start, ("Detour.send", 8, payload, 0)]


def test_memory_is_read_and_written_only_within_its_bounds(isolate):
    part = isolate("MemoryCommandP")
    for address, length, result in (
        *((0x0FFF, 1, EINVAL), (0x1000, 24, SUCCESS), (0x1000, 25, EINVAL), (0x1000, 0, EINVAL)),
        *((0x38FF, 1, SUCCESS), (0x38FF, 2, EINVAL), (0x3FFF, 1, EINVAL), (0x4000, 1, SUCCESS)),
        *((0xFFFF, 1, SUCCESS), (0xFFFF, 2, EINVAL)),
    ):
        assert part("ReadMemory.run", struct.pack(">BHB", 0, address, length), 0) == result
    place = part.hold(b"\x33" * 9)

    def write(number, address, length, byte=0x55):
        order = struct.pack(">BHHB", 0, number, address, length) + bytes([byte] * 8) + b"\x0f" * 8
        return part("WriteMemory.run", order, 0)

    assert [write(1, 0x10FF, 1), write(1, 0x3900, 1), write(1, place, 9)] == [EINVAL] * 3
    assert [write(300, place, 8), write(300, place, 8, 0), write(44, place, 1, 0)] == [SUCCESS] * 3
    assert part.board.peek(place, 9) == b"\x30" + b"\x35" * 7 + b"\x33"


def test_a_route_lists_up_to_ten_neighbours(isolate):
    part, routes = isolate("RouteCommandP", {"CtpInfo.getNeighborAddr": lambda n: 300 + n}), []
    part.answers["Outbox.put"] = lambda at, size: routes.append(part.board.peek(at, size))
    for count, parent in ((9, FAIL), (11, lambda at: part.board.program(at, b"\x2c\1"))):
        part.answers |= {"CtpInfo.numNeighbors": count, "CtpInfo.getParent": parent}
        part("ReadRoute.run", 0, 0)
    assert [struct.unpack(">HB10H", route) for route in routes] == [
        (0xFFFF, 9, *range(300, 309), 0),
        (300, 10, *range(300, 310)),
    ]


def test_up_to_32_links_lose_their_share_of_frames(isolate):
    part = isolate("LinkFaultsP", {"Random.rand16": 999})

    def fault(sender, loss):
        return part("SetFault.run", struct.pack(">BHH", 0, sender, loss), 0)

    assert [fault(300 + n, 999 + n) for n in range(33)] == [SUCCESS] * 32 + [EINVAL]
    assert [part("isLost", id, 6) for id in (300, 301, 331, 332, 45)] == [0, 1, 1, 0, 0]
    part.answers["Random.rand16"] = 0xFFFF
    assert fault(301, 0xFFFF) == SUCCESS
    assert [part("isLost", 301, type) for type in (6, 0xA3)] == [True, False]
    assert (fault(BROADCAST, 0), part("isLost", 301, 6)) == (SUCCESS, False)


def test_a_relay_answers_through_its_gateway_and_tries_a_sleeping_mote_once(isolate):
    part = isolate("RelayP", {"AMSend.maxPayloadLength": 28, "AMPacket.source": 400}, id=300)
    part.answers["AMSend.getPayload"] = part.hold(bytes(28))
    parcel, data = part.hold(struct.pack(">HBBB", 300, 0, 9, 1)), part.hold(bytes(28))
    assert part("Detour.send", 9, data, 1) == EOFF
    assert part.does("FromRadio.receive", 0, parcel, 4) == []
    assert part.does("FromRadio.receive", 0, parcel, 5) == [
        *(("Events.received",), ("Execute.hand", 9, parcel + 4, 1))
    ]
    assert [part("Detour.send", 9, data, size) for size in (25, 24, 1)] == [EOFF, SUCCESS, EOFF]
    assert part.took() == [("Events.sending",), ("Pause.startOneShot", 0)]
    part.answers |= {"AMSend.send": FAIL, "Acks.wasAcked": True}
    assert part.does("Pause.fired")[-1] == ("Pause.startOneShot", 8)
    assert part.does("AMSend.sendDone", 0, SUCCESS) == [
        ("Events.sent", 400, True),
        ("Detour.sent",),
    ]
    part.answers["Events.carrying"] = True
    assert part.does("FromHost.receive", 0, parcel, 3) == []
    part("FromHost.receive", 0, parcel, 4)
    assert part.does("AMSend.sendDone", 0, FAIL) == [("Events.sent", 300, False)]


def test_a_checksum_is_of_one_to_eight_segments_of_main_flash(isolate):
    part = isolate("IdentityP")
    value = part.hold(bytes(4))
    for first, count in ((31, 1), (127, 2), (32, 0), (32, 9)):
        assert part("ReadChecksum.run", bytes([0, first, count]), value) == EINVAL
    for first, count in ((32, 8), (127, 1)):
        assert part("ReadChecksum.run", bytes([0, first, count]), value) == SUCCESS
        data = part.board.peek(512 * first, 512 * count)
        assert (part.word(value), part.word(value + 2)) == (crc_hqx(data, 0), sum(data) % 65536)


def test_the_outbox_starts_a_port_that_is_on_only_once(isolate):
    part = isolate("OutboxP", {"SerialControl.start": EALREADY})
    for starts in (1, 0):
        assert len(part.does("Outbox.put", 8, 0, 0, only="SerialControl")) == starts
        part("Detour.sent")


def test_each_command_gets_a_reply_with_its_token_its_result_and_the_time(isolate):
    part, replies = isolate("CommandP", {"LocalTime.get": 70_000, "Size.get": 2}), []
    part.answers["Replies.put"] = lambda at, size: replies.append(part.board.peek(at, size))
    part.answers["Command.run"] = lambda type, request, value: (
        part.board.program(value + 2, bytes([type])) or EINVAL
    )
    assert [part("Execute.hand", 200, b"\7ab", size) for size in (1, 3)] == [SUCCESS] * 2
    assert not part("HasSerialHost.get")
    assert part("Receive.receive", 200, 999, b"\7a", 2) == 999 and part("HasSerialHost.get")
    assert [struct.unpack(">BBII", reply) for reply in replies] == [
        *[(7, ESIZE, 70_000, 0)] * 2,
        (7, EINVAL, 70_000, 200 << 16),
    ]


def test_an_outbox_starts_a_stopped_port_again_for_what_it_still_holds(isolate):
    part = isolate("OutboxP", {"SerialControl.start": EALREADY, "Detour.send": EOFF})
    part("Outbox.put", 8, 0, 0), part("Outbox.put", 9, 0, 0)
    part.answers["SerialControl.start"] = SUCCESS
    assert part.does("SerialControl.stopDone", SUCCESS) == []
    assert part.does("AMSend.sendDone", 8, 0, FAIL) == [("SerialControl.start",)]
