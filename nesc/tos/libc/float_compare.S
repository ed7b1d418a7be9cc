; Comparisons of `float`.

#include "float_assembly.h"

; Carry is set for a NaN.
.macro test_nan high, low
  mov \high, r11
  cmp #1, \low
  rlc r11
  cmp #2 * INFINITE + 1, r11
.endm

function __unordsf2
  test_nan r13, r12
  jc 1f
  test_nan r15, r14
1:clr r13
  clr r12
  adc r12
  ret
end __unordsf2

; Turns sign and size into two's complement, in which both zeros are the same.
.macro as_integer high, low
  tst \high
  jge 9f
  xor #0x7fff, \high
  inv \low
  inc \low
  adc \high
9:
.endm

; Gives -1, 0 or 1. A NaN counts as greater: the build turns `a > b` into `b < a`.
function __mspabi_cmpf
  test_nan r13, r12
  jc 2f
  test_nan r15, r14
  jc 2f
  as_integer r13, r12
  as_integer r15, r14
  cmp r15, r13
  jl 1f
  jne 2f
  sub r14, r12
  jlo 1f
  jne 2f
  clr r13
  ret
1:mov #-1, r12
  mov #-1, r13
  ret
2:mov #1, r12
  clr r13
  ret
end __mspabi_cmpf
