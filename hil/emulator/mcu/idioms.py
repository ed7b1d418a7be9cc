# compile: joined
"""Runs of instructions that compilers often emit. Each has one handler.

`benchmarks/emulator_idioms.py` writes this list, and `plans.py` explains its notation.
"""

IDIOMS = """
add #n,r; add r,r; cmp #n,r; mov r,r; mov r,r; jne
add #n,r; add r,r; cmp r,r; jge
add #n,r; add r,r; cmp r,r; jne
add #n,r; cmp #n,r; jne
add #n,r; cmp r,r; jne
add #n,r; jmp; mov #n,r; cmp r,r; jeq
add #n,r; jmp; mov #n,r; cmp r,r; jeq; cmp.b r,x(r); jeq
add #n,sp; cmp.b #n,r; jnc
add #n,sp; pop r; pop r; pop r
add &m,r; addc &m,r; eint; sub r,r; jne
add &m,r; mov.b r,x(r); cmp &m,&m; jc
add &m,r; ret
add r,&m; cmp #n,&m; jc
add r,r; add #n,r
add r,r; add r,r
add r,r; add r,r; add r,r
add r,r; add r,r; add r,r; add r,r
add r,r; add r,r; add r,r; cmp #n,r; jne
add r,r; add.b r,r; jne
add r,r; addc r,r
add r,r; addc r,r; add r,r; addc r,r; add r,r; addc r,r
add r,r; addc r,r; add x(r),r; add r,r; cmp #n,r; jne
add r,r; addc r,r; addc r,r; addc r,r
add r,r; addc r,r; jc; cmp r,r; jnc
add r,r; and #n,r; mov r,&m
add r,r; cmp #n,r; jne
add r,r; cmp r,r; jge; mov r,r; cmp #n,r; mov sr,r; cmp r,r; mov.b x(r),r
add r,r; cmp r,r; jl
add r,r; cmp r,r; jne
add r,r; jn
add r,r; jne
add r,r; mov r,&m; mov.b x(r),x(r)!; cmp &m,&m; jne
add r,r; mov r,x(r)
add r,r; mov r,x(r)!; and #n,x(r)!; bis #n,x(r)!
add r,r; mov.b &m,r
add r,r; sub r,r; cmp r,r; mov sr,r; sub r,r; mov r,r; add #n,r
add r,r; sub r,r; jne
add.b r,&m; ret
add.b r,r; add r,r; cmp r,r; jne
add.b r,r; bis.b r,r; mov.b r,&m; cmp.b r,r; mov.b r,r; jne
add.b r,r; cmp.b r,r; jne
add.b r,r; mov.b r,&m
and #n,r; jeq
and r,r; jeq
and.b #n,x(r)!; and.b #n,x(r)!
and.b #n,x(r)!; bis.b #n,x(r)!
and.b #n,x(r)!; mov #n,r; and.b #n,x(r); and.b #n,x(r)
and.b #n,x(r)!; mov.b r,x(r)!; bit.b #n,&m; jeq*
and.b #n,x(r)!; mov.b x(r),r!; ret
and.b r,&m; cmp r,r; mov sr,r; mov.b &m,r; cmp r,r; jeq
bic #n,x(r)!; bis r,sr; nop
bic #n,x(r); reti!
bic r,r; sub r,r; add r,r; mov r,r
bic.b r,x(r)!; cmp.b r,&m; jge*; mov.b #n,x(r)!
bic.b r,x(r)!; cmp.b r,&m; jge*; mov.b r,x(r)!
bic.b r,x(r)!; cmp.b r,&m; jge*; mov.b r,x(r)!; mov.b x(r),r!; and r,r; jeq?
bis #n,r; mov r,x(r)!; bis #n,x(r)!; mov.b r,r; ret
bis #n,x(r)!; bic #n,x(r); br #n
bis r,r; bis r,r; mov.b r,r
bis r,r; ret
bis.b r,x(r)!; ret
bit #n,r; jeq
bit #n,x(r)!; jeq
bit #n,x(r)!; jne; bit #n,x(r)!; jne
bit r,r; jne
bit.b #n,&m; jeq*
bit.b #n,&m; jeq*; mov.b x(r),r!
bit.b #n,&m; jne
bit.b r,&m; jne
bit.b r,r; jne
call #n; and #n,x(r)!; bis.b r,x(r)!; and #n,x(r)!; and #n,x(r)!; mov.b r,r; swpb r; mov.b #n,r
call #n; cmp.b r,&m; jeq; mov &m,r; cmp r,r; mov sr,r; cmp #n,&m; mov sr,r
call #n; cmp.b r,&m; jne
call #n; cmp.b r,r; jeq
call #n; cmp.b r,r; jeq; eint; ret
call #n; cmp.b r,r; jeq; jnc; cmp.b r,r; jne
call #n; mov #n,r; call #n; call #n; cmp r,r; jc; mov r,r
call #n; mov #n,r; cmp #n,r; jnc
call #n; mov &m,r; add r,r; mov r,&m
call #n; mov &m,r; add r,r; mov r,&m; cmp r,r; jne; mov #n,x(r)!; ret
call #n; mov r,r; cmp r,r; jl; mov r,r; ret
call #n; mov sr,r; dint; nop
call #n; mov sr,r; dint; nop; nop; and r,r; mov.b r,r; jne
call #n; mov x(r),r!
call #n; mov x(r),r!; jmp; mov x(r),r!; cmp r,r; jne; ret
call #n; mov x(r),r!; mov x(r),r!; cmp r,r; jne?; ret
call #n; mov.b &m,r
call #n; mov.b &m,r; cmp.b r,r; jeq; and.b #n,r; jmp; mov.b r,x(r)!; ret
call #n; mov.b &m,r; mov.b r,r; add #n,r; mov.b @r,r; mov.b r,&m
call #n; mov.b r,r
call #n; mov.b r,x(r)!; mov.b &m,r; and #n,r; jeq*
call #n; push r
call #n; push r; mov.b r,r
call #n; push r; push r
call #n; push r; push r; push r
call #n; push r; push r; push r; push r
call #n; push r; push r; push r; push r; push r
clrc; mov r,r; rrc r; rra r; rra r; rra r; rra r; bis &m,r
clrc; mov.b r,r; rrc.b r
clrc; rrc r
clrc; rrc r; clrc; rrc r
clrc; rrc r; rra r; rra r; rra r
clrc; rrc r; rrc r; rrc r; rrc r; jnc
clrc; rrc.b r
cmp #n,r; jc
cmp #n,r; jeq
cmp #n,r; jl
cmp #n,r; jnc
cmp #n,r; jne
cmp #n,r; mov sr,r
cmp &m,r; jne
cmp r,&m; jeq
cmp r,&m; jne
cmp r,r; jc
cmp r,r; jeq
cmp r,r; jeq; call #n
cmp r,r; jge
cmp r,r; jl
cmp r,r; jl; mov r,r
cmp r,r; jnc
cmp r,r; jnc; jne; cmp r,r; jnc
cmp r,r; jne
cmp r,r; jne; cmp.b r,&m; jne; mov.b r,&m; jmp; mov.b r,&m
cmp r,r; mov r,r
cmp r,r; mov r,r; bic sr,r
cmp r,r; mov r,r; jl; mov r,r
cmp r,r; mov r,r; mov r,r; bic sr,r
cmp r,r; mov sr,r
cmp r,r; mov sr,r; rra r; mov r,r; mov r,r; bic r,r
cmp r,x(r)!; jne; bit #n,x(r)!; jeq; mov x(r),r!; sub x(r),r!
cmp r,x(r); jeq
cmp r,x(r); jne
cmp.b #n,&m; jne
cmp.b #n,r; jc
cmp.b #n,r; jc; add r,r; br x(r)
cmp.b #n,r; jeq
cmp.b #n,r; jnc
cmp.b #n,r; jne
cmp.b &m,r; jeq
cmp.b r,&m; jeq
cmp.b r,&m; jeq; bit #n,x(r)!; jne; bit #n,x(r)!; jne; bit #n,x(r)!; jeq
cmp.b r,&m; jeq; mov &m,r; mov &m,r
cmp.b r,&m; jge*; add r,r; mov.b @r,r; mov.b r,x(r)!; add.b r,r; mov.b r,r
cmp.b r,&m; jne
cmp.b r,&m; jne; cmp.b r,&m; jne
cmp.b r,&m; jne; mov &m,r; cmp r,r; jeq
cmp.b r,&m; jne; mov.b r,&m
cmp.b r,r; jc
cmp.b r,r; jeq
cmp.b r,r; jnc
cmp.b r,r; jne
cmp.b r,r; jne; mov.b r,&m; mov.b r,x(r); ret
cmp.b r,r; mov sr,r
cmp.b r,x(r); jeq
cmp.b r,x(r); jne
dint; nop
dint; nop; nop; cmp.b r,&m; jeq
eint; cmp.b #n,&m; jnc
eint; ret
jmp; cmp r,r; jnc; cmp r,r; jnc; cmp r,r; jc
jmp; cmp.b r,r; jne
jmp; mov.b r,&m
jmp; mov.b r,r
jmp; mov.b r,r; ret
jmp; mov.b r,x(r)!; ret
jmp; pop r; pop r; pop r; pop r; bic #n,x(r); reti!
jne; cmp r,r; jc
mov #n,r; add #n,x(r)!; add r,&m; addc r,&m; mov &m,r; mov &m,r; and #n,r; and r,r
mov #n,r; bit.b r,x(r)!; jeq
mov #n,r; call #n
mov #n,r; call #n; mov sr,r; dint; nop
mov #n,r; call #n; mov sr,r; dint; nop; cmp.b r,x(r); jeq
mov #n,r; call #n; push r; push r; mov r,r
mov #n,r; cmp r,r; jeq
mov #n,r; cmp r,r; jne
mov #n,r; mov #n,r
mov #n,r; mov #n,r; call #n
mov #n,r; mov r,r; mov r,r; call #n
mov #n,r; mov.b @r,r; bis.b #n,r; mov.b r,x(r)!; mov.b x(r),x(r)!; mov &m,r; mov.b r,x(r)!
mov #n,r; sub r,r
mov #n,x(r)!; ret
mov &m,r; add #n,r
mov &m,r; add r,r
mov &m,r; bit #n,r; jne
mov &m,r; cmp &m,r
mov &m,r; cmp r,r; jeq
mov &m,r; mov &m,r
mov &m,r; mov &m,r; call #n; mov sr,r; dint; nop
mov &m,r; mov &m,r; cmp r,r; jeq
mov &m,r; mov &m,r; cmp r,r; jne?; cmp r,r; jne; ret
mov &m,r; mov &m,r; mov #n,r
mov &m,r; mov &m,r; ret
mov &m,r; mov r,r
mov &m,r; mov r,r; add r,r; mov r,&m; cmp r,r; jnc
mov &m,r; mov r,x(r); mov x(r),x(r); mov r,x(r); mov r,&m
mov &m,r; mov.b @r,r; mov.b r,&m; mov &m,r
mov @r,r; cmp r,r; jne
mov @r,r; ret
mov r,&m; mov r,&m
mov r,&m; mov r,&m; mov r,&m; mov r,&m
mov r,&m; mov r,&m; mov r,&m; mov r,&m; mov r,r
mov r,&m; mov r,&m; mov.b r,&m
mov r,&m; mov.b r,&m
mov r,&m; mov.b r,&m; call #n; mov &m,r; add r,r; mov r,&m; jne
mov r,r; add #n,r
mov r,r; add &m,r; mov r,&m; cmp #n,r; jeq; bit #n,r; jne
mov r,r; add r,r
mov r,r; add r,r; add r,r
mov r,r; add r,r; add r,r; add r,r; add #n,r; bit.b r,x(r); jeq
mov r,r; add r,r; add r,r; add r,r; add #n,r; mov.b x(r),r; bit.b r,r; jne
mov r,r; add r,r; mov r,r; add r,r; mov.b @r,x(r); add r,r
mov r,r; add r,r; mov x(r),r
mov r,r; and #n,r
mov r,r; bic r,r
mov r,r; bic sr,r
mov r,r; bis r,r; cmp r,r; jeq
mov r,r; call #n
mov r,r; call #n; mov sr,r; dint; nop
mov r,r; call #n; push r
mov r,r; cmp r,r; jeq
mov r,r; cmp r,r; jne
mov r,r; cmp.b @r,x(r); jeq
mov r,r; cmp.b r,&m; jeq
mov r,r; jmp
mov r,r; jmp; cmp r,r; jne
mov r,r; mov #n,r
mov r,r; mov #n,r; call #n
mov r,r; mov &m,r
mov r,r; mov &m,r; mov r,r; mov r,r; mov r,r; dint
mov r,r; mov r,r
mov r,r; mov r,r; mov &m,r; mov &m,r; mov r,r; mov r,r; add &m,r; addc &m,r
mov r,r; mov r,r; mov r,r
mov r,r; mov r,r; mov r,r; mov r,r
mov r,r; mov r,r; sub @r,r; subc x(r),r
mov r,r; mov r,r; sub @r,r; subc x(r),r; sub r,r; subc r,r; jc
mov r,r; mov r,r; sub r,r; subc r,r; cmp r,r; jne; cmp #n,r; jnc
mov r,r; mov r,sr; ret
mov r,r; mov r,x(r)
mov r,r; mov x(r),r
mov r,r; mov x(r),r!; and.b r,r; jeq
mov r,r; mov.b r,r
mov r,r; pop r; ret
mov r,r; ret
mov r,r; sub r,r
mov r,r; swpb r
mov r,r; xor r,r; mov @r,r; add r,r; bit #n,r; jge
mov r,sr; ret
mov r,x(r)!; mov #n,x(r)!
mov r,x(r)!; mov r,x(r)!
mov r,x(r)!; mov r,x(r)!; mov &m,r
mov r,x(r)!; mov r,x(r)!; mov &m,r; add &m,r; mov r,sr; ret
mov r,x(r)!; mov r,x(r)!; mov &m,r; mov &m,r; mov r,sr; ret
mov r,x(r)!; mov r,x(r)!; mov &m,r; mov r,sr; ret
mov r,x(r)!; ret
mov r,x(r); add r,r
mov r,x(r); add r,r; cmp #n,r; jne
mov r,x(r); mov r,x(r)
mov r,x(r); mov.b x(r),r
mov sr,r; dint; nop
mov sr,r; dint; nop; and.b #n,x(r)!; mov r,sr
mov sr,r; dint; nop; mov &m,r; cmp &m,r; jne
mov sr,r; dint; nop; mov.b r,&m
mov x(r),r!; bit r,r; jeq
mov x(r),r!; mov x(r),r!; cmp r,r; jne?
mov x(r),r!; mov x(r),r!; cmp r,r; jne?; mov &m,r
mov x(r),r!; mov.b r,r; clrc; rrc.b r
mov x(r),r!; sub x(r),r!; cmp r,r; jnc; mov x(r),x(r)!; call #n
mov x(r),r!; swpb r; and.b r,r
mov x(r),r; cmp r,r; jne
mov x(r),r; mov r,r
mov x(r),r; mov x(r),r
mov x(r),r; mov x(r),r; add @r+,r; addc @r+,r; sub r,r; sub r,r; subc r,r
mov x(r),r; mov x(r),r; mov r,r; bis r,r; cmp r,r; jeq
mov x(r),r; mov x(r),r; sub r,r; subc r,r; cmp r,r; jl
mov x(r),r; sub r,r
mov x(r),r; sub r,r; cmp r,r; jge
mov x(r),x(r)!; mov x(r),x(r)!; mov r,x(r)!; mov r,x(r)!; mov x(r),x(r); mov x(r),x(r)
mov.b #n,r; call #n; push r; mov.b r,r
mov.b #n,r; call #n; push r; push r; push r; mov.b r,r; mov r,r
mov.b &m,r; add r,r
mov.b &m,r; and #n,r; jeq*
mov.b &m,r; and #n,r; jeq*; and.b #n,x(r)!; mov.b x(r),r!; ret
mov.b &m,r; and r,r; jeq
mov.b &m,r; bit #n,r; jeq; mov.b x(r),r!; and #n,r; jne
mov.b &m,r; bit.b r,r; jne; bit.b r,&m; jne; mov.b &m,r; mov r,sr
mov.b &m,r; call #n; cmp.b r,r; jeq
mov.b &m,r; cmp.b r,r; jeq
mov.b &m,r; cmp.b r,r; jne
mov.b &m,r; mov.b r,&m; mov r,sr; cmp.b r,r; jeq
mov.b &m,r; mov.b r,r
mov.b &m,r; swpb r; mov.b &m,r; bis r,r
mov.b @r+,r; mov.b r,x(r); add r,r; cmp r,r; jne
mov.b @r+,r; sxt r; mov r,x(r)!; mov @r+,x(r)!
mov.b @r+,r; sxt r; mov r,x(r)!; mov @r+,x(r)!; mov.b @r+,r; sxt r; mov r,x(r)!; mov @r+,x(r)!
mov.b @r,r; and r,r; jeq; cmp r,x(r); jeq; add.b r,r; add #n,r
mov.b @r,x(r); mov.b x(r),x(r); ret
mov.b r,&m; mov.b &m,r; add r,r; mov x(r),r; bis r,r; mov r,x(r); bis @r,sr; dint
mov.b r,&m; mov.b r,&m
mov.b r,r; add r,r
mov.b r,r; add r,r; br x(r)
mov.b r,r; add r,r; mov.b x(r),x(r)!; add.b r,r; mov.b r,r; cmp r,r; jl
mov.b r,r; add.b #n,r
mov.b r,r; add.b &m,r
mov.b r,r; add.b r,r
mov.b r,r; add.b r,r; cmp.b r,r; mov r,r; bic sr,r
mov.b r,r; and.b #n,r
mov.b r,r; call #n; cmp.b r,r; jeq
mov.b r,r; call #n; cmp.b r,r; jeq; eint; ret
mov.b r,r; call #n; push r
mov.b r,r; call #n; push r; push r
mov.b r,r; cmp.b r,&m; jeq
mov.b r,r; cmp.b r,&m; jne
mov.b r,r; cmp.b r,r; jeq
mov.b r,r; cmp.b r,x(r); jne; mov r,r; cmp.b r,&m; jeq; mov r,r; jmp
mov.b r,r; jmp
mov.b r,r; jmp; bit #n,x(r)!; jeq
mov.b r,r; jmp; cmp.b r,&m; jeq
mov.b r,r; mov &m,r; mov r,r; add r,r; mov r,&m; cmp r,r; jnc
mov.b r,r; mov r,r
mov.b r,r; mov r,r; sub r,r; mov r,r; add r,r; mov.b @r,r
mov.b r,r; mov.b r,r
mov.b r,r; mov.b r,x(r)
mov.b r,r; mov.b r,x(r)!; add.b r,r; mov &m,r; mov.b r,r
mov.b r,r; mov.b r,x(r)!; add.b r,r; mov &m,r; mov.b r,r; cmp r,r; jc
mov.b r,r; mov.b r,x(r)!; jmp
mov.b r,r; pop r; pop r; ret
mov.b r,r; pop r; ret
mov.b r,r; ret
mov.b r,r; swpb r
mov.b r,r; xor r,r
mov.b r,x(r)!; bit.b #n,&m; jeq*
mov.b r,x(r)!; ret
mov.b r,x(r); add r,r; add r,r; cmp r,r; jne
mov.b r,x(r); cmp r,r; jeq; cmp r,r; jeq; cmp r,r; jc
mov.b r,x(r); mov &m,r; mov.b r,x(r); add r,r; and #n,r; mov r,&m; mov r,sr
mov.b r,x(r); mov r,sr; cmp.b #n,r; jc; add r,r; br x(r)
mov.b r,x(r); mov r,x(r)
mov.b r,x(r); mov.b r,x(r)
mov.b r,x(r); swpb r; mov.b r,x(r)
mov.b x(r),r!; and r,r; jeq?
mov.b x(r),r!; and r,r; jeq?; mov.b x(r),r!; bis.b r,x(r)!; and r,r
mov.b x(r),r!; and r,r; jeq?; mov.b x(r),r!; bis.b r,x(r)!; and r,r; jeq
mov.b x(r),r!; and r,r; jeq?; mov.b x(r),r!; bis.b r,x(r)!; and r,r; jne
mov.b x(r),r!; bis.b r,x(r)!; and r,r
mov.b x(r),r!; mov &m,r; cmp r,r; jeq; add r,r; mov.b r,x(r)
mov.b x(r),r!; mov.b &m,r; cmp.b r,r; jeq; jmp; cmp.b #n,r; jeq
mov.b x(r),r; add r,r; and #n,r; mov r,&m
mov.b x(r),r; bit r,r; jeq
mov.b x(r),r; bit.b #n,r; jne; mov.b r,r; cmp r,r; mov sr,r
mov.b x(r),r; mov.b x(r),r
mov.b x(r),r; mov.b x(r),r; swpb r; bis r,r
mov.b x(r),r; swpb r
mov.b x(r),r; swpb r; mov.b x(r),r; bis r,r
nop; and r,r; mov.b r,r; jne
nop; dint; nop; mov &m,r; cmp &m,r; jeq
pop r; pop r
pop r; pop r; pop r; pop r
pop r; pop r; pop r; pop r; bic #n,x(r); reti!
pop r; pop r; pop r; pop r; pop r; pop r; pop r; ret
pop r; pop r; pop r; pop r; pop r; pop r; reti!
pop r; pop r; pop r; pop r; pop r; ret
pop r; pop r; pop r; pop r; ret
pop r; pop r; pop r; ret
pop r; pop r; ret
pop r; ret
pop r; reti!
push r; mov r,r; mov r,x(r); mov r,x(r); mov r,x(r); mov x(r),x(r)
push r; push r
push r; push r; push r
push r; push r; push r; push r
push r; push r; push r; push r; push r
push r; push r; push r; push r; push r; push r
push r; push r; sub r,sp
rra r; and r,r
rra r; and r,r; add.b r,r; mov.b r,&m; mov.b r,r; jmp; add r,r; add #n,r
rra r; mov r,r
rra r; mov r,r; bic r,r
rra r; rra r
rra r; rra r; rra r
rra.b r; rra.b r; rra.b r
sub &m,r; mov r,r; mov r,r; mov r,r; mov r,r; add r,r; addc r,r
sub &m,r; subc &m,r; mov r,r; mov r,r; add r,r; addc r,r; mov r,x(r); mov r,x(r)
sub @r,r; mov r,r; add r,x(r); addc r,x(r); mov r,x(r)
sub r,r; jn
sub r,r; jne
sub r,r; mov.b r,x(r); cmp r,r; jne
sub r,r; sub r,r
sub r,r; subc r,r
sub r,r; subc r,r; jc
sub r,sp; mov.b &m,r; mov.b &m,r; and.b r,r; mov.b r,r; mov r,x(r); bit r,x(r); jeq
swpb r; bis r,r
swpb r; mov.b r,r
sxt r; rra r; rra r; rra r; rra r; rra r; rra r; rra r
xor r,r; mov.b r,r; add r,r; add r,r; add r,r; add r,r; add r,r; xor r,r
xor r,r; xor r,r; add r,r; addc r,r; sub r,r; subc r,r; jge
xor.b r,r; xor r,r; swpb r
"""
