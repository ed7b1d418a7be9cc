cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.words cimport Words

cdef long STALE, SENSITIVITY, STRONG, LONGEST_SILENCE

@cython.final
cdef class Neighbours:
    cdef long[7] id, reading, health, silence, shared, link, mismatch, gap, offset, spread
    cdef bint[7] paired, mover, voter
    cdef long[7] step, strength, vote, doubt, close
    cdef Rank steps, estimates, votes
    cdef long consensus, motion, voters, distrusted, air, discord

    cdef void exchange(self, Words words) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef long find(self, long mote) noexcept nogil
    cdef long admit(self, long mote) noexcept nogil
    cdef void hear(self, long j, long reading, long rssi, long health) noexcept nogil
    @cython.locals(travel=long)
    cdef void survey_steps(self) noexcept nogil
    @cython.locals(known=bint)
    cdef void survey_levels(self, long accepted) noexcept nogil
    @cython.locals(least=long, distance=long)
    cdef void weigh_votes(self) noexcept nogil
    @cython.locals(spread=long, mismatch=long)
    cdef void learn(self, long y, long step, long threshold, bint in_learning) noexcept nogil
