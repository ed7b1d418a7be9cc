cimport cython

@cython.locals(
    found="double[:, ::1]", ordered="double[::1]", value=double, place=double, low=double,
    high=double, rows=Py_ssize_t, width=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t,
    count=Py_ssize_t, slot=Py_ssize_t, n=Py_ssize_t,
)
cpdef row_quantiles(const double[:, :] table, const double[:] shares)
