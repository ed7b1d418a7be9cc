# compile: joined
"""The Tmote Sky's electrical figures: the one table that estimates and the emulator both use.

docs/reference/current.md gives each one's source. The emulator is compiled with these as constants.
"""

SUPPLY_VOLTS = 3.0
"""Two AA cells. Every current below is at this voltage."""
TINYOS_CLOCK_HZ = 2**22
"""TinyOS's "4 MHz", at which the MCU's currents hold."""

# The lowest supply for each chip. The first is the M25P80's, and the MCU's for writing its own.
FLASH_LOWEST_VOLTS = 2.7
SHT11_LOWEST_VOLTS = 2.4
RADIO_LOWEST_VOLTS = 2.1
MCU_LOWEST_VOLTS = 1.8

# The whole board, with the radio and the sensor off and the M25P80 in deep power-down.
BOARD_ACTIVE_AMPERES = 1.83e-3
BOARD_LPM1_AMPERES = 150e-6
"""LPM0 too."""
BOARD_LPM2_AMPERES = 26.2e-6
BOARD_LPM3_AMPERES = 7.0e-6
"""LPM4 too."""

# What each part draws by itself.
RADIO_POWER_DOWN_AMPERES = 20e-6
RADIO_IDLE_AMPERES = 426e-6
RADIO_LISTENING_AMPERES = 18.8e-3
RADIO_SENDING_AMPERES = (8.5e-3, 9.9e-3, 11.2e-3, 12.5e-3, 13.9e-3, 15.2e-3, 16.5e-3, 17.4e-3)
"""At PA_LEVEL 3 (-25 dBm), 7, and so on to 31 (0 dBm)."""

SHT11_ASLEEP_AMPERES = 0.3e-6
SHT11_MEASURING_AMPERES = 0.55e-3
SHT11_HEATER_AMPERES = 5e-3

M25P80_POWER_DOWN_AMPERES = 1e-6
M25P80_STANDBY_AMPERES = 8e-6
M25P80_READING_AMPERES = 4e-3
M25P80_WRITING_AMPERES = 20e-3

ADC_CONVERTING_AMPERES = 0.8e-3
ADC_REFERENCE_AMPERES = 0.5e-3
LED_AMPERES = 4e-3
