cimport cython
from hil.detect.rnn.reference.alarm cimport Alarm
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.bank cimport Bank
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

@cython.final
cdef class Guards:
    cdef bint guarded
    cdef int before, stir, hold
    # These last for one sample.
    cdef bint faulty, named, event, smooth

    cdef void exchange(self, Words words) noexcept nogil
    cdef void judge(self, Sensor sensor, Neighbours neighbours, Bank bank, Alarm alarm) noexcept nogil
    @cython.locals(
        turns=bint, span=int, allowance=int, leaps=bint, young=bint, dissent=int, slight=bint,
        alone=bint, split=bint, unrest=int,
    )
    cdef void _begin_fault(self, Sensor sensor, Neighbours neighbours, Bank bank, Alarm alarm) noexcept nogil
    cdef bint _crept(self, Sensor sensor) noexcept nogil
    @cython.locals(shifted=bint)
    cdef void _hold_offset(self, Sensor sensor, int voters, int score, int fault_type) noexcept nogil
    @cython.locals(moved=bint)
    cdef void _allow_event(self, Sensor sensor, int motion, Bank bank, int health) noexcept nogil
    @cython.locals(excess=int)
    cdef bint _is_pinned(self, Sensor sensor) noexcept nogil
    @cython.locals(is_shift=bint)
    cdef int checked_name(self, Sensor sensor, int name) noexcept nogil
