"""The detector as docs/reference/detector-arithmetic.md defines it, with that page's names.

Each module gives the same results compiled and interpreted. Its .pxd has the C types. A method that
runs for every sample is `nogil` there, so that Cython refuses any slow Python operation in it.
Compiled, a module gets the constants and functions of `arithmetic` from its .pxd, not by `import`.
Neither operand of `//` or `%` is ever negative, so C's division gives what Python's does.
"""
