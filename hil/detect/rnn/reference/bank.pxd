cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

# With 16-bit factors and a 32-bit sum, the C compiler does eight products at a time.
@cython.locals(total=int)
cdef int dot(const short *weights, long start, const short *values, long count) noexcept nogil

@cython.final
cdef class Bank:
    cdef short a[31 * 56]
    cdef short b[16 * 32]
    cdef short c[9 * 40]
    cdef short x[56]
    cdef short u[40]
    cdef long score, name, knee, lg_knee, lg_threshold, sign
    cdef bint no_fault

    cdef void exchange(self, Words words) noexcept nogil
    cdef long plain(self, long difference) noexcept nogil
    cdef long mirror(self, long difference) noexcept nogil
    cdef long size(self, long difference) noexcept nogil
    cdef void take_inputs(self, Sensor sensor, Neighbours neighbours, long fault_type) noexcept nogil
    cdef void take_differences(self, Sensor sensor, Neighbours neighbours) noexcept nogil
    @cython.locals(gate=long, candidate=long)
    cdef void run(self) noexcept nogil
    cdef void choose_name(self) noexcept nogil
