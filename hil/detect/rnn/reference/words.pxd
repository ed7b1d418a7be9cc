cimport cython

@cython.final
cdef class Words:
    cdef unsigned short[277] words
    cdef int position
    cdef bint is_loading

    cdef void start_saving(self) noexcept nogil
    cdef start_loading(self, words)
    @cython.locals(position=int)
    cdef int unsigned_word(self, int value) noexcept nogil
    cdef int word(self, int value) noexcept nogil
    @cython.locals(low=int)
    cdef int fine(self, int value) noexcept nogil
    cdef void each_word(self, int* values, int count) noexcept nogil
    cdef void each_fine(self, int* values, int count) noexcept nogil
    @cython.locals(total=int, i=int)
    cdef int checksum(self) noexcept nogil
