cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

@cython.final
cdef class Rank:
    cdef int[8] values
    cdef int count, low, middle, high

    @cython.locals(i=int, held=int)
    cdef inline void add(self, int value) noexcept nogil
    @cython.locals(n=int)
    cdef void finish(self, int towards) noexcept nogil

@cython.final
cdef class Neighbours:
    cdef int[7] id, reading, health, silence, shared, link, mismatch, gap, offset, spread
    # These last for one sample.
    cdef int[7] paired, step, strength, is_mover, is_voter, vote, doubt, close
    cdef Rank steps, estimates, votes
    cdef int consensus, motion, voters, distrusted, air, discord

    cdef void exchange(self, Words words) noexcept nogil
    @cython.locals(least=int, j=int)
    cdef bint is_possible(self) noexcept nogil
    cdef void give(self, int j, int mote) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef int slot_of(self, int mote) noexcept nogil
    @cython.locals(quietest=int, j=int)
    cdef int spare_slot(self) noexcept nogil
    cdef void hear(self, int j, int reading, int rssi, int health) noexcept nogil
    cdef void survey(self, int accepted) noexcept nogil
    @cython.locals(pairs=int, moved=int, j=int)
    cdef void _survey_steps(self) noexcept nogil
    @cython.locals(j=int, is_known=bint)
    cdef void _survey_levels(self, int accepted) noexcept nogil
    @cython.locals(least_doubt=int, j=int, weight=int, level=int, distance=int)
    cdef void _weigh_votes(self) noexcept nogil
    @cython.locals(j=int, shared=int, gap=int, d=int, rate=int, difference=int)
    cdef void learn(self, Sensor sensor) noexcept nogil
