"""The USARTs' registers, against the MSP430's user's guide, and the clients of a UART."""

import struct

import pytest

from hil.link import framing
from tests.runtime.isolated.part import EALREADY, EBUSY, EOFF, ESIZE, FAIL, SUCCESS

P3DIR, P3SEL, SWRST = 0x1A, 0x1B, 1
NONE, UART, UART_TX, UART_RX, SPI = range(5)
SMCLK, ACLK = 0x20, 0x10


def uart(ubr=109, umctl=0x44, uctl=0x10, utctl=SMCLK, urctl=0x08, halves=3):
    return struct.pack("<HBBBBBx", ubr, umctl, uctl, utctl, urctl, halves)


@pytest.mark.parametrize(
    ("n", "tx", "rx", "tx_pin"), [(0, 0x80, 0x40, 0x10), (1, 0x20, 0x10, 0x40)]
)
def test_each_half_of_a_uart_has_its_own_pin_and_bits(isolate, n, tx, rx, tx_pin):
    part, enabled, flags, modules = isolate(f"new Msp430UsartRegistersP({n})"), n, 2 + n, 4 + n
    part.set_register(P3DIR, 0xFF)
    for halves, mode in ((3, UART), (1, UART_TX), (2, UART_RX), (0, NONE), (3, UART)):
        part("Usart.setModeUart", uart(uctl=0x34, halves=halves))
        assert [part(f"Usart.{name}") for name in ("getMode", "isUart", "getUctl", "getUrctl")] == [
            *(mode, mode == UART, 0x30, 0x08)
        ]
        assert part.byte(modules) == tx * (halves & 1) + rx * (halves >> 1)
        assert (part.byte(P3SEL), part.byte(P3DIR)) == (tx_pin * halves, 0xFF - 2 * tx_pin)
    assert part.took("PowerEvents")[-1][2] and part.took("Loan.stop") == []
    part.set_register(flags, tx | rx)
    assert (part("Usart.isTxIntrPending"), part("Usart.isRxIntrPending")) == (True, True)
    for command, left in (("clrTxIntr", rx), ("clrRxIntr", tx), ("clrIntr", 0), ("enableIntr", 0)):
        part.set_register(flags, tx | rx)
        part(f"Usart.{command}")
        assert part.byte(flags) & (tx | rx) == left
        assert [part(f"Usart.is{half}IntrPending") for half in ("Tx", "Rx")] == [
            left == tx,
            left == rx,
        ]
    for command, left in (("disableTxIntr", rx), ("disableRxIntr", tx), ("disableIntr", 0)):
        part("Usart.enableIntr"), part(f"Usart.{command}")
        assert part.byte(enabled) == left
    assert part.does("Usart.disableUart") == [] and part("Usart.getMode") == NONE
    part("Usart.enableUart")
    assert (part("Control.start"), part("Usart.getMode")) == (SUCCESS, UART)
    assert part("Control.stop") == SUCCESS and part.took()[-1] == ("Loan.stop",)
    assert (part("Usart.getUctl"), part.byte(modules)) == (0x30 | SWRST, 0)
    assert part.does("Usart.setUctl", 0x14) == [("Loan.start",)] and part("Usart.getMode") == SPI


def test_a_divisor_for_tinyoss_smclk_is_taken_four_times(isolate):
    part = isolate("new Msp430UsartRegistersP(0)")
    for name, value, rate in (
        ("Utctl", ACLK | 1, (0, 0)),
        ("Ubr", 873, (0, 873)),
        ("Umctl", 0x7B, (0x7B, 873)),
        ("Utctl", SMCLK | 1, (0, 4 * 873 + 3)),
        ("Umctl", 0x10, (0xAA, 4 * 873)),
        ("Utctl", ACLK | 1, (0x10, 873)),
        ("Urctl", 0x08, (0x10, 873)),
    ):
        part(f"Usart.set{name}", value)
        assert (part(f"Usart.get{name}"), part.byte(0x73), part.word(0x74)) == (value, *rate)


def test_only_its_holder_may_use_a_uart(isolate):
    part = isolate(
        "new UartClientsP(0)", {"Turn.isOwner": lambda id: id == 2, "ArbiterInfo.userId": 2}
    )
    part.answers |= {
        "Usart.isUartTx": True,
        "Usart.isTxEmpty": True,
        "Msp430UartConfigure.getConfig": 8,
    }
    data, finish = part.hold(b"ab" + bytes(300)), ("finishPacket",)
    commands = [("UartStream.send", data, 2), ("UartStream.receive", data, 2), ("UartByte.send", 7)]
    commands += [(f"UartStream.{how}ableReceiveInterrupt",) for how in ("en", "dis")]
    for name, *arguments in [*commands, ("UartByte.receive", data, 1), ("Resource.release",)]:
        assert part(name, 1, *arguments) == FAIL and part.took() == []
    assert [part(name, 2, data, 0) for name, *_ in commands[:2]] == [FAIL, FAIL]
    assert [part(name, 2, *arguments) for name, *arguments in commands[2:]] == [SUCCESS] * 3
    assert part.took() == [
        finish,
        ("Usart.tx", 7),
        ("Usart.enableRxIntr",),
        ("Usart.disableRxIntr",),
    ]
    assert part.does("ResourceConfigure.configure", 2) == [
        *(finish, ("Usart.setModeUart", 8), ("Usart.enableRxIntr",))
    ]
    assert part.does("ResourceConfigure.unconfigure", 2) == [
        *(finish, ("Usart.resetUsart", True), ("Usart.disableUart",))
    ]
    assert part.does("Interrupts.txDone") == []
    assert part.does("Interrupts.rxDone", 9) == [("UartStream.receivedByte", 2, 9)]
    assert part.does("Resource.immediateRequest", 1) == [("Turn.immediateRequest", 1)]
    assert part.does("Turn.granted", 1) == [("Resource.granted", 1)]
    assert [part("UartStream.receive", 2, data, 2) for _ in range(2)] == [SUCCESS, EBUSY]
    assert part.does("Interrupts.rxDone", 5) == []
    assert part.does("Interrupts.rxDone", 6) == [("UartStream.receiveDone", 2, data, 2, SUCCESS)]
    assert part("UartByte.receive", 2, data, 1) == FAIL
    part.answers["Usart.isUartTx"] = False
    assert part("UartByte.send", 2, 7) == FAIL


def test_uart1_reaches_the_host_at_57600_baud_by_default(isolate):
    part = isolate("new Msp430Uart1C()", unwired="Msp430UartConfigure")
    part.board.configure(57600, "N")
    assert part.does("Resource.request") == [("Resource.granted",)]
    text = part.hold(bytes(range(150)) * 2)
    assert [part("UartStream.send", text, 300) for _ in range(2)] == [SUCCESS, EBUSY]
    assert part("Resource.release") == EBUSY
    part.run(0.06, step=0.002)
    assert part.took() == [("UartStream.sendDone", text, 300, SUCCESS)]
    assert b"".join(data for _, data in part.board.read()) == bytes(range(150)) * 2
    part.board.write(b"x")
    part.run(0.005)
    assert part.took() == [("UartStream.receivedByte", ord("x"))]
    assert (part("Resource.release"), part("Resource.isOwner")) == (SUCCESS, False)


def test_the_packet_link_sends_what_it_accepted_before_it_stops(isolate):
    part, frames = isolate("SerialP", {"Acks.empty": True}), []
    part.answers["Uart.send"] = lambda start, end: frames.append(
        part.board.peek(start, end - start)
    )
    packet = part.hold(bytes(12) + b"\x7e\x7d" * 14)
    assert (part("SplitControl.stop"), part("AMSend.send", 200, 1, packet, 1)) == (EALREADY, EOFF)
    assert part.does("SplitControl.start") == [("Uart.on",), ("SplitControl.startDone", SUCCESS)]
    assert (part("SplitControl.start"), part("AMSend.cancel", 200, packet)) == (EALREADY, FAIL)
    assert [part("AMSend.send", 200, 300, packet, n) for n in (29, 28, 1)] == [
        ESIZE,
        SUCCESS,
        EBUSY,
    ]
    assert [part(f"SplitControl.{each}") for each in ("stop", "stop", "start")] == [0, 0, EBUSY]
    assert part.does("Uart.sent") == [
        ("AMSend.sendDone", 200, packet, SUCCESS),
        ("Uart.off",),
        ("SplitControl.stopDone", SUCCESS),
    ]
    (sent,) = framing.Deframer().feed(b"".join(frames))
    assert (sent.am_type, sent.payload) == (200, b"\x7e\x7d" * 14)
    assert frames[0][:5] == bytes([0x7E, 0x45, 0, 1, 44]) and part("SplitControl.stop") == EALREADY


def test_each_logged_event_of_ctp_has_its_own_fields_and_the_next_number(isolate):
    part = isolate("UARTDebugSenderP", {"SendQueue.maxSize": 2})
    packet = part.answers["MessagePool.get"] = part.answers["SendQueue.head"] = part.hold(bytes(44))
    events = [
        ("", (), ">6x"),
        ("Simple", (999,), ">H4x"),
        ("Msg", (999, 300, 301), ">3H"),
        ("Dbg", (999, 998, 997), ">3H"),
        ("Route", (300, 200, 0x1234), ">HBHx"),
    ]
    for number, (kind, values, layout) in enumerate(events):
        assert part.does(f"Log.logEvent{kind}", 0x31, *values) == [
            ("SendQueue.enqueue", packet),
            ("UARTSend.send", 0xFFFF, packet, 9),
        ]
        right = b"\x31" + struct.pack(layout, *values) + number.to_bytes(2)
        assert part.board.peek(packet + 12, 9) == right
    part.answers |= {"SendQueue.dequeue": 8, "SendQueue.size": 2}
    assert part("Log.logEvent", 1) == FAIL
    assert [call[:2] for call in part.does("UARTSend.sendDone", packet, SUCCESS)] == [
        *(("MessagePool.put", 8), ("UARTSend.send", 0xFFFF))
    ]
    part.answers |= {"SendQueue.size": 1, "MessagePool.get": 0, "SendQueue.empty": True}
    assert part.does("Log.logEvent", 1) == [] and part("Log.logEvent", 1) == FAIL


def test_half_a_frame_is_forgotten_when_the_port_is_started_again(isolate):
    part, delivered = isolate("SerialP", {"Acks.empty": True}), []
    part.answers["Receive.receive"] = lambda type, at, *_: delivered.append(type) or at
    request = framing.encode(framing.Request(0, framing.Packet(9, b"ab")))
    for data in (request[:-1], request[-1:], request[:4] + b"\x7d", request[1:]):
        part("SplitControl.start")
        for byte in data:
            part("Uart.received", byte, settle=0)
        part("SplitControl.stop")
        assert delivered == [9] * (data == request[1:])
