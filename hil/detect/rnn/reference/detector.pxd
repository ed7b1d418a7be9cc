cimport cython
from hil.detect.rnn.reference.alarm cimport Alarm
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.bank cimport Bank
from hil.detect.rnn.reference.guards cimport Guards
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.predictor cimport Predictor
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

@cython.final
cdef class Detector:
    cdef readonly int prediction, verdict, change, health, fault_type, score
    cdef Neighbours neighbours
    cdef Predictor predictor
    cdef Sensor sensor
    cdef Bank bank
    cdef Guards guards
    cdef Alarm alarm
    cdef Words words

    cpdef void begin(self) noexcept nogil
    cpdef void hear(self, int mote, int reading, int rssi, int health) noexcept nogil
    cpdef void judge(self, int reading) noexcept nogil
    cpdef int bank_value(self, int i)
    cdef void _give(self, int j, int mote) noexcept nogil
    @cython.locals(change=int, estimate=int)
    cdef void _predict(self) noexcept nogil
    @cython.locals(estimate=int, expected=int, faulty=bint, name=int)
    cdef void _assess(self) noexcept nogil
    cdef void _learn(self) noexcept nogil
    cdef void _exchange(self) noexcept nogil
    cdef void _save(self) noexcept nogil
