# compile: joined
"""Runs of instructions that compilers often emit. Each has one handler.

`benchmarks/emulator_idioms.py` writes this list, and `plans.py` explains its notation.
"""

IDIOMS = """
add #n,r; add r,r
add #n,r; add r,r; cmp r,r; jge
add #n,r; add.b r,r; cmp.b #n,r; jne
add #n,r; add.b r,r; mov r,r
add #n,r; cmp #n,r; jne
add #n,r; cmp r,r; jne
add #n,r; mov.b x(r),r
add #n,sp; cmp.b #n,r; jnc
add #n,sp; pop r; pop r; pop r; pop r; pop r
add &m,r; mov r,sr; ret
add &m,r; mov.b r,x(r); cmp &m,&m; jc
add r,&m; cmp #n,&m; jc
add r,r; add #n,r; cmp #n,r; jne
add r,r; add r,r
add r,r; add r,r; add r,r
add r,r; add r,r; add r,r; add r,r
add r,r; add r,r; add r,r; cmp #n,r; jne
add r,r; add.b r,r; jne
add r,r; addc r,r
add r,r; addc r,r; add r,r; addc r,r; add r,r; addc r,r; bis r,r; bis r,r
add r,r; addc r,r; addc r,r; addc r,r
add r,r; addc r,r; jc; cmp r,r; jnc
add r,r; and #n,r; mov r,&m
add r,r; cmp #n,r; jne
add r,r; cmp r,r; jl
add r,r; cmp r,r; jne
add r,r; jne
add r,r; mov r,r
add r,r; mov r,x(r)
add r,r; mov r,x(r)!; and #n,x(r)!; bis #n,x(r)!; pop r
add r,r; sub r,r; cmp r,r; mov sr,r; sub r,r; mov r,r; add #n,r
add.b r,&m; mov.b r,r; cmp.b &m,r; jc
add.b r,&m; ret
add.b r,r; bis.b r,r; mov.b r,&m; cmp.b r,r; mov.b r,r; jne
add.b r,r; cmp.b r,r; jne
add.b r,r; mov.b r,&m
and r,r; bit r,r; jne; sub r,r
and r,r; bit r,r; jne; sub r,r; cmp r,r; mov r,r; bic sr,r
and r,r; cmp.b r,&m; mov sr,r; rra r; bic r,r; and r,r; ret
and r,r; jeq
and r,r; mov r,r; jmp; bit r,r; jne; sub r,r
and.b #n,r; mov.b r,x(r)
and.b #n,x(r)!; and.b #n,x(r)!
and.b #n,x(r)!; mov #n,r; and.b #n,x(r); and.b #n,x(r)
and.b #n,x(r)!; mov.b x(r),r!; ret
bic #n,x(r)!; bis r,sr; nop
bic #n,x(r); reti!
bic r,r; cmp r,r; jne
bic r,r; sub r,r; add r,r; mov r,r; pop r
bic.b r,x(r)!; cmp.b r,&m; jge*; mov.b #n,x(r)!
bic.b r,x(r)!; cmp.b r,&m; jge*; mov.b r,x(r)!
bic.b r,x(r)!; cmp.b r,&m; jge*; mov.b r,x(r)!; mov.b x(r),r!; and r,r; jeq?
bic.b r,x(r)!; mov.b &m,r; and r,r; jne; call #n
bis #n,r; mov r,x(r)!; bis #n,x(r)!; mov.b r,r; ret
bis #n,x(r)!; bic #n,x(r); br #n
bis r,r; bis r,r; mov.b r,r
bis r,r; cmp r,r; jeq
bit r,r; jne
bit.b #n,&m; jeq*
bit.b #n,&m; jeq*; mov.b x(r),r!
bit.b #n,&m; jeq*; mov.b x(r),r!; bis.b r,x(r)!; ret
bit.b #n,&m; jne
bit.b r,&m; jne
bit.b r,r; jne
call #n; and #n,x(r)!; bis.b r,x(r)!; and #n,x(r)!; and #n,x(r)!; mov.b r,r; swpb r; mov.b #n,r
call #n; and.b #n,x(r)!; mov.b r,x(r)!; bit.b #n,&m; jeq*
call #n; cmp r,r; jl
call #n; cmp.b r,&m; jne; cmp.b r,&m; jeq
call #n; cmp.b r,r; jeq
call #n; cmp.b r,r; jeq; eint; ret
call #n; cmp.b r,r; jeq; jnc; cmp.b r,r; jne
call #n; mov #n,r
call #n; mov &m,r; add r,r; mov r,&m
call #n; mov &m,r; add r,r; mov r,&m; cmp r,r; jne; mov #n,x(r)!; ret
call #n; mov &m,r; cmp r,r; jeq; mov r,&m; mov x(r),r; mov r,r; call x(r)!
call #n; mov &m,r; cmp r,r; mov sr,r; cmp #n,&m; mov sr,r; cmp r,r; jeq
call #n; mov r,r
call #n; mov r,r; swpb r; mov.b r,r; xor r,r; cmp r,r; jnc
call #n; mov sr,r; dint; nop
call #n; mov sr,r; dint; nop; mov x(r),r!; mov x(r),r!; cmp r,r; jne?
call #n; mov sr,r; dint; nop; nop; and r,r; mov.b r,r; jne
call #n; mov x(r),r!; jmp; mov x(r),r!; cmp r,r; jne; ret
call #n; mov x(r),r!; mov x(r),r!; cmp r,r; jne?; ret
call #n; mov.b #n,r
call #n; mov.b &m,r; and.b r,r; mov.b &m,r; add r,r; ret
call #n; mov.b &m,r; mov.b r,r; add #n,r; mov.b @r,r; mov.b r,&m
call #n; mov.b r,r
call #n; mov.b r,x(r)!; mov.b &m,r; and #n,r; jeq*
call #n; push r
call #n; push r; mov.b r,r
call #n; push r; push r
call #n; push r; push r; push r
call #n; push r; push r; push r; push r
call #n; push r; push r; push r; push r; push r
call #n; push r; push r; push r; push r; push r; push r; push r
clrc; mov r,r; rrc r; rra r; rra r; rra r; rra r; bit r,x(r)!
clrc; mov.b r,r; rrc.b r
clrc; rrc r
clrc; rrc r; clrc; rrc r
clrc; rrc r; clrc; rrc r; clrc; rrc r; mov r,r; mov r,r
clrc; rrc r; rra r; rra r
clrc; rrc r; rrc r; rrc r; rrc r; jnc
clrc; rrc r; sub.b r,r; jne
clrc; rrc.b r
cmp #n,r; jc
cmp #n,r; jc; mov x(r),r; cmp #n,r; jc; add r,r
cmp #n,r; jeq
cmp #n,r; jnc
cmp #n,r; jne
cmp #n,r; mov sr,r
cmp &m,&m; jne
cmp r,&m; jeq
cmp r,&m; jne
cmp r,r; jc
cmp r,r; jeq
cmp r,r; jeq; bic r,r; jmp; cmp r,r; jne
cmp r,r; jeq; call #n; cmp r,&m; jne
cmp r,r; jge
cmp r,r; jge; mov.b x(r),r; bit r,r; jne
cmp r,r; jl
cmp r,r; jl; mov r,r
cmp r,r; jl; mov r,r; ret
cmp r,r; jnc
cmp r,r; jnc; jne; cmp r,r; jnc
cmp r,r; jne
cmp r,r; jne; mov r,r; call #n; mov r,x(r)!; ret
cmp r,r; jne; mov r,r; mov r,r
cmp r,r; mov r,r
cmp r,r; mov r,r; bic sr,r
cmp r,r; mov r,r; jl; mov r,r
cmp r,r; mov r,r; jne
cmp r,r; mov r,r; mov r,r; bic sr,r
cmp r,r; mov sr,r
cmp r,r; mov sr,r; cmp r,r; jeq
cmp r,r; mov sr,r; rra r; mov r,r; mov r,r; bic r,r
cmp r,x(r)!; jne; bit #n,x(r)!; jeq; mov x(r),r!; sub x(r),r!; cmp r,r; jeq
cmp r,x(r); jeq
cmp r,x(r); jne
cmp.b #n,&m; jne
cmp.b #n,r; jc
cmp.b #n,r; jeq
cmp.b #n,r; jnc
cmp.b #n,r; jne
cmp.b &m,r; jeq
cmp.b r,&m; jeq
cmp.b r,&m; jeq; bit #n,x(r)!; jne; bit #n,x(r)!
cmp.b r,&m; jeq; bit #n,x(r)!; jne; bit #n,x(r)!; jne; bit #n,x(r)!; jeq
cmp.b r,&m; jeq; cmp.b r,&m; jeq
cmp.b r,&m; jeq; mov &m,r; mov &m,r
cmp.b r,&m; jeq; mov r,r; jmp; cmp r,r; jne
cmp.b r,&m; jne
cmp.b r,&m; jne; mov &m,r; cmp r,r; jeq
cmp.b r,&m; jne; mov.b r,&m
cmp.b r,&m; jne; mov.b r,&m; jmp; mov.b r,&m; mov.b r,r; jmp
cmp.b r,r; jc
cmp.b r,r; jeq
cmp.b r,r; jnc
cmp.b r,r; jne
cmp.b r,r; jne; mov.b r,&m; mov.b r,x(r); ret
cmp.b r,r; mov sr,r; rra r; and r,r
cmp.b r,x(r); jeq
cmp.b r,x(r); jeq; mov r,r; mov x(r),r; cmp r,r; mov r,r; bic sr,r
cmp.b r,x(r); jne
dint; nop; nop; cmp.b r,&m; jeq
eint; cmp.b #n,&m; jnc
eint; ret
jmp; cmp r,r; jnc; cmp r,r; jnc; cmp r,r; jc; mov r,r
jmp; mov r,r
jmp; mov r,r; add r,sp
jmp; mov sr,r; dint; nop; cmp &m,&m; jne
jmp; mov.b r,&m
jmp; mov.b r,r
jmp; mov.b r,r; ret
jmp; pop r; pop r; pop r; pop r; bic #n,x(r); reti!
jne; bit #n,x(r)!; jeq
jne; cmp r,r; jc
jne; mov.b r,r; cmp r,r; mov sr,r; rra r; and r,r; add.b r,r; mov.b r,&m
mov #n,&m; jmp; mov.b r,r; jmp
mov #n,r; add #n,x(r)!; add r,&m; addc r,&m; mov &m,r; mov &m,r; and #n,r; and r,r
mov #n,r; bit.b r,x(r)!; jeq
mov #n,r; call #n; mov sr,r; dint; nop; cmp.b r,x(r); jeq
mov #n,r; call #n; push r; push r; mov r,r
mov #n,r; mov #n,r
mov #n,r; mov r,r
mov #n,r; mov r,r; mov r,r; call #n
mov #n,r; sub r,r
mov #n,x(r)!; ret
mov &m,r; add #n,r
mov &m,r; add r,r
mov &m,r; add r,r; cmp r,r; mov r,r; bic sr,r; add &m,r; mov r,sr; ret
mov &m,r; cmp r,r; jeq
mov &m,r; cmp r,r; jeq; mov r,r; ret
mov &m,r; mov &m,r
mov &m,r; mov &m,r; cmp r,r; jeq
mov &m,r; mov &m,r; ret
mov &m,r; mov r,r; add r,r; mov r,&m; cmp r,r; jnc
mov &m,r; mov r,x(r); mov x(r),x(r); mov r,x(r); mov r,&m
mov &m,r; mov.b @r,r; mov.b r,&m; mov &m,r; cmp #n,r; jeq
mov @r+,r; mov @r+,r; sub r,r
mov @r,r; call #n; mov r,x(r)!; ret
mov r,&m; mov r,&m
mov r,&m; mov r,&m; mov r,&m; mov r,&m
mov r,&m; mov x(r),r; add r,r; mov r,r; bic r,r; add r,r; mov r,&m; mov.b r,&m
mov r,&m; mov.b r,&m
mov r,&m; mov.b r,&m; call #n; mov &m,r; add r,r; mov r,&m; jne
mov r,r; add #n,r
mov r,r; add r,r
mov r,r; add r,r; add r,r; add r,r; add #n,r; bit.b r,x(r); jeq
mov r,r; add r,r; add r,r; mov x(r),r; mov x(r),r; pop r; pop r; ret
mov r,r; add r,r; mov r,r; add r,r; mov.b @r,x(r); add r,r
mov r,r; and #n,r
mov r,r; bic r,r
mov r,r; bic sr,r
mov r,r; call #n
mov r,r; call #n; mov r,r
mov r,r; call #n; mov sr,r; dint; nop
mov r,r; call #n; mov sr,r; dint; nop; cmp.b r,x(r); jeq
mov r,r; call #n; push r
mov r,r; cmp #n,r; jc; mov r,r; add r,r; add #n,r; add r,r; add #n,r
mov r,r; cmp r,r; jeq
mov r,r; jeq
mov r,r; jmp
mov r,r; jne
mov r,r; mov #n,r
mov r,r; mov &m,r
mov r,r; mov r,r
mov r,r; mov r,r; add r,r; addc r,r; mov r,&m; mov r,&m; mov.b r,&m
mov r,r; mov r,r; mov &m,r; mov &m,r; mov r,r; mov r,r; add &m,r; addc &m,r
mov r,r; mov r,r; mov r,r; mov r,r; mov r,r; mov r,r; mov r,r
mov r,r; mov r,r; mov x(r),r
mov r,r; mov r,r; sub @r,r; subc x(r),r; mov x(r),r; mov x(r),r; sub r,r; subc r,r
mov r,r; mov r,r; xor.b r,r; xor r,r; swpb r; mov.b r,r; swpb r
mov r,r; mov x(r),r
mov r,r; mov x(r),r!; and.b r,r; jeq
mov r,r; mov.b r,r
mov r,r; pop r; ret
mov r,r; ret
mov r,r; sub r,r
mov r,r; swpb r
mov r,r; swpb r; sxt r; rra r; rra r; mov r,r; rra r
mov r,r; xor &m,r; mov r,r; xor &m,r; bis r,r
mov r,r; xor r,r; mov @r,r; add r,r; bit #n,r; jge
mov r,sr; mov.b #n,r; ret
mov r,sr; ret
mov r,x(r)!; mov #n,x(r)!
mov r,x(r)!; mov r,x(r)!
mov r,x(r)!; mov r,x(r)!; mov &m,r
mov r,x(r)!; mov r,x(r)!; mov &m,r; mov &m,r; mov r,sr; ret
mov r,x(r)!; mov r,x(r)!; mov &m,r; mov r,sr; ret
mov r,x(r)!; mov r,x(r)!; mov r,x(r)!; mov r,x(r)!; mov &m,r; mov r,x(r)!; mov r,x(r)!; mov &m,r
mov r,x(r)!; ret
mov r,x(r); add r,r
mov r,x(r); mov r,x(r)
mov r,x(r); mov r,x(r); jmp; add r,r; cmp #n,r; jne
mov r,x(r); mov r,x(r); mov r,x(r); mov x(r),x(r); mov.b r,x(r)
mov sr,r; dint; nop
mov sr,r; dint; nop; mov.b r,&m
mov sr,r; rra r
mov x(r),r!; cmp r,r
mov x(r),r!; mov r,r; sub r,r; mov x(r),r!; cmp r,r; jne?
mov x(r),r!; mov x(r),r!; cmp r,r; jne?
mov x(r),r!; mov x(r),r!; cmp r,r; jne?; sub &m,r; mov r,r
mov x(r),r!; mov.b r,r; clrc; rrc.b r
mov x(r),r!; sub x(r),r!
mov x(r),r!; sub x(r),r!; cmp r,r; jnc; mov x(r),x(r)!; call #n
mov x(r),r!; swpb r; and.b r,r
mov x(r),r; bit r,r; jeq
mov x(r),r; cmp r,r; mov r,r; bic sr,r; sub r,r; cmp r,r; jeq
mov x(r),r; mov r,r
mov x(r),r; mov x(r),r
mov x(r),r; mov x(r),r; sub r,r
mov x(r),r; sub r,r
mov x(r),x(r)!; mov x(r),x(r)!; mov r,x(r)!; mov r,x(r)!; mov x(r),x(r); mov x(r),x(r)
mov.b #n,r; and.b &m,r; bis.b r,r; mov.b r,x(r)!; ret
mov.b #n,r; call #n; push r; mov.b r,r
mov.b #n,r; call #n; push r; push r; push r; mov.b r,r; mov r,r
mov.b &m,r; add r,r
mov.b &m,r; and #n,r; jeq*
mov.b &m,r; and #n,r; jeq*; and.b #n,x(r)!; mov.b x(r),r!; ret
mov.b &m,r; bit #n,r; jeq
mov.b &m,r; bit #n,r; jeq; mov.b x(r),r!; and #n,r; jne
mov.b &m,r; bit.b r,r; jne; bit.b r,&m; jne; mov.b &m,r; mov r,sr
mov.b &m,r; call #n; cmp.b r,r; jeq
mov.b &m,r; cmp r,r; jeq
mov.b &m,r; cmp.b r,&m; jeq
mov.b &m,r; cmp.b r,r; jeq
mov.b &m,r; cmp.b r,r; jne
mov.b &m,r; mov.b r,&m; mov r,sr; cmp.b r,r; jeq
mov.b &m,r; mov.b r,r
mov.b &m,r; swpb r; mov.b &m,r; bis r,r
mov.b @r+,r; mov.b r,x(r); add r,r; cmp r,r; jne
mov.b @r,r; and r,r; jeq; cmp r,x(r); jeq; add.b r,r; add #n,r
mov.b r,&m; mov r,&m; mov r,&m; mov r,&m; mov r,&m; cmp r,r; jeq; call #n
mov.b r,&m; mov.b &m,r; add r,r; mov x(r),r; bis r,r; mov r,x(r); bis @r,sr; dint
mov.b r,&m; mov.b r,&m
mov.b r,r; add r,r
mov.b r,r; add r,r; br x(r)
mov.b r,r; add.b #n,r
mov.b r,r; add.b &m,r
mov.b r,r; add.b r,r
mov.b r,r; add.b r,r; cmp.b r,r; mov r,r; bic sr,r
mov.b r,r; and.b #n,r
mov.b r,r; call #n; cmp.b r,r; jeq
mov.b r,r; call #n; cmp.b r,r; jeq; eint; ret
mov.b r,r; call #n; push r
mov.b r,r; call #n; push r; push r
mov.b r,r; cmp.b &m,r
mov.b r,r; cmp.b r,&m; jeq
mov.b r,r; cmp.b r,r; jeq
mov.b r,r; cmp.b r,x(r); jne; mov r,r
mov.b r,r; jeq
mov.b r,r; jmp
mov.b r,r; jmp; bit #n,x(r)!; jeq
mov.b r,r; jmp; cmp.b r,&m; jeq
mov.b r,r; mov &m,r; mov &m,r
mov.b r,r; mov r,r
mov.b r,r; mov r,r; sub r,r; mov r,r; add r,r; mov.b @r,r
mov.b r,r; mov.b r,r
mov.b r,r; mov.b r,x(r)
mov.b r,r; mov.b r,x(r)!; add.b r,r; mov &m,r; mov.b r,r
mov.b r,r; mov.b r,x(r)!; jmp
mov.b r,r; pop r; pop r; ret
mov.b r,r; pop r; ret
mov.b r,r; ret
mov.b r,r; swpb r
mov.b r,x(r)!; bit.b #n,&m; jeq*
mov.b r,x(r)!; ret
mov.b r,x(r); mov &m,r; mov.b r,x(r); add r,r; and #n,r; mov r,&m; mov r,sr
mov.b r,x(r); mov r,sr; mov.b r,r; cmp.b #n,r; jc; add r,r; br x(r)
mov.b r,x(r); mov.b r,x(r)
mov.b r,x(r); swpb r; mov.b r,x(r)
mov.b x(r),r!; and #n,r; jne
mov.b x(r),r!; and r,r; jeq?
mov.b x(r),r!; and r,r; jeq?; bis.b r,x(r)!
mov.b x(r),r!; and r,r; jeq?; mov.b x(r),r!; bis.b r,x(r)!
mov.b x(r),r!; and r,r; jeq?; mov.b x(r),r!; bis.b r,x(r)!; and r,r; jne
mov.b x(r),r!; bis.b r,x(r)!; and r,r
mov.b x(r),r!; mov &m,r; cmp r,r; jeq; add r,r; mov.b r,x(r)
mov.b x(r),r!; mov r,r; call #n; add r,r; jne; ret
mov.b x(r),r!; mov.b &m,r; cmp.b r,r; jeq; jmp; cmp.b #n,r; jeq
mov.b x(r),r; add r,r; and #n,r; mov r,&m
mov.b x(r),r; bit.b #n,r
mov.b x(r),r; mov.b x(r),r
mov.b x(r),r; mov.b x(r),r; swpb r; bis r,r
mov.b x(r),r; swpb r
mov.b x(r),r; swpb r; mov.b x(r),r; bis r,r
nop; and r,r; mov.b r,r; jne
nop; dint; nop; jmp; cmp &m,&m; jne
pop r; pop r
pop r; pop r; pop r; pop r
pop r; pop r; pop r; pop r; bic #n,x(r); reti!
pop r; pop r; pop r; pop r; pop r; pop r; reti!
pop r; pop r; pop r; pop r; pop r; ret
pop r; pop r; pop r; ret
pop r; pop r; ret
pop r; ret
pop r; reti!
push r; push r
push r; push r; mov r,r; mov &m,r; cmp #n,r; jeq
push r; push r; push r
push r; push r; push r; push r
push r; push r; push r; push r; push r; push r
rra r; and r,r
rra r; rra r
rra r; rra r; rra r; rra r
rra.b r; rra.b r; rra.b r
sub #n,sp; mov #n,r; mov r,r; mov #n,r; mov.b r,r; mov r,x(r); mov.b r,r
sub &m,r; mov r,r; mov r,r
sub &m,r; subc &m,r; mov r,r; mov r,r; add r,r; addc r,r; mov r,x(r); mov r,x(r)
sub @r,r; mov r,r; add r,x(r); addc r,x(r); mov r,x(r)
sub r,r; add r,r
sub r,r; jne
sub r,r; mov x(r),r; cmp r,r; mov sr,r; mov r,r; sub r,r; mov r,x(r); mov x(r),r
sub r,r; mov.b r,x(r); cmp r,r; jne
sub r,r; sub r,r
sub r,r; sub r,r; cmp r,r; mov sr,r; cmp r,r; mov sr,r; mov r,r
sub r,sp; mov r,r; cmp.b r,&m; jeq; mov r,x(r)
sub r,sp; mov sr,r; dint; nop; mov &m,r; cmp &m,r; jne
sub r,sp; mov.b &m,r; mov.b &m,r; and.b r,r; mov.b r,r; mov r,x(r); bit r,x(r); jeq
swpb r; bis r,r
swpb r; mov.b r,r
sxt r; rra r; rra r; rra r
xor r,r; xor r,r; add r,r; addc r,r; sub r,r; subc r,r; jge
"""
