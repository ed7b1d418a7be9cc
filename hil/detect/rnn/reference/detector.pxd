cimport cython
from hil.detect.rnn.reference.alarm cimport Alarm
from hil.detect.rnn.reference.arithmetic cimport *
from hil.detect.rnn.reference.bank cimport Bank
from hil.detect.rnn.reference.guards cimport Guards
from hil.detect.rnn.reference.neighbours cimport Neighbours
from hil.detect.rnn.reference.predictor cimport Predictor
from hil.detect.rnn.reference.sensor cimport Sensor
from hil.detect.rnn.reference.words cimport Words

cdef long GOOD, FAULTY

@cython.final
cdef class Detector:
    cdef Neighbours neighbours
    cdef Predictor predictor
    cdef Sensor sensor
    cdef Bank bank
    cdef Guards guards
    cdef Alarm alarm
    cdef Words words
    cdef readonly long prediction, verdict, change, health, fault_type, score

    cpdef void begin(self) noexcept
    cpdef void hear(self, long mote, long reading, long rssi, long health) noexcept
    cpdef void judge(self, long reading) noexcept
    cpdef long bank_value(self, long i) noexcept
    cdef void predict(self) noexcept nogil
    cdef void give_verdict(self) noexcept nogil
    cdef void learn(self) noexcept nogil
    cdef void exchange(self, bint loading) noexcept nogil
