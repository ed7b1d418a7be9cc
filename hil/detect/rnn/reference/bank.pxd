cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.neighbours cimport Neighbours, Rank
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

# With 16-bit factors and a 32-bit sum, the C compiler does eight products at a time.
@cython.locals(total=int, i=int)
cdef int dot(const short* row, const short* z, int count) noexcept nogil

@cython.final
cdef class Bank:
    cdef short[31][56] A
    cdef short[16][32] B
    cdef short[9][40] C
    cdef int[8] h
    # These last for one sample.
    cdef short[56] x
    cdef short[40] u
    cdef int score, name, small, lg_small
    cdef bint no_fault, mirrored

    cdef void exchange(self, Words words) noexcept nogil
    @cython.locals(y=int, residual=int, i=int)
    cdef void make_inputs(self, Sensor sensor, Neighbours neighbours, int expected, int fault_type) noexcept nogil
    cdef inline int _plain(self, int a) noexcept nogil
    cdef inline int _signed(self, int a) noexcept nogil
    cdef inline int _near(self, Rank rank) noexcept nogil
    cdef inline int _far(self, Rank rank) noexcept nogil
    @cython.locals(i=int, gate=int, candidate=int, greatest=int, k=int, support=int)
    cdef void run(self) noexcept nogil
