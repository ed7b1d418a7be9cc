cimport cython
from hil.detect.rnn.reference.alarm cimport Alarm
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.bank cimport Bank
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

cdef long SUDDEN, SURE

@cython.final
cdef class Guards:
    cdef Sensor sensor
    cdef Neighbours neighbours
    cdef Bank bank
    cdef Alarm alarm
    cdef long before, stir, hold
    cdef bint guarded, faulty, named, event

    cdef void exchange(self, Words words) noexcept nogil
    cdef void judge(self) noexcept nogil
    @cython.locals(young=bint, slight=bint, turns=bint, leaps=bint, span=long, allowance=long)
    cdef void fault_begins(self) noexcept nogil
    @cython.locals(moves=bint, split=bint)
    cdef void doubt(self, bint slight) noexcept nogil
    cdef bint is_smooth(self) noexcept nogil
    cdef bint has_crept(self) noexcept nogil
    cdef long level_name(self) noexcept nogil
    cdef long level_error(self) noexcept nogil
    @cython.locals(shifted=bint, hidden=bint)
    cdef void fault_lasts(self) noexcept nogil
    @cython.locals(sudden=bint, move=long, shared=bint)
    cdef void excuse_event(self) noexcept nogil
