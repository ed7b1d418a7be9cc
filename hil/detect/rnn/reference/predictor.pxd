cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

@cython.locals(total=int, i=int)
cdef int weighted_sum(const int* weights, const int* values, int count) noexcept nogil
@cython.locals(power=cython.longlong, i=int, gain=int, t=int)
cdef void train(int* weights, const int* values, int count, int e, int r) noexcept nogil

@cython.final
cdef class Predictor:
    cdef int rate, start_now, start_earlier
    cdef bint equal_confidence
    cdef int[16] w
    cdef int[10] v
    cdef int[7] inputs
    cdef int output, error
    # These last for one sample.
    cdef int[7] confidence
    cdef int[16] p
    cdef int[10] q

    cdef void exchange(self, Words words) noexcept nogil
    cdef void give(self, int j) noexcept nogil
    @cython.locals(unit_share=int, reach=int, low=int, high=int, j=int, share=int)
    cdef int predict_change(self, Neighbours neighbours, int small) noexcept nogil
    @cython.locals(least_mismatch=int, j=int, total=int, a=int, earned=int)
    cdef int _rate_movers(self, Neighbours neighbours) noexcept nogil
    @cython.locals(air=int, j=int, i=int)
    cdef int predict_level(self, Neighbours neighbours, Sensor sensor) noexcept nogil
    @cython.locals(change=int, pace=int)
    cdef void learn(self, Sensor sensor, int voters) noexcept nogil
