cimport cython

cdef long COUNT

@cython.final
cdef class Words:
    cdef unsigned short values[277]
    cdef long position
    cdef bint loading

    cdef long unsigned_word(self, long value) noexcept nogil
    cdef long signed_word(self, long value) noexcept nogil
    cdef long unsigned_fine(self, long value) noexcept nogil
    cdef long signed_fine(self, long value) noexcept nogil
    cdef long checksum(self) noexcept nogil
