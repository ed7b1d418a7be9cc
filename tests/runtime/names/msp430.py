"""What TI's names stand for, from the MSP430F1611's datasheet and the family's user's guide."""


def registers(start, size, names):
    """Side by side from `start`."""
    return {name: (start + size * n, size) for n, name in enumerate(names.split())}


def numbered(pattern, count):
    return " ".join(pattern.format(n) for n in range(count))


def bits(names):
    """From bit 0 up, with "-" for a bit that has no name here."""
    return {name: 1 << n for n, name in enumerate(names.split()) if name != "-"}


def counting(names, start=0):
    return {name: n for n, name in enumerate(names.split(), start) if name != "-"}


def values(name, lowest_bit, width):
    return {f"{name}_{n}": n << lowest_bit for n in range(1 << width)}


def field(name, lowest_bit, width):
    """Its values, and each of its bits."""
    return values(name, lowest_bit, width) | {
        f"{name}{n}": 1 << lowest_bit + n for n in range(width)
    }


def merged(*tables):
    return {name: value for table in tables for name, value in table.items()}


def _usart(n, start):
    old = f"UCTL{n} UTCTL{n} URCTL{n} UMCTL{n} UBR0{n} UBR1{n} RXBUF{n} TXBUF{n}"
    new = " ".join(
        f"U{n}{name}" for name in ["CTL", "TCTL", "RCTL", "MCTL", "BR0", "BR1", "RXBUF", "TXBUF"]
    )
    return registers(start, 1, old) | registers(start, 1, new)


def _port(n, start):
    names = "IN OUT DIR IFG IES IE SEL" if n < 3 else "IN OUT DIR SEL"
    return registers(start, 1, " ".join(f"P{n}{name}" for name in names.split()))


REGISTERS = merged(
    registers(0x00, 1, "IE1 IE2 IFG1 IFG2 ME1 ME2"),
    *map(_port, range(1, 7), (0x20, 0x28, 0x18, 0x1C, 0x30, 0x34)),
    registers(0x55, 1, "SVSCTL DCOCTL BCSCTL1 BCSCTL2 CACTL1 CACTL2 CAPD"),
    _usart(0, 0x70),
    _usart(1, 0x78),
    registers(0x80, 1, numbered("ADC12MCTL{}", 16)),
    registers(0x11E, 2, "TBIV WDTCTL DMACTL0 DMACTL1"),
    registers(0x128, 2, "FCTL1 FCTL2 FCTL3 TAIV MPY MPYS MAC MACS OP2 RESLO RESHI SUMEXT"),
    registers(0x140, 2, numbered("ADC12MEM{}", 16)),
    registers(0x160, 2, "TACTL " + numbered("TACCTL{}", 3)),
    registers(0x170, 2, "TAR " + numbered("TACCR{}", 3)),
    registers(0x180, 2, "TBCTL " + numbered("TBCCTL{}", 7)),
    registers(0x190, 2, "TBR " + numbered("TBCCR{}", 7)),
    registers(0x1A0, 2, "ADC12CTL0 ADC12CTL1 ADC12IFG ADC12IE ADC12IV"),
    registers(0x1C0, 2, "DAC12_0CTL DAC12_1CTL"),
    registers(0x1C8, 2, "DAC12_0DAT DAC12_1DAT"),
    registers(0x1E0, 2, numbered("DMA{0}CTL DMA{0}SA DMA{0}DA DMA{0}SZ", 3)),
    {"ADC12MCTL[3]": (0x83, 1), "ADC12MEM[3]": (0x146, 2)},
)
"""The address of each, and its size."""

BITS = merged(
    bits("- - - GIE CPUOFF OSCOFF SCG0 SCG1"),
    {f"LPM{n}_bits": value for n, value in enumerate((0x10, 0x50, 0x90, 0xD0, 0xF0))},
    bits(" ".join(f"BIT{n:X}" for n in range(16))),
    bits("WDTIE OFIE - - NMIIE ACCVIE URXIE0 UTXIE0"),
    bits("WDTIFG OFIFG - - NMIIFG - URXIFG0 UTXIFG0"),
    bits("- - - - URXE1 UTXE1 URXE0 UTXE0"),
    bits("- - - - USPIE1 - USPIE0"),
    bits("- - - - URXIE1 UTXIE1"),
    bits("- - - - URXIFG1 UTXIFG1"),
    bits("WDTIS0 WDTIS1 WDTSSEL WDTCNTCL WDTTMSEL WDTNMI WDTNMIES WDTHOLD"),
    {"WDTPW": 0x5A00, "FRKEY": 0x9600, "FWKEY": 0xA500},
    counting("WDT_MRST_32 WDT_MRST_8 WDT_MRST_0_5 WDT_MRST_0_064", 0x5A08),
    counting("WDT_ARST_1000 WDT_ARST_250 WDT_ARST_16 WDT_ARST_1_9", 0x5A0C),
    counting("WDT_MDLY_32 WDT_MDLY_8 WDT_MDLY_0_5 WDT_MDLY_0_064", 0x5A18),
    counting("WDT_ADLY_1000 WDT_ADLY_250 WDT_ADLY_16 WDT_ADLY_1_9", 0x5A1C),
    bits("MOD0 MOD1 MOD2 MOD3 MOD4 DCO0 DCO1 DCO2"),
    bits("RSEL0 RSEL1 RSEL2 - - - XTS XT2OFF") | field("DIVA", 4, 2),
    bits("DCOR - - SELS") | field("DIVS", 1, 2) | field("DIVM", 4, 2) | field("SELM", 6, 2),
    bits("SWRST MM SYNC LISTEN CHAR SPB PEV PENA") | bits("I2CEN MST - - - I2C"),
    bits("TXEPT STC TXWAKE URXSE SSEL0 SSEL1 CKPL CKPH"),
    bits("RXERR RXWAKE URXWIE URXEIE BRK OE PE FE"),
    bits("TAIFG TAIE TACLR") | field("MC", 4, 2) | field("ID", 6, 2) | field("TASSEL", 8, 2),
    bits("TBIFG TBIE TBCLR") | field("TBSSEL", 8, 2) | field("CNTL", 11, 2),
    bits("CCIFG COV OUT CCI CCIE - - - CAP - SCCI SCS") | field("OUTMOD", 5, 3),
    field("CLLD", 9, 2) | field("CCIS", 12, 2) | field("CM", 14, 2),
    bits("ADC12SC ENC ADC12TOVIE ADC12OVIE ADC12ON REFON REF2_5V MSC"),
    values("SHT0", 8, 4) | values("SHT1", 12, 4),
    bits("ADC12BUSY - - - - - - - ISSH SHP") | field("CONSEQ", 1, 2) | field("ADC12SSEL", 3, 2),
    field("ADC12DIV", 5, 3) | field("SHS", 10, 2) | values("CSTARTADD", 12, 4),
    values("INCH", 0, 4) | field("SREF", 4, 3) | {"EOS": 0x80},
    bits("DAC12GRP DAC12ENC DAC12IFG DAC12IE DAC12DF - - - DAC12IR DAC12CALON - - DAC12RES"),
    field("DAC12AMP", 5, 3) | field("DAC12LSEL", 10, 2) | field("DAC12SREF", 13, 2),
    bits("DMAREQ DMAABORT DMAIE DMAIFG DMAEN DMALEVEL DMASRCBYTE DMADSTBYTE"),
    field("DMASRCINCR", 8, 2) | field("DMADSTINCR", 10, 2) | field("DMADT", 12, 3),
    *(values(f"DMA{n}TSEL", 4 * n, 4) for n in range(3)),
    bits("- ERASE MERAS - - - WRT BLKWRT") | bits("BUSY KEYV ACCVIFG WAIT LOCK EMEX"),
    bits("FN0 FN1 FN2 FN3 FN4 FN5") | field("FSSEL", 6, 2),
)

VECTORS = merged(
    counting("DACDMA PORT2 USART1TX USART1RX PORT1 TIMERA1 TIMERA0 ADC12 USART0TX USART0RX WDT"),
    counting("COMPARATORA TIMERB1 TIMERB0 NMI", 11),
    counting("- - UART1TX UART1RX - - - ADC UART0TX UART0RX"),
)
"""In words from 0xFFE0."""
