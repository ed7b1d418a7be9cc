; Shared by the files for IEEE 754 `float`, and not for applications. Operands come in r13:r12 and
; r15:r14, and the result goes in r13:r12.
;
; An unpacked number is digits / 2^31 * 2^(exponent - 127), with 32 bits of digits. Their lowest
; bit is set if any below it was dropped. An operation saves r10 and r9, and ends in __float_pack
; with its digits in r13:r12, its exponent in r10 and its sign in the top bit of r11.

#include "assembly.h"

#define SIGN 0x8000
#define INFINITE 0x7f80 /* the high word, less the sign */
#define QUIET_NAN 0x7fc0

.macro begin
  push r10
  push r9
.endm

.macro finish
  pop r9
  pop r10
  ret
.endm

; Zero and subnormal numbers get the exponent 1, and no leading bit.
.macro unpack high, low, exponent
  mov \high, \exponent
  xor.b \low, \high
  xor \low, \high
  swpb \high
  mov.b \low, \low
  swpb \low
  rla \exponent
  swpb \exponent
  and #0xff, \exponent
  jz 8f
  bis #0x8000, \high
  dec \exponent
8:inc \exponent
.endm
