cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.words cimport Words

cdef long MAX_THRESHOLD, FREEZING, PEAK

@cython.final
cdef class Sensor:
    cdef long learning, threshold, samples, missed, run, longest, age
    cdef long previous, accepted, track, jump, owed, base, was_faulty, mirrored, lowest, highest
    cdef long mean[18]
    cdef bint in_learning, repaid
    cdef long y, expected, step, miss, residual, quick, fit

    cdef void exchange(self, Words words) noexcept nogil
    cdef void begin(self, long y) noexcept nogil
    cdef long outside(self, long level) noexcept nogil
    cdef void compare(self, long expected, Neighbours neighbours, long health) noexcept nogil
    @cython.locals(scaled=long)
    cdef long gain_fit(self, long estimate) noexcept nogil
    @cython.locals(leapt=bint)
    cdef void note_jump(self, bint faulty, long health, long estimate) noexcept nogil
    cdef void learn_means(self, long air, const short *x, bint faulty) noexcept nogil
    cdef void follow_mean(self, long i, long value, long rate) noexcept nogil
    cdef void follow_peak(self, long i, long value, long rate, long way) noexcept nogil
    @cython.locals(settling=bint)
    cdef void end(self, bint faulty) noexcept nogil
