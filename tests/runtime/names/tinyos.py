"""What applications and other motes count on: TinyOS's constants and layouts, and the chips'."""

from tests.runtime.names.msp430 import bits, counting, merged, numbered


def named(prefix, table):
    return {prefix + name: value for name, value in table.items()}


CONSTANTS = merged(
    counting("SUCCESS FAIL ESIZE ECANCEL EOFF EBUSY EINVAL ERETRY ERESERVE EALREADY ENOMEM ENOACK"),
    {"ELAST": 11, "AM_BROADCAST_ADDR": 0xFFFF, "TOS_BCAST_ADDR": 0xFFFF, "TOS_AM_GROUP": 0x22},
    {"TOSH_DATA_LENGTH": 28, "IEEE_EUI64_LENGTH": 8, "SEEK_BEGINNING": 0, "TOS_NODE_ID": 1},
    bits("LEDS_LED0 LEDS_LED1 LEDS_LED2") | counting("BUTTON_RELEASED BUTTON_PRESSED"),
    named("PLATFORM_LED_", counting("RED GREEN BLUE COUNT")),
    named("MSP430_POWER_", counting("ACTIVE " + numbered("LPM{}", 5))),
    {"mcombine(1, 4)": 1, "mcombine(4, 1)": 1},
    # TEPs 105, 113, 123 and 133.
    {"LPL_DEF_LOCAL_WAKEUP": 0, "LPL_DEF_REMOTE_WAKEUP": 0, "DELAY_AFTER_RECEIVE": 100},
    {"MAX_LPL_CCA_CHECKS": 400, "RECEIVE_HISTORY_SIZE": 4, "TINYOS_6LOWPAN_NETWORK_ID": 0x3F},
    {"HDLC_FLAG_BYTE": 0x7E, "HDLC_CTLESC_BYTE": 0x7D, "TOS_SERIAL_ACTIVE_MESSAGE_ID": 0},
    named("SERIAL_PROTO_", counting("ACK PACKET_ACK PACKET_NOACK", 67)),
    named("AM_COLLECTION_", counting("DATA CONTROL DEBUG", 20)),
    named("AM_CTP_", counting("ROUTING DATA DEBUG", 0x70)),
    {"CTP_OPT_PULL": 0x80, "CTP_OPT_ECN": 0x40, "CTP_OPT_ALL": 0xFF},
    named("NET_C_FE_", counting("MSG_POOL_EMPTY SEND_QUEUE_FULL NO_ROUTE", 0x10)),
    named("NET_C_FE_", counting("SENT_MSG RCV_MSG FWD_MSG DST_MSG", 0x20)),
    named("NET_C_TREE_", counting("NO_ROUTE NEW_PARENT ROUTE_INFO SENT_BEACON RCV_BEACON", 0x30)),
    counting("NET_C_DBG_1 NET_C_DBG_2 NET_C_DBG_3", 0x40) | {"NET_C_DEBUG_STARTED": 0xDE},
    {"AM_DISSEMINATION_MESSAGE": 0x60, "AM_TIMESYNCMSG": 0x3D, "TIMESYNC_AM_FTSP": 0x3E},
    {"TIMESYNC_RATE": 10, "TIMESYNCMSG_LEN": 9, "TS_TIMER_MODE": 0, "TS_USER_MODE": 1},
    # IEEE 802.15.4.
    {"IEEE154_BROADCAST_ADDR": 0xFFFF, "IEEE154_LINK_MTU": 127},
    named("IEEE154_FCF_", counting("FRAME_TYPE - - SECURITY_ENABLED FRAME_PENDING ACK_REQ")),
    named("IEEE154_FCF_", {"INTRAPAN": 6, "DEST_ADDR_MODE": 10, "SRC_ADDR_MODE": 14}),
    named("IEEE154_TYPE_", counting("BEACON DATA ACK MAC_CMD - - - MASK")),
    named("IEEE154_ADDR_", counting("NONE - SHORT EXT") | {"MASK": 3}),
    # The CC2420.
    named("CC2420_", counting("SNOP SXOSCON STXCAL SRXON STXON STXONCCA SRFOFF SXOSCOFF")),
    named("CC2420_", counting("SFLUSHRX SFLUSHTX SACK SACKPEND SRXDEC STXENC SAES", 8)),
    named("CC2420_", counting("MAIN MDMCTRL0 MDMCTRL1 RSSI SYNCWORD TXCTRL RXCTRL0 RXCTRL1", 0x10)),
    named("CC2420_", counting("FSCTRL SECCTRL0 SECCTRL1 BATTMON IOCFG0 IOCFG1 MANFIDL", 0x18)),
    named("CC2420_", counting("MANFIDH FSMTC MANAND MANOR AGCCTRL AGCTST0 AGCTST1 AGCTST2", 0x1F)),
    named("CC2420_", counting(numbered("FSTST{}", 4) + " RXBPFTST FSMSTATE ADCTST DACTST", 0x27)),
    named("CC2420_", {"TOPTST": 0x2F, "TXFIFO": 0x3E, "RXFIFO": 0x3F}),
    named("CC2420_", {"DEF_CHANNEL": 26, "DEF_RFPOWER": 31, "INVALID_TIMESTAMP": 2**31}),
    named("CC2420_STATUS_", bits("- RSSI_VALID LOCK TX_ACTIVE ENC_BUSY TX_UNDERFLOW")),
    {"CC2420_STATUS_XOSC16M_STABLE": 0x40},
    # The SHT11 and the M25P80.
    named("SHT11_STATUS_", bits("LOW_RES_BIT NO_RELOAD_BIT HEATER_ON_BIT - - - LOW_BATTERY_BIT")),
    {"SHT11_HUMIDITY_BITS": 12, "SHT11_TEMPERATURE_BITS": 14},
    named("STM25P_", {"NUM_SECTORS": 16, "SECTOR_SIZE": 65536, "SECTOR_SIZE_LOG2": 16}),
    named("STM25P_", {"PAGE_SIZE": 256, "PAGE_SIZE_LOG2": 8}),
    # The values of the MSP430's fields.
    named("MSP430TIMER_CM_", counting("NONE RISING FALLING BOTH")),
    named("MSP430TIMER_", counting("STOP_MODE UP_MODE CONTINUOUS_MODE UPDOWN_MODE")),
    named("MSP430TIMER_", counting("TACLK ACLK SMCLK INCLK") | {"TBCLK": 0}),
    named("MSP430TIMER_CLOCKDIV_", counting("1 2 4 8")),
    counting(numbered("INPUT_CHANNEL_A{}", 8) + " EXTERNAL_REF_VOLTAGE_CHANNEL"),
    {"TEMPERATURE_DIODE_CHANNEL": 10, "SUPPLY_VOLTAGE_HALF_CHANNEL": 11},
    named("REFERENCE_", counting("AVcc_AVss VREFplus_AVss VeREFplus_AVss - AVcc_VREFnegterm")),
    named("REFERENCE_", counting("VREFplus_VREFnegterm VeREFplus_VREFnegterm", 5)),
    named("REFVOLT_LEVEL_", counting("1_5 2_5") | {"NONE": 0}),
    named("SHT_SOURCE_", counting("ADC12OSC ACLK MCLK SMCLK")),
    named("SAMPCON_SOURCE_", counting("TACLK ACLK SMCLK INCLK")),
    {"SHT_CLOCK_DIV_8": 7, "SAMPLE_HOLD_1024_CYCLES": 12, "SAMPCON_CLOCK_DIV_8": 3},
)

_RATES = {
    "32KHZ": {1200: 0x1B94, 1800: 0x1284, 2400: 0x0D6D, 4800: 0x0677, 9600: 0x0329},
    "1MHZ": {1200: 0x3697B, 1800: 0x24655, 2400: 0x1B4DF, 4800: 0xDAAA, 9600: 0x6D44}
    | {19200: 0x36B5, 38400: 0x1B94, 57600: 0x1284, 76800: 0x0D6D, 115200: 0x0910, 230400: 0x0455},
}
RATES = {
    f"UBR_{clock}_{baud} * 256L + UMCTL_{clock}_{baud}": setting
    for clock, settings in _RATES.items()
    for baud, setting in settings.items()
}

SIZES = {
    **dict.fromkeys(
        ["bool", "error_t", "am_id_t", "am_group_t", "nx_am_id_t", "collection_id_t"], 1
    ),
    **dict.fromkeys(["am_addr_t", "nx_am_addr_t", "ieee154_saddr_t", "ieee154_panid_t"], 2),
    **dict.fromkeys(["storage_addr_t", "storage_len_t", "storage_cookie_t", "timesync_radio_t"], 4),
    **{"u_int8_t": 1, "u_int16_t": 2, "u_int32_t": 4, "u_int64_t": 8, "ieee_eui64_t": 8},
}

LAYOUTS = {
    "cc2420_header_t": "length:1 fcf:2 dsn:1 destpan:2 dest:2 src:2 network:1 type:1",
    "cc2420_metadata_t": "rssi:1 lqi:1 tx_power:1 ack:1 crc:1 timesync:1 hasTimestamp:1 "
    "timestamp:4 maxRetries:2 retryDelay:2",
    "serial_header_t": "dest:2 src:2 length:1 group:1 type:1",
    "ctp_data_header_t": "options:1 thl:1 etx:2 origin:2 originSeqNo:1 type:1",
    "ctp_routing_header_t": "options:1 parent:2 etx:2",
    "dissemination_message_t": "key:2 seqno:4",
    "TimeSyncMsg": "rootID:2 nodeID:2 seqNum:1 globalTime:4 localTime:4",
    "timesync_footer_t": "type:1 timestamp:4",
    "CollectionDebugMsg": "type:1 data.dbg.a:2 data.dbg.b:2 data.dbg.c:2 seqno:2",
}
"""Each field in order, with its bytes."""

UNION_MEMBERS = [
    "type:1 data.arg:2",
    "type:1 data.msg.msg_uid:2 data.msg.origin:2 data.msg.other_node:2",
    "type:1 data.route_info.parent:2 data.route_info.hopcount:1 data.route_info.metric:2",
]
"""The other ways to read a CollectionDebugMsg."""

BIT_FIELDS = {
    "msp430_compare_control_t": "ccifg cov out cci ccie outmod:3 cap clld:2 scs ccis:2 cm:2",
    "msp430_uctl_t": "swrst mm sync listen clen spb pev pena",
    "msp430_utctl_t": "txept stc txwake urxse ssel:2 ckpl ckph",
    "msp430_urctl_t": "rxerr rxwake urxwie urxeie brk oe pe fe",
    "msp430_uart_config_t": "ubr:16 umctl:8 - mm - listen clen spb pev pena -:3 urxse ssel:2 ckpl "
    "-:3 urxwie urxeie -:4 utxe urxe",
    "adc12memctl_t": "inch:4 sref:3 eos",
    "msp430adc12_channel_config_t": "inch:4 sref:3 ref2_5v adc12ssel:2 adc12div:3 -:3 sht:4 "
    "sampcon_ssel:2 sampcon_id:2",
}
"""From bit 0 up, with each width that is not 1."""

PINS = {
    **{"RED_LED": 54, "GREEN_LED": 55, "YELLOW_LED": 56, "GIO0": 20, "GIO1": 21, "GIO2": 23},
    **{"GIO3": 26, "HUM_SDA": 15, "HUM_SCL": 16, "HUM_PWR": 17, "CC_FIFOP": 10, "CC_FIFO": 13},
    **{"CC_SFD": 41, "RADIO_SFD": 41, "RADIO_CCA": 14},
    **counting("ADC0 ADC1 ADC2 ADC3", 60),
    **counting("SIMO0 SOMI0 UCLK0 UTXD0 URXD0 UTXD1 URXD1", 31),
}
"""The Tmote Sky's. 54 is P5.4."""
