; Conversions between `float` and 32-bit integers.

#include "float_assembly.h"

.macro negate_if_signed
  tst r11
  jge 9f
  inv r12
  inv r13
  inc r12
  adc r13
9:
.endm

.macro from_integer name, sign
function \name
  begin
  mov \sign, r11
  negate_if_signed
  mov #127 + 31, r10
  br #__float_pack
end \name
.endm

from_integer __mspabi_fltlif, r13
from_integer __mspabi_fltulf, #0

; C leaves a value that does not fit undefined. Here one of 2^32 or more gives 0.
function __mspabi_fixfli
  mov r13, r11
  unpack r13, r12, r15
  mov #127 + 31, r14
  sub r15, r14
  cmp #32, r14
  jlo 1f
  clr r12
  clr r13
  ret
1:bit #16, r14
  jz 2f
  mov r13, r12
  clr r13
2:and #15, r14
  call #__mspabi_srll
  negate_if_signed
  ret
end __mspabi_fixfli

function __mspabi_fixful
  br #__mspabi_fixfli
end __mspabi_fixful
