cimport cython

cdef long ABSENT, FULL, SLOTS, SETTLING, MEMORY, FAST, SMOOTH, SLOW, PATIENCE, MARGIN, MAX_STEP, ONE, WINDOW
cdef long TRUSTED, SUSPECT, BROKEN, OFFSET, GAIN, NOISE, STUCK, UNKNOWN

cdef long clamp(long x, long low, long high) noexcept nogil
cdef long scale(long x) noexcept nogil
cdef long up(long count) noexcept nogil
cdef long follow(long fine, long value, long rate) noexcept nogil
cdef long even(unsigned int count) noexcept nogil
cdef long slow(long count, bint in_learning) noexcept nogil
cdef long like(int best, int own) noexcept nogil
cdef long quarters(long distance) noexcept nogil
@cython.locals(k=long)
cdef long lg(long x) noexcept nogil

@cython.final
cdef class Rank:
    cdef long values[8]
    cdef long count, low, middle, high

    cdef void add(self, long value) noexcept nogil
    cdef void finish(self, long towards) noexcept nogil
