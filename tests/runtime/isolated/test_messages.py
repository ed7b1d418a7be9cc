"""Active messages on the radio (TEP 116) and the serial line (TEP 113), and what rides on them."""

import struct
from binascii import crc_hqx

from tests.runtime.isolated.part import EOFF, ESIZE, FAIL, SUCCESS

ME, BROADCAST, HEADER = 300, 0xFFFF, 12


def test_a_frame_is_802_15_4s_and_only_a_unicast_asks_for_an_acknowledgement(isolate):
    part = isolate("ActiveMessageP", {"amAddress": ME, "CC2420Config.getPanAddr": 0x1234})
    packet = part.hold(b"\xff" * 44)
    for to, control in ((400, 0x8861), (BROADCAST, 0x8841), (400, 0x8841)):
        assert part.does("AMSend.send", 200, to, packet, 28) == [
            *(("Frames.mayTake",), ("SendNotifier.aboutToSend", 200, to, packet)),
            ("Frames.send", packet),
        ]
        header = struct.unpack("<BHxHHHBB", part.board.peek(packet, HEADER))
        assert header == (41, control, 0x1234, to, ME, 0x3F, 200)
    assert part.does("Frames.sent", packet, FAIL) == [("AMSend.sendDone", 200, packet, FAIL)]
    part.answers["Frames.mayTake"] = EOFF
    assert [part("AMSend.send", 1, 1, packet, size) for size in (29, 28)] == [ESIZE, EOFF]
    assert part("AMSend.cancel", 200, packet) == FAIL
    assert part("AMSend.maxPayloadLength", 200) == 28
    assert [part("AMSend.getPayload", 200, packet, n) for n in (28, 29)] == [packet + HEADER, 0]
    for name in ("InitialBackoff", "CongestionBackoff", "Cca"):
        asked = part.does(f"Csma.request{name}", packet)
        assert asked == [(f"Backoff.request{name}", 200, packet)]
        value = 1 if name == "Cca" else 300
        assert part.does(f"Backoff.set{name}", 200, value) == [(f"Csma.set{name}", value)]
    part("Packet.clear", packet)
    assert part.board.peek(packet, 44) == bytes(HEADER) + b"\xff" * 28 + bytes(4)
    part.answers |= {"Receive.receive": 1000, "Snoop.receive": 2000}
    ways = {(ME, 0x3F): 1000, (BROADCAST, 0x3F): 1000, (ME - 256, 0x3F): 2000, (ME, 0x41): packet}
    for (to, network), buffer in ways.items():
        part.board.program(packet, struct.pack("<B5xH2xBB", 20, to, network, 200))
        assert part("Frames.received", packet) == buffer


def test_a_serial_frame_is_delivered_only_if_it_is_whole_and_can_be_acknowledged(isolate):
    part, delivered = isolate("SerialP", {"Acks.empty": True}), []
    part.answers["Receive.receive"] = lambda type, packet, payload, size: (
        delivered.append((type, part.board.peek(payload, size))) or packet
    )

    def heard(payload, protocol=0x44, dispatch=0, cut=None, flaw=0):
        body = struct.pack(">3B2H3B", protocol, 9, dispatch, 1, 0, len(payload), 0, 200) + payload
        body = body[:cut] + (crc_hqx(body[:cut], 0) ^ flaw).to_bytes(2, "little")
        delivered.clear(), part.took()
        for byte in body.replace(b"\x7d", b"\x7d\x5d").replace(b"\x7e", b"\x7d\x5e") + b"\x7e":
            part("Uart.received", byte, settle=0)
        assert part.took("Acks.enqueue") in ([], [("Acks.enqueue", 9)])
        return delivered == [(200, payload)]

    assert not heard(b"")
    part("SplitControl.start")
    assert heard(b"") and heard(b"\x7e\x7d" * 14)
    assert not any((heard(b"a", protocol=0x45), heard(b"a", dispatch=2), heard(b"ab", cut=-1)))
    assert not any((heard(b"", cut=-1), heard(b"a", flaw=256), heard(bytes(29)), heard(bytes(250))))
    assert heard(b"a")
    part.answers["Acks.enqueue"] = FAIL
    assert not heard(b"a")


def test_drip_sends_one_announcement_at_a_time_and_hears_none_that_is_short(isolate):
    part, sent = isolate("DripLinkP"), []
    results = iter([FAIL, SUCCESS, SUCCESS])
    part.answers["AMSend.send"] = lambda to, packet, size: (
        sent.append((to, part.board.peek(packet + HEADER, size))) or next(results)
    )
    for key in (300, 301, 302):
        part("Link.announce", key, 70_000, b"abc", 3)
    part("AMSend.sendDone", 0, FAIL), part("Link.announce", 303, 70_000, b"abc", 3)
    assert sent == [(BROADCAST, struct.pack(">HI3s", n, 70_000, b"abc")) for n in (300, 301, 303)]
    for name, is_on in (("start", True), ("stop", False)):
        part.took()
        assert part(f"StdControl.{name}") == SUCCESS and part.took() == [("Link.switched", is_on)]
        assert [part("Receive.receive", 999, 1000, size) for size in (5, 6)] == [999] * 2
        assert part.took() == [("Link.heard", 1000, 0)] * is_on


def test_the_link_estimator_fails_for_a_mote_that_is_not_in_the_table(isolate):
    part = isolate("CtpEstimatorP")
    for known, result in ((True, SUCCESS), (False, FAIL)):
        part.answers |= dict.fromkeys(("Table.insert", "Table.pin", "Table.forgetSends"), known)
        part.answers["Table.linkEtxTo"] = 300 if known else 0xFFFF
        for name in ("insertNeighbor", "pinNeighbor", "unpinNeighbor", "clearDLQ"):
            assert part(f"Links.{name}", 400) == result
        assert [part(f"Links.{name}", 400) for name in ("txAck", "txNoAck")] == [result] * 2
        assert part.took() == [("Route.sent", 400, True), ("Route.sent", 400, False)]
        assert part("Links.getLinkQuality", 400) == part.answers["Table.linkEtxTo"]


def test_a_packets_parts_are_where_the_cc2420s_interfaces_say(isolate):
    part = isolate("CC2420PacketP")
    packet = part.hold(bytes(44))
    places = [
        part(f"Body.get{name}", packet) - packet for name in ("Header", "Payload", "Metadata")
    ]
    assert places == [0, HEADER - 2, HEADER + 28]
    part("Packet.setNetwork", packet, 0x41)
    assert part("Packet.getNetwork", packet) == part.byte(packet + HEADER - 2) == 0x41
    for lqi, is_good in ((105, False), (106, True), (110, True)):
        part.board.program(packet + HEADER + 28, bytes([256 - 40, lqi]))
        assert (part("Packet.getRssi", packet), part("Packet.getLqi", packet)) == (-40, lqi)
        assert part("LinkPacketMetadata.highChannelQuality", packet) == is_good
