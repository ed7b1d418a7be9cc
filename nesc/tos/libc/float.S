; Arithmetic on `float`, rounded to nearest even, with subnormal numbers.

#include "float_assembly.h"

.macro exchange a, b
  xor \a, \b
  xor \b, \a
  xor \a, \b
.endm

; Shifts until the top bit is set. The digits are not zero.
.macro normalise high, low, exponent
  tst \high
  jn 9f
  jnz 8f
  mov \low, \high
  clr \low
  sub #16, \exponent
  tst \high
  jn 9f
8:dec \exponent
  rla \low
  rlc \high
  tst \high
  jge 8b
9:
.endm

; Shifts r13:r12 down by r9, which is not 0, and keeps the lowest bit if any is dropped.
function __float_shift_down
  jmp 2f
1:cmp #1, r12
  mov r13, r12
  clr r13
  jnc 2f
  bis #1, r12
2:sub #16, r9
  jhs 1b
  and #15, r9
  jz 5f
3:clrc
  rrc r13
  rrc r12
  jnc 4f
  bis #1, r12
4:dec r9
  jnz 3b
5:ret
end __float_shift_down

function __float_pack
  mov r13, r9
  bis r12, r9
  tst r9
  jz .Lsigned
  normalise r13, r12, r10
  cmp #255, r10
  jge .Linfinite
  dec r10
  jge 1f
  clr r9
  sub r10, r9
  clr r10
  call #__float_shift_down
1:bit #0x100, r12 ; a tie goes up only from an odd digit
  addc #0x7f, r12
  adc r13
  jnc 2f
  inc r10
  mov #0x8000, r13
2:swpb r12
  swpb r13
  xor.b r13, r12
  xor r13, r12
  mov.b r13, r13
  swpb r10
  clrc
  rrc r10
  add r10, r13 ; the leading bit adds the last one to the exponent
.Lsigned:
  and #SIGN, r11
  bis r11, r13
  finish
.Linfinite:
  mov #INFINITE, r13
  clr r12
  jmp .Lsigned
end __float_pack

function __mspabi_subf
  xor #SIGN, r15
  br #__mspabi_addf
end __mspabi_subf

function __mspabi_addf
  begin
  mov r13, r10
  mov r15, r9
  rla r10
  rla r9
  cmp r10, r9
  jne 1f
  cmp r12, r14
1:jhs 2f
  exchange r12, r14
  exchange r13, r15
  ; Now r15:r14 is the larger, or a NaN. The lowest bit of r11 says that the signs differ.
2:mov r13, r11
  xor r15, r11
  rla r11
  mov r15, r11
  bic #0x7fff, r11
  adc r11
  unpack r13, r12, r9
  unpack r15, r14, r10
  cmp #255, r10
  jeq .Ladd_special
  sub r10, r9
  jz 3f
  inv r9
  inc r9
  cmp #27, r9
  jhs .Llarger
  call #__float_shift_down
3:bit #1, r11
  jnz .Lsubtract
  add r14, r12
  addc r15, r13
  jnc .Lsum
  mov r12, r9
  rrc r13
  rrc r12
  inc r10
  and #1, r9
  bis r9, r12
.Lsum:
  br #__float_pack
.Lsubtract:
  sub r12, r14
  subc r13, r15
  jnz .Llarger
  tst r14
  jnz .Llarger
  clr r11 ; x - x is +0
.Llarger:
  mov r14, r12
  mov r15, r13
  br #__float_pack
.Ladd_special:
  rla r15
  bis r14, r15
  tst r15
  jnz 4f
  mov #0x8000, r13
  cmp r9, r10
  jne .Lsum
  bit #1, r11
  jz .Lsum
4:mov #QUIET_NAN, r13
  finish
end __mspabi_addf

; Sets `kind` to 0 for a zero, 1 for a finite number, 2 for an infinity and 4 for a NaN.
.macro classify high, low, exponent, kind
  mov \high, \kind
  cmp #255, \exponent
  jeq 5f
  bis \low, \kind
  tst \kind
  jz 6f
  normalise \high, \low, \exponent
  mov #1, \kind
  jmp 6f
5:rla \kind
  bis \low, \kind
  tst \kind
  mov #2, \kind
  jz 6f
  rla \kind
6:
.endm

; Unpacks both factors, and their product's sign. Carry is set if both are normal.
function __float_factors
  mov r13, r11
  xor r15, r11
  unpack r13, r12, r10
  unpack r15, r14, r9
  cmp #255, r10
  jeq 1f
  cmp #255, r9
  jeq 1f
  bit r13, r15
  jn 2f
1:clrc
2:ret
end __float_factors

; For the other factors. It normalises both and returns, if they are finite and not zero. Otherwise
; it ends the operation. r8 is 2 for a division, and 0 for a multiplication.
function __float_rare_factors
  push r7
  push r8
  classify r13, r12, r10, r7
  classify r15, r14, r9, r8
  bit #1, r8
  jnz 1f
  xor @r1, r8 ; dividing by zero is multiplying by infinity, and the other way round
1:incd r1
  add r7, r8
  cmp #1, r7
  jne 2f
  cmp #2, r8
  jne 2f
  pop r7
  ret
  ; The sum of the kinds is 0 or 1 for zero. With an infinity, it is 2 only if the other is zero.
2:clr r12
  clr r13
  cmp #2, r8
  jlo 4f
  jeq 3f
  mov #0x8000, r13
  mov #255, r10
  cmp #3, r8
  jeq 4f
  cmp #2, r7
  jne 3f
  cmp #4, r8
  jeq 4f
3:mov #QUIET_NAN, r13
  pop r7
  incd r1
  pop r8
  finish
4:pop r7
  incd r1
  pop r8
  br #__float_pack
end __float_rare_factors

.macro factors is_division
  begin
  push r8
  call #__float_factors
  jc 1f
  mov #2 * \is_division, r8
  call #__float_rare_factors
1:
.endm

; The low words' product has a low word of zero, since each factor's lowest byte is.
function __mspabi_mpyf
  factors 0
  add r9, r10
  sub #126, r10
  hold_interrupts r8
  mov r12, &MPY
  mov r14, &OP2
  mov &RESHI, &RESLO
  clr &RESHI
  mov r13, &MAC
  mov r14, &OP2
  mov r12, &MAC
  mov r15, &OP2
  mov &RESLO, r9
  mov &SUMEXT, r12
  mov &RESHI, &RESLO
  mov r12, &RESHI
  mov r13, &MAC
  mov r15, &OP2
  mov &RESLO, r12
  mov &RESHI, r13
  mov r8, r2
  tst r9
  jz 2f
  bis #1, r12
2:pop r8
  br #__float_pack
end __mspabi_mpyf

; The quotient's 27 bits push a marker bit out of r9:r8.
function __mspabi_divf
  factors 1
  sub r9, r10
  add #127 + 5, r10
  mov #0x20, r8
  clr r9
  clrc
  rrc r15
  rrc r14
  rrc r13
  rrc r12
  jmp 3f
2:rla r12
  rlc r13
3:sub r14, r12
  subc r15, r13
  jc 4f
  add r14, r12
  addc r15, r13
  clrc
4:rlc r8
  rlc r9
  jnc 2b
  bis r13, r12
  tst r12
  jz 5f
  bis #1, r8
5:mov r8, r12
  mov r9, r13
  pop r8
  br #__float_pack
end __mspabi_divf
