; What clang calls for copying, multiplying, dividing and shifting. Arguments come in r12-r15,
; low word first; results go in r12 and r13; r11-r15 may be changed.

#include "assembly.h"

function memcpy
  tst r14
  jz 3f
  mov r12, r15
  add r13, r14
1:mov.b @r13+, r11
  mov.b r11, 0(r15)
  inc r15
  cmp r13, r14
  jne 1b
3:ret
end memcpy

function memset
  add r12, r14
  jmp 2f
1:dec r14
  mov.b r13, 0(r14)
2:cmp r12, r14
  jne 1b
  ret
end memset

; Writing the watchdog without its password resets the chip. clang calls this for a trap too.
function abort
1:clr &0x120
  jmp 1b
end abort

function __mspabi_mpyi_hw
  hold_interrupts
  mov r12, &MPY
  mov r13, &OP2
  mov &RESLO, r12
  mov r11, r2
  ret
end __mspabi_mpyi_hw

; The low words' product, with the two cross products added to its high word.
function __mspabi_mpyl_hw
  hold_interrupts
  mov r12, &MPY
  mov r15, &OP2
  mov r13, &MAC
  mov r14, &OP2
  mov &RESLO, r13
  mov r12, &MPY
  mov r14, &OP2
  mov &RESLO, r12
  add &RESHI, r13
  mov r11, r2
  ret
end __mspabi_mpyl_hw

; Also leaves the remainder in r14. A quotient of 0 takes no steps, and one that fits in a byte half.
function __mspabi_divu
  cmp r13, r12
  jhs 4f
  mov r12, r14
  clr r12
  ret
4:mov #8, r15
  swpb r12
  mov.b r12, r14
  xor r14, r12
  cmp r13, r14
  jlo 1f
  bis r14, r12
  swpb r12
  clr r14
  rla r15
1:rla r12
  rlc r14
  jc 2f
  cmp r13, r14
  jlo 3f
2:sub r13, r14
  inc r12
3:dec r15
  jnz 1b
  ret
end __mspabi_divu

function __mspabi_remu
  call #__mspabi_divu
  mov r14, r12
  ret
end __mspabi_remu

; Also leaves the remainder in r14 and r15.
function __mspabi_divul
  push r10
  push r9
  clr r10
  clr r11
  mov #32, r9
  tst r13
  jnz 1f
  mov r12, r13
  clr r12
  mov #16, r9
1:rla r12
  rlc r13
  rlc r10
  rlc r11
  jc 2f
  cmp r15, r11
  jlo 3f
  jne 2f
  cmp r14, r10
  jlo 3f
2:sub r14, r10
  subc r15, r11
  inc r12
3:dec r9
  jnz 1b
  mov r10, r14
  mov r11, r15
  pop r9
  pop r10
  ret
end __mspabi_divul

function __mspabi_remul
  call #__mspabi_divul
  mov r14, r12
  mov r15, r13
  ret
end __mspabi_remul

.macro shift name, first, second, third=
function \name
  and #31, r14
  jz 2f
1:\first
  \second
  \third
  dec r14
  jnz 1b
2:ret
end \name
.endm

shift __mspabi_slll, "rla r12", "rlc r13"
shift __mspabi_sral, "rra r13", "rrc r12"
shift __mspabi_srll, "clrc", "rrc r13", "rrc r12"

; The 64-bit shifts have their count on the stack. Whole words move first.
.macro wide_shift name, a, b, c, d, first, rest
function \name
  mov.b 2(r1), r11
  jmp 2f
1:mov \c, \d
  mov \b, \c
  mov \a, \b
  .ifc \name, __ashrdi3
  rla \a
  subc \a, \a
  inv \a
  .else
  clr \a
  .endif
2:sub #16, r11
  jhs 1b
  and #15, r11
  jz 4f
3:.ifc \name, __lshrdi3
  clrc
  .endif
  \first \a
  \rest \b
  \rest \c
  \rest \d
  dec r11
  jnz 3b
4:ret
end \name
.endm

wide_shift __ashldi3, r12, r13, r14, r15, rla, rlc
wide_shift __lshrdi3, r15, r14, r13, r12, rrc, rrc
wide_shift __ashrdi3, r15, r14, r13, r12, rra, rrc

; __long_division(divisor, pair, steps), as library.h has it. The last two are on the stack.
function __long_division
  .irp register, r4, r5, r6, r7, r8, r9, r10
  push \register
  .endr
  mov 16(r1), r11
  .irp register, r4, r5, r6, r7, r8, r9, r10
  mov @r11+, \register
  .endr
  mov @r11, r11
1:rla r4
  .irp register, r5, r6, r7, r8, r9, r10, r11
  rlc \register
  .endr
  jc 3f
  cmp r15, r11
  jne 2f
  cmp r14, r10
  jne 2f
  cmp r13, r9
  jne 2f
  cmp r12, r8
2:jlo 4f
3:sub r12, r8
  subc r13, r9
  subc r14, r10
  subc r15, r11
  inc r4
4:dec 18(r1)
  jnz 1b
  mov 16(r1), r12
  .irp register, r4, r5, r6, r7, r8, r9, r10, r11
  mov \register, 0(r12)
  incd r12
  .endr
  .irp register, r10, r9, r8, r7, r6, r5, r4
  pop \register
  .endr
  ret
end __long_division

; These take their first 64-bit operand in r8-r11, where C takes it in r12-r15 and the second on
; the stack. Each leads to a C function in wide.c or double.c.
.macro adapt name
function __mspabi_\name
  push r15
  push r14
  push r13
  push r12
  mov r8, r12
  mov r9, r13
  mov r10, r14
  mov r11, r15
  call #__\name
  add #8, r1
  ret
end __mspabi_\name
.endm

.irp name, divull, remull, divlli, remlli, addd, subd, mpyd, divd, cmpd
adapt \name
.endr
