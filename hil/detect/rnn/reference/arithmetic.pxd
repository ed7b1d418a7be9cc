cimport cython

cdef int FREEZING, MAX_THRESHOLD, SENSITIVITY, STRONG, STALE, SETTLING, MEMORY, FAST, SMOOTH, SLOW
cdef int PEAK, PATIENCE, MAX_STEP, MARGIN, FLOOR, MAX_WEIGHT, SUDDEN, SURE, WINDOW, RADIUS
cdef int SLOTS, FULL_SCALE, ABSENT, GOOD, FAULTY, TRUSTED, SUSPECT, BROKEN
cdef int RAISED, CONFIRMED, WITHDRAWN, CLEARED, OFFSET, GAIN, NOISE, STUCK, UNKNOWN, DROPOUT, FIRST_NEW
cdef short[8192] _LG

cdef bint is_valid(int reading) noexcept nogil
cdef int scale(int x) noexcept nogil
cdef int up(int n) noexcept nogil
cdef int follow(int x, int value, int rate) noexcept nogil
cdef int even(int n) noexcept nogil
cdef int slow(int n, bint in_learning) noexcept nogil
cdef int quarters(int x) noexcept nogil
cdef int like(int best, int own) noexcept nogil
cdef int bounded(int x, int threshold) noexcept nogil
@cython.locals(halvings=int)
cdef int lg(int x) noexcept nogil

# Only what a .pxd defines is inlined in other modules, and these are called most often.
cdef inline int whole(int x) noexcept nogil:
    return x >> 16

cdef inline int clamp(int x, int low, int high) noexcept nogil:
    return min(max(x, low), high)

cdef inline int negated_if(bint condition, int x) noexcept nogil:
    return -x if condition else x
