cimport cython
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.words cimport Words

@cython.final
cdef class Alarm:
    cdef int health, fault_type, count, added, silent
    cdef int[8] errors
    cdef int[4][8] entries
    # This lasts for one sample.
    cdef int change

    cdef void exchange(self, Words words) noexcept nogil
    cdef bint is_possible(self) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef void note_failure(self) noexcept nogil
    cdef void move_on(self, bint faulty, bint is_explained, int quick, int name) noexcept nogil
    cdef void _raise_if(self, bint faulty) noexcept nogil
    cdef void _confirm(self, int name) noexcept nogil
    @cython.locals(nearest=int, least=int, k=int, distance=int, i=int)
    cdef int _new_entry(self) noexcept nogil
    @cython.locals(peak=int, i=int, scaled=int)
    cdef void _scale_errors(self) noexcept nogil
