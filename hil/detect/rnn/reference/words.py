# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""The state as 16-bit words."""

COUNT = 277


class Words:
    """Saves or loads the state, so that each part lists its fields once, in `exchange`.

    Each method takes the next field's value, and gives the value that the field should now have.
    """

    def __init__(self) -> None:
        self.values = [0 for _ in range(COUNT)]
        self.position = 0
        self.loading = False

    def unsigned_word(self, value: int) -> int:
        if self.loading:
            value = self.values[self.position]
        else:
            self.values[self.position] = value & 0xFFFF
        self.position += 1
        return value

    def signed_word(self, value: int) -> int:
        return ((self.unsigned_word(value) & 0xFFFF) ^ 0x8000) - 0x8000

    def unsigned_fine(self, value: int) -> int:
        low = self.unsigned_word(value & 0xFFFF)
        return low + 65536 * self.unsigned_word(value >> 16)

    def signed_fine(self, value: int) -> int:
        low = self.unsigned_word(value & 0xFFFF)
        return low + 65536 * self.signed_word(value >> 16)

    def checksum(self) -> int:
        total = 0
        for i in range(COUNT):
            total = (2 * total + (total >> 15) + self.values[i]) & 0xFFFF
        return total
