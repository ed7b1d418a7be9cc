"""What the drivers put on the pins and buses, against the datasheets and the board's schematic."""

import struct

import pytest

from tests.runtime.isolated.part import EBUSY, EINVAL, ENOMEM, FAIL, SUCCESS

P1IE, P3OUT, P3DIR, P3SEL, P4OUT, ME1, ME2, IE2 = 0x25, 0x19, 0x1A, 0x1B, 0x1D, 0x04, 0x05, 0x01
U0CTL, U1CTL = 0x70, 0x78


def test_at_rest_every_pin_that_nothing_drives_is_an_output_and_each_chip_is_deselected(isolate):
    part = isolate("new NoPinC()")
    ports = {0x21: b"\0\xe0", 0x29: b"\x30\x7b", 0x19: b"\0\xff", 0x1D: b"\xdd\xfd"}
    ports |= {0x31: b"\xff\xff", 0x35: b"\0\xff"}
    assert {out: part.board.peek(out, 2) for out in ports} == ports


def test_the_spi_bus_runs_at_half_of_smclk_and_is_let_go_while_it_is_lent(isolate):
    part = isolate("SpiP", beside='enum { SHARED = unique("HplMsp430Usart0C") };')

    def state():
        return part("Spi.isOn"), part.byte(P3SEL), part.byte(P3DIR), part.byte(ME1)

    part.set_register(P3SEL, 0x01)
    for address in (0x73, 0x75):
        part.set_register(address, 9)
    on, off = (True, 0x0F, 0xFB, 0x40), (False, 0x01, 0xFF, 0)
    for _ in range(2):
        part("Spi.on")
        assert state() == on and part.byte(U0CTL) == 0x16 and part.byte(U0CTL + 1) | 1 == 0xA3
        assert part.board.peek(U0CTL + 3, 3) == b"\0\2\0"
    assert (part("Loan.start"), state()) == (SUCCESS, (True, 0x01, 0xFB, 0))
    assert (part("Loan.stop"), state()) == (SUCCESS, on)
    for name in ("Spi.off", "Spi.off", "Loan.start", "Loan.stop"):
        part(name)
        assert state() == off and part.byte(U0CTL) == 0x17


def test_the_packet_links_uart_is_8n1_and_lets_its_pins_go(isolate):
    part = isolate("UartP")
    part.set_register(P3SEL, 0x01)
    for address in (U1CTL + 2, U1CTL + 5):
        part.set_register(address, 8)
    registers = (U1CTL, P3SEL, P3DIR, ME2, IE2)
    for name, right in (("on", [0x10, 0xC1, 0x7F, 0x30, 0x10]), ("off", [0x11, 0x01, 0xFF, 0, 0])):
        for _ in range(2):
            assert part.does(f"Uart.{name}")[0][2] == (name == "on")
            assert list(map(part.byte, registers)) == right
    assert part.board.peek(U1CTL + 2, 4) == bytes([0, 0x4A, 36, 0])
    arrived = [len(part.does("Interrupts.rxDone", byte)) for byte in (1, 0x7E, *[2] * 62)]
    assert arrived == [0, 2, *[0] * 61, 62]


def test_plain_bytes_go_to_the_host_at_115200_baud(isolate):
    part = isolate("PlatformSerialC")
    assert [part(f"StdControl.{name}") for name in ("stop", "start", "start")] == [SUCCESS] * 3
    assert part("UartByte.send", ord("x")) == SUCCESS
    assert [data for _, data in part.board.read()] == [b"x"]
    assert (part("StdControl.stop"), part("UartByte.send", 1)) == (SUCCESS, FAIL)


def test_the_radios_commands_are_the_datasheets(isolate):
    part, bus = isolate("CC2420ChipP"), []
    part.status = 0
    part.answers["Spi.exchange"] = lambda byte: (
        bus.append((byte, part.byte(P4OUT) & 4)) or part.status
    )

    def sent(name, *arguments):
        bus.clear()
        result = part(f"Chip.{name}", *arguments)
        assert part.byte(P4OUT) & 4 and not any(deselected for _, deselected in bus)
        return result, bytes(byte for byte, _ in bus).hex(" ")

    rssi = part.hold(b"\0")
    assert sent("configure") == sent("readRssi", rssi) == sent("isTransmitting") == (False, "00")
    assert sent("transmit", False) == (False, "04 00") and part.took() == []
    assert sent("listen", 26) == (None, "06 18 41 b0 03")
    assert sent("readFrame", 0x3000) == (False, "7f 00 08 08")
    assert sent("overwrite", 9, rssi, 4) == (None, "89 00") and part.took() == [
        ("Spi.write", rssi, 4)
    ]
    part.status = 0x4A
    assert sent("readRssi", rssi) == (True, "00 53 00 00") and part.byte(rssi) == 0x4A
    assert sent("configure")[0] and part.byte(P1IE) == 1 and part.took()[-1][2]
    packet = bytes([20, *[0] * 41])
    assert sent("load", packet + b"\0") == (None, "09 3e") and part.took()[0][2] == 19
    assert sent("load", packet + b"\x10") == (None, "15 80 f0 09 3e")
    assert sent("transmit", False)[0] and sent("acknowledge") == (True, "0a")
    assert [length for _, length in part.took("PowerEvents")] == [20, 5]
    assert part.does("Chip.powerOff")[0] == ("Spi.off",) and part.byte(P1IE) == 0


def test_the_internal_flash_is_read_in_the_format_that_was_released(isolate):
    part = isolate("InternalFlashC")
    place = part.hold(b"\0")
    for first, second, newest in (
        (0x0F, 0xF0, 2),
        (0xF0, 0x0F, 1),
        (0xE1, 0xD3, 1),
        (0xFF, 0xC3, 2),
    ):
        for start in (0x1000, 0x1080):
            part.board.erase(start, 0x02)
        part.board.program(0x1000, bytes([1] * 127 + [first] + [2] * 127 + [second]))
        assert (part("InternalFlash.read", 126, place, 1), part.byte(place)) == (SUCCESS, newest)
    assert [
        part("InternalFlash.read", at, place, n) for at, n in ((127, 0), (128, 0), (0, 256))
    ] == [0, 1, 1]
    assert part("InternalFlash.write", 1, b"\7", 1) == SUCCESS
    assert part.board.peek(0x1000, 128) == bytes([2, 7] + [2] * 125 + [0xB4])


def test_a_sniffer_listens_on_channels_11_to_26_once_its_chip_is_ready(isolate):
    part = isolate("ListenerP")

    def sniff(channel):
        return part("Sniff.run", bytes([0, channel]), 0x3000)

    assert part.does("Boot.booted") == [("Chip.powerOn",), ("StartUp.startPeriodic", 2)]
    assert [part.does("StartUp.fired") for _ in range(2)] == [[("Chip.startOscillator",)], []]
    assert sniff(11) == ENOMEM
    part.answers["Chip.configure"] = True
    assert part.does("StartUp.fired") == [("StartUp.stop",)]
    assert list(map(sniff, (10, 27, 11, 11, 26, 0))) == [EINVAL] * 2 + [SUCCESS] * 4
    assert part.took() == [("Chip.listen", 11), ("Chip.listen", 26), ("Queue.clear",)]
    for channel, frames, kept in ((0, 3, 0), (11, 3, 3), (11, 7, 5)):
        waiting = [*[True] * frames, False]
        sniff(channel)
        part.answers |= {"Chip.hasFrame": iter(waiting).__next__, "Chip.readFrame": True}
        assert len(part.does("Fifop.fired", only="Queue")) == kept


def test_a_sniffers_queue_splits_long_frames_and_drops_what_has_no_room(isolate):
    part, batches = isolate("FrameQueueP", {"Clock.get": 70_000, "Outbox.put": FAIL}), []
    frame, heading = bytes(range(125)), part.hold(bytes(8))
    data = part.hold(frame)

    def put(size):
        part.board.program(heading, bytes([0] * 6 + [size, 0]))
        part("FrameQueue.put", heading, data, settle=0.0002)

    for _ in range(2):
        part.answers["Outbox.put"] = FAIL
        for size in (*[125] * 49, 119, 118, 1):
            put(size)
        part.answers["Outbox.put"] = lambda at, size: batches.append(part.board.peek(at, size))
        batches.clear()
        for _ in range(101):
            part("OutboxEvents.emptied", settle=0.003)
        lead = (70_000).to_bytes(4) + bytes(6)
        assert batches == [
            lead + bytes([size, at]) + frame[at : min(size, at + 102)]
            for size in (*[125] * 48, 118)
            for at in (0, 102)
        ]
    batches.clear(), part("OutboxEvents.emptied"), put(102), part.run(0.005)
    part("OutboxEvents.emptied")
    assert [len(batch) for batch in batches] == [4 + 8 + 102]


def test_a_watched_sensor_shares_only_a_usable_reading_and_judges_one_at_a_time(isolate):
    part = isolate(
        "new WatchedSensorP(300)", {"Random.rand16": 0xFFFF, "AMSend.getPayload": 0x3000}
    )
    assert part.does("Boot.booted")[0][2] == 300
    for result, value, shared in (
        (FAIL, 9, False),
        (SUCCESS, 0x4000, False),
        (SUCCESS, 0x3FFF, True),
    ):
        assert part.does("Sensor.readDone", result, value) == [
            *[("SendTimer.startOneShot", 127)] * shared,
            ("JudgeTimer.startOneShot", 256),
            ("Read.readDone", result, value),
        ]
    for timer, *done in (("SendTimer", "AMSend.sendDone", 0, 0), ("JudgeTimer", "Detector.done")):
        assert [len(part.does(f"{timer}.fired")) for _ in range(2)] == [1, 0]
        part(*done)
        assert len(part.does(f"{timer}.fired")) == 1


def test_time_on_the_air_is_worked_out_from_each_frames_length(isolate):
    part = isolate("StateTimeP", {"Ticks.get": 70_000})
    for length in [5, 127] * 40:
        part("PowerEvents.transmitted", length, settle=0)
    times = part.hold(bytes(28))
    assert part("StateTime.read", times) == SUCCESS
    sending = int.from_bytes(part.board.peek(times + 20, 4))
    assert sending == pytest.approx(40 * (5 + 12 + 127 + 10) * 32e-6 * 32768, abs=1)


def test_a_silent_sht11_is_powered_off_before_the_next_reader_is_served(isolate):
    part = isolate("Sht11P", beside='enum { A = unique("SensirionSht11C") };')
    part.board.corrupt_sensor_crc(True)
    assert [part("Read.read", reader) for reader in (1, 0, 0)] == [SUCCESS, SUCCESS, EBUSY]
    assert part.took() == [("Timer.startOneShot", 13)]
    part.run(0.012, step=0.004)
    (_, sensor, on), deadline = part.does("Timer.fired")
    assert on and deadline == ("Timer.startOneShot", 400)
    assert part.does("Timer.fired") == [
        ("PowerEvents.switched", sensor, False),
        ("Timer.stop",),
        ("Timer.startOneShot", 13),
        ("Read.readDone", 1, FAIL, 0),
    ]
    assert part.byte(0x21) & 0x80 == 0 and part.does("Ready.fired", only="Read") == []
    assert part.does("Timer.fired") == [("Timer.startOneShot", 13)] and part.byte(0x21) & 0x80


def test_a_watched_sensor_is_judged_with_the_latest_from_each_of_its_seven_lowest_ids(isolate):
    part, judged = isolate("new WatchedSensorP(300)"), []
    part.answers["Detector.judge"] = lambda at: judged.append(part.board.peek(at, 45))

    def hear(id, reading, length=3):
        part.answers |= {"AMPacket.source": id, "CC2420Packet.getRssi": 260 - id}
        assert part("Receive.receive", 999, struct.pack(">HB", reading, id % 3), length) == 999

    for id in (308, 303, 301, 307, 302, 306, 305, 304, 309):
        hear(id, 5)
    for id in range(301, 308):
        hear(id, 0x3FFF)
    hear(300, 0x4000), hear(300, 5, length=2), part("Sensor.readDone", FAIL, 5)
    for _ in range(2):
        part("JudgeTimer.fired"), part("Detector.done")
    heard = [struct.pack(">HHbB", id, 0x3FFF, 260 - id, id % 3) for id in range(301, 308)]
    assert judged[0] == b"\xff\xfe\7" + b"".join(heard) and judged[1][2] == 0
