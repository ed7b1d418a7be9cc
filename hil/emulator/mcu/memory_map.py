# compile: joined
"""The MSP430F1611's memory and its interrupt vectors."""

import cython

MIRROR_START, MIRROR_END = 0x0200, 0x0A00
ROM_START, INFO_START, RAM_START, RAM_END = 0x0C00, 0x1000, 0x1100, 0x3900
FLASH_START, VECTORS, MEMORY_SIZE = 0x4000, 0xFFE0, 0x10000
IE1, IE2, IFG1, IFG2, ME1, ME2 = range(6)

# A higher vector goes first.
DMA_VECTOR, PORT2_VECTOR, USART1_TX_VECTOR, USART1_RX_VECTOR, PORT1_VECTOR = range(5)
TIMER_A1_VECTOR, TIMER_A0_VECTOR, ADC_VECTOR, USART0_TX_VECTOR, USART0_RX_VECTOR = range(5, 10)
WATCHDOG_VECTOR, TIMER_B1_VECTOR, TIMER_B0_VECTOR, RESET_VECTOR = 10, 12, 13, 15


@cython.cfunc
@cython.inline
def in_ram(address: int) -> bool:
    return address >= RAM_START and address < RAM_END


@cython.cfunc
@cython.inline
def is_plain_memory(address: int) -> bool:
    """Whether it is in RAM or main flash, where reading has no other effect."""
    if cython.likely(in_ram(address)):
        return True
    return address >= FLASH_START


@cython.cfunc
def in_flash(address: int) -> bool:
    return address >= FLASH_START or (address >= INFO_START and address < RAM_START)
