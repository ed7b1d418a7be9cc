cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.bank cimport Bank
from hil.detect.rnn.reference.words cimport Words

cdef long ENTRIES, RADIUS, DROPOUT, FIRST_ENTRY, RAISED, CONFIRMED, WITHDRAWN, CLEARED

@cython.final
cdef class Alarm:
    cdef long health, fault_type, count, added, silent, change
    cdef long errors[8]
    cdef long entries[4][8]

    cdef void exchange(self, Words words) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef void advance(
        self, bint faulty, bint failed, bint event, long quick, long level, Bank bank
    ) noexcept nogil
    cdef long classify(self, long name, long level) noexcept nogil
    @cython.locals(height=long)
    cdef void normalise_errors(self) noexcept nogil
    @cython.locals(k=long, nearest=long, least=long, distance=long)
    cdef long find_or_add_entry(self) noexcept nogil
