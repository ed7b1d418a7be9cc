"""One component on an emulated mote, with the test in the place of all that it is wired to."""

from hil.emulator import Network
from tests.runtime.isolated.harness import MOST_ARGUMENTS, SCRATCH_BYTES, SET_REGISTER, VALUE_BYTES

SUCCESS, FAIL, ESIZE, ECANCEL, EOFF, EBUSY, EINVAL, ERETRY, ERESERVE, EALREADY, ENOMEM = range(11)
STEP_S, SETTLING_S, DEADLINE_S = 50e-6, 0.002, 2
MAILBOX_BYTES = (2 + MOST_ARGUMENTS) * VALUE_BYTES
_SIGNED_BITS = {"int8_t": 8, "int16_t": 16, "int": 16, "int32_t": 32}


def _typed(kind, value):
    half = 1 << _SIGNED_BITS.get(kind, 8 * VALUE_BYTES + 1) - 1
    return (value + half) % (2 * half) - half


class Part:
    """Call it with the name of a command or event, and the arguments. Bytes go by pointer.

    `answers` has what each stub returns, or a function of its arguments. The default is 0.
    """

    def __init__(self, image, functions, answers=(), id=1):
        self.network = Network({id: (0, 0)}, seed=1)
        self.board, self.answers = self.network.boards[id], dict(answers)
        self._functions, self._calls = functions, []
        self._numbers = {each.name: n for n, each in enumerate(functions, 1)}
        self._asked, self._stub, self._free = (
            image.symbols[f"BenchP__{name}"] for name in ("asked", "stub", "scratch")
        )
        self._end = self._free + SCRATCH_BYTES
        self.board.load(image.for_node(id).segments)
        self.run(0.1, step=0.01)

    def __call__(self, name, *arguments, settle=SETTLING_S):
        function = self._functions[self._numbers[name] - 1]
        assert len(arguments) == len(function.parameters) and not function.is_stub, function
        values = [self.hold(each) if isinstance(each, bytes) else each for each in arguments]
        result = self._ask(self._numbers[name], *values)
        self.run(settle)
        return None if function.result == "void" else _typed(function.result, result)

    def set_register(self, address, value):
        self._ask(SET_REGISTER, address, value)

    def _ask(self, number, *values):
        self._write(self._asked, number, 0, *values)
        deadline = self.network.now + DEADLINE_S
        while self.word(self._asked):
            assert self.network.now < deadline, "the call does not return"
            self.run(STEP_S)
        return self._read(self._asked)[1]

    def run(self, seconds, step=STEP_S):
        """Time that the mote spends waiting for a stub's answer is added."""
        end, deadline = self.network.now + seconds, self.network.now + seconds + DEADLINE_S
        while self.network.now < end:
            assert self.network.now < deadline, f"it goes on calling {self._calls[-1:]}"
            self.network.run(self.network.now + step)
            if self.word(self._stub):
                number, _, *values = self._read(self._stub)
                self._answer(self._functions[number - 1], values)
                end += 2 * STEP_S * (seconds > STEP_S)

    def _read(self, mailbox):
        """A function's number, its result, and its arguments."""
        data, places = self.board.peek(mailbox, MAILBOX_BYTES), range(0, MAILBOX_BYTES, VALUE_BYTES)
        return [int.from_bytes(data[at : at + VALUE_BYTES], "little") for at in places]

    def _write(self, mailbox, *values):
        data = b"".join(int(value).to_bytes(VALUE_BYTES, "little", signed=True) for value in values)
        self.board.program(mailbox, data.ljust(MAILBOX_BYTES, b"\0"))

    def _answer(self, function, values):
        arguments = list(map(_typed, function.parameters, values))
        if function.result in ("void", "error_t"):
            self._calls.append((function.name, *arguments))
        answer = self.answers.get(function.name, 0)
        result = (answer(*arguments) if callable(answer) else answer) or 0
        self._write(self._stub, 0, result)

    def hold(self, data):
        """Gives the address of a copy in the mote's RAM."""
        address, self._free = self._free, self._free + len(data) + len(data) % 2
        assert self._free <= self._end, "the mote has no room for more arguments"
        self.board.program(address, data)
        return address

    def byte(self, address):
        return self.board.peek(address, 1)[0]

    def word(self, address):
        return int.from_bytes(self.board.peek(address, 2), "little")

    def took(self, *prefixes):
        """The stubs that were called since the last time, but for those that only give a value."""
        calls, self._calls = self._calls, []
        return [call for call in calls if call[0].startswith(prefixes or "")]

    def does(self, name, *arguments, only=()):
        """What `took` gives for that one call."""
        self.took()
        self(name, *arguments)
        return self.took(*([only] if isinstance(only, str) else only))
