cimport cython

@cython.locals(
    on_path="unsigned char[:]", came_from="Py_ssize_t[:]", total="double[:]", move=double,
    slope="double[:]",
    passed="double[:]", cost=double, count=Py_ssize_t, now=Py_ssize_t, then=Py_ssize_t, best=Py_ssize_t,
)
cpdef smoothest_path(
    const double[:] values, const double[:] step, const double[:] passing, Py_ssize_t widest,
    double leap, double inertia,
)
