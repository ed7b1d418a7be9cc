cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.words cimport Words

@cython.final
cdef class Sensor:
    cdef int learning, T, samples, missed, run, longest, age, previous, accepted, track
    cdef int jump, owed, base, was_faulty, mirrored, lowest, highest
    cdef int[18] mean
    # These last for one sample.
    cdef int y, small, step, miss, residual, quick, fit, even_rate, peak_rate
    cdef bint in_learning, repaid

    cdef void exchange(self, Words words) noexcept nogil
    cdef bint is_possible(self) noexcept nogil
    cdef void begin(self, int y) noexcept nogil
    cdef void compare(self, int expected, int estimate, int health) noexcept nogil
    @cython.locals(product=int, scaled=int, growth=int)
    cdef int _fit(self, int estimate) noexcept nogil
    cdef int outside(self, int a) noexcept nogil
    cdef int size(self, int a) noexcept nogil
    @cython.locals(leapt=bint)
    cdef void note_leap(self, bint faulty, int estimate, int health) noexcept nogil
    cdef void follow_means(self, const short* x, int air, bint faulty) noexcept nogil
    cdef inline void _follow(self, int i, int value, int least) noexcept nogil
    cdef inline void _follow_high(self, int i, int value) noexcept nogil
    cdef inline void _follow_low(self, int i, int value) noexcept nogil
    @cython.locals(is_new=bint, pace=int)
    cdef void accept(self) noexcept nogil
    cdef void end(self, bint faulty) noexcept nogil
