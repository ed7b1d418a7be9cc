# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""The state as 16-bit words."""

from collections.abc import Sequence


class Words:
    """Each part of the detector passes its fields through this in order, and keeps what comes back.

    That is the same value while the state is being saved, and the words' while it is being loaded.
    So each part lists its fields once.
    """

    def __init__(self) -> None:
        self.words = [0] * 277
        self.position = 0
        self.is_loading = False

    def start_saving(self) -> None:
        self.position, self.is_loading = 0, False

    def start_loading(self, words: Sequence[int]) -> None:
        self.words = list(words)
        self.position, self.is_loading = 0, True

    def unsigned_word(self, value: int) -> int:
        position = self.position
        self.position += 1
        if self.is_loading:
            return self.words[position]
        self.words[position] = value & 0xFFFF
        return value

    def word(self, value: int) -> int:
        return ((self.unsigned_word(value) & 0xFFFF) ^ 0x8000) - 0x8000

    def fine(self, value: int) -> int:
        low = self.unsigned_word(value & 0xFFFF)
        return 65536 * self.word(value >> 16) + low

    def each_word(self, values: list[int], count: int) -> None:
        for i in range(count):
            values[i] = self.word(values[i])

    def each_fine(self, values: list[int], count: int) -> None:
        for i in range(count):
            values[i] = self.fine(values[i])

    def checksum(self) -> int:
        total = 0
        for i in range(self.position):
            total = (2 * total + (total >> 15) + self.words[i]) & 0xFFFF
        return total
