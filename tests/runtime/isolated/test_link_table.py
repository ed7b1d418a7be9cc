"""CTP's neighbour table. Costs are in tenths of a transmission (TEP 123)."""

import struct

import pytest

ME, NONE = 300, 0xFFFF


@pytest.fixture
def table(isolate):
    part = isolate("CtpNeighboursP", {"AMPacket.address": ME}, CTP_NEIGHBOURS=3)
    part.packet = part.hold(bytes(44))
    return part


def beacon(table, source, etx, lqi=110, sequence=0, parent=1, keep=0):
    table.answers |= {"AMPacket.source": source, "CC2420Packet.getLqi": lqi}
    table.board.program(table.packet + 12, struct.pack(">BBBHH", 0, sequence, 0, parent, etx))
    table("Table.heardBeacon", table.packet, keep, settle=0)
    return table("Table.costVia", source, settle=0)


def data(table, source, etx, to=1):
    table.answers |= {"AMPacket.source": source, "AMPacket.destination": to}
    table.board.program(table.packet + 12, struct.pack(">HH", 0, etx))
    return table("Table.heardData", table.packet, 0, settle=0), table("Table.costVia", source)


def send(table, to, acknowledgements):
    estimated = [table("Table.sentTo", to, each, settle=0) for each in acknowledgements]
    assert estimated == [n % 5 == 4 for n in range(len(acknowledgements))]
    return table("Table.linkEtxTo", to)


def test_a_link_is_guessed_from_lqi_and_a_child_or_a_loop_is_no_route(table):
    guesses = {100: 10, 99: 15, 90: 15, 89: 25, 80: 25, 79: 40}
    assert {lqi: beacon(table, 400, 0, lqi) for lqi in guesses} == guesses
    assert [beacon(table, 400, etx) for etx in (1999, 2000)] == [2009, NONE]
    assert [beacon(table, 400, 0, parent=id) for id in (ME, NONE, ME - 256)] == [NONE, NONE, 10]
    assert [data(table, 400, 300) for _ in range(2)] == [(True, 310), (False, 310)]
    assert (data(table, 400, 300, to=ME), data(table, 401, 5)) == ((True, NONE), (True, 15))


@pytest.mark.parametrize(("gap", "cost"), [(1, 10), (2, 11), (4, 14), (10, 21), (11, 10), (0, 10)])
def test_missed_beacons_count_for_an_eighth_unless_the_sender_has_restarted(table, gap, cost):
    assert beacon(table, 400, 0, sequence=250) == 10
    assert beacon(table, 400, 0, sequence=(250 + gap) % 256) == cost


def test_each_five_sends_count_for_a_quarter_and_a_dead_link_revives_when_it_is_heard(table):
    assert not table("Table.sentTo", 400, True) and not table("Table.forgetSends", 400)
    beacon(table, 400, 0)
    assert send(table, 400, [1, 0, 0, 0, 0]) == 20  # a sample of 5 transmissions
    assert send(table, 400, [1] * 5) == 17
    send(table, 400, [1] * 3)
    assert table("Table.forgetSends", 400)
    assert [send(table, 400, [0] * 5) for _ in range(4)] == [25, 44, 70, 103]
    assert (table("Table.costVia", 400), table("Table.cheapest")) == (NONE, NONE)
    assert data(table, 400, 0) == (True, 40)
    assert send(table, 400, [1] * 5) == 32


def test_a_full_table_gives_up_its_dearest_for_one_over_half_a_hop_cheaper(table):
    for id, etx in ((400, 310), (401, 330), (402, 320)):
        beacon(table, id, etx)
    assert table("Table.cheapest") == 400 and not table("Table.insert", 403)
    assert (beacon(table, 403, 325), data(table, 403, 325)) == (NONE, (False, NONE))
    assert table.took() == []
    assert beacon(table, 403, 324) == 334 and table.took() == [("evicted", 401)]
    assert beacon(table, 404, 300, keep=403) == 310 and table.took() == [("evicted", 402)]
    assert table("Table.pin", 403, True) and not table("Table.pin", 402, True)
    assert beacon(table, 405, 300) == 310 and table.took() == [("evicted", 400)]
    assert table("Table.pin", 403, False) and table("Table.cheapest") == 405
    assert beacon(table, 406, 0) == 10 and table.took() == [("evicted", 403)]
    assert [(table("Table.address", n), table("Table.linkEtx", n)) for n in range(4)] == [
        *((405, 10), (406, 10), (404, 10), (NONE, NONE))
    ]


def test_an_inserted_neighbour_has_a_doubtful_link_and_no_route(table):
    assert table("Table.insert", 400) and table("Table.insert", 400) and table("Table.count") == 1
    assert [table("Table.linkEtxTo", id) for id in (400, 400 - 256)] == [40, NONE]
    assert table("Table.cheapest") == NONE
