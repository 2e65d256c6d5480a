"""The IR that every module has: the entry, the arena, division, and the way back to Python.

Each call of the entry has a *context* on its stack, with the words that `builder` names. Lists are
made in an *arena* by moving `TOP` towards `END`. The arena starts on the stack too, and goes on in
ever larger chunks from the heap, which are freed when the call ends. A chunk starts with the
address of the one before.
"""

from gridkit._arrays.packing import SMALL_BITS
from gridkit._jit.compiler.builder import (
    CHUNK,
    CONTEXT_WORDS,
    DEPTH,
    END,
    FIRST_REGION,
    HOOK,
    LOG,
    PLACE,
    RANDOM,
    TOP,
    Failure,
)
from gridkit._jit.compiler.kinds import ARENA
from gridkit._jit.compiler.module import Module, Routine, number_in
from gridkit._jit.jobs import FAILED

_FIRST_CHUNK = 1 << 15  # Bytes.
_LARGEST_CHUNK = 1 << 29  # The chunks double, so together they take at most 1 GiB.

_TEXT = """
@hook = global ptr null
@line = global i64 0
@hook_format = private constant [4 x i8] c"LLL\\00"

declare ptr @PyMem_RawMalloc(i64)
declare void @PyMem_RawFree(ptr)
declare i32 @PyGILState_Ensure()
declare void @PyGILState_Release(i32)
declare ptr @PyObject_CallFunction(ptr, ptr, ...)
declare void @Py_DecRef(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i64 @entry(i64 %job, ptr %program, ptr %data, i64 %argument, i64 %buffer, i64 %random) {{
  %context = alloca [{context_words} x i64], align 8
  %arena = alloca [{first_chunk} x i8], align 64
  %out = alloca i64, align 8
  {slots}
  %first = ptrtoint ptr %arena to i64
  %last = add i64 %first, {first_chunk}
  store i64 %first, ptr %top, {context}
  store i64 %last, ptr %end, {context}
  store i64 0, ptr %chunk, {context}
  store i64 0, ptr %depth, {context}
  store i64 0, ptr %random_state, {context}
  store i64 0, ptr %log, {context}
  %failed = call i1 {routine}(ptr %data, ptr %program, ptr %context, ptr %out,
                              i64 %job, i64 %argument, i64 %buffer, i64 %random) alwaysinline
  %newest = load i64, ptr %chunk, {context}
  %has_chunks = icmp ne i64 %newest, 0
  br i1 %has_chunks, label %free, label %freed, !prof !1
free:
  %address = phi i64 [%newest, %0], [%older, %free]
  %memory = inttoptr i64 %address to ptr
  %older = load i64, ptr %memory
  call void @PyMem_RawFree(ptr %memory)
  %has_older = icmp ne i64 %older, 0
  br i1 %has_older, label %free, label %freed
freed:
  br i1 %failed, label %raise, label %return, !prof !1
raise:
  %which = load i64, ptr %failed_hook, {context}
  %where = load i64, ptr %place, {context}
  call i1 @run_hook(i64 %which, i64 %where, ptr null)
  ret i64 {failed}
return:
  %result = load i64, ptr %out
  ret i64 %result
}}

; Call Python with the GIL. Hook 0 is none: the exception is set already.
define internal i1 @run_hook(i64 %which, i64 %place, ptr %memory) noinline cold {{
  %is_none = icmp eq i64 %which, 0
  br i1 %is_none, label %skip, label %call
skip:
  ret i1 0
call:
  %gil = call i32 @PyGILState_Ensure()
  %hook = load ptr, ptr @hook
  %result = call ptr (ptr, ptr, ...) @PyObject_CallFunction(
    ptr %hook, ptr @hook_format, i64 %which, i64 %place, ptr %memory)
  call void @Py_DecRef(ptr %result)
  call void @PyGILState_Release(i32 %gil)
  %is_done = icmp ne ptr %result, null
  ret i1 %is_done
}}

; The address of some new words, or 0.
define internal i64 @allocate(ptr %context, i64 %count) alwaysinline {{
  {slots}
  %bytes = shl i64 %count, 3
  %first = load i64, ptr %top, !range !3, {context}
  %limit = load i64, ptr %end, {context}
  %next = add i64 %first, %bytes
  %fits = icmp ule i64 %next, %limit
  br i1 %fits, label %here, label %elsewhere, !prof !0
here:
  store i64 %next, ptr %top, {context}
  ret i64 %first
elsewhere:
  %far = call i64 @new_chunk(ptr %context, i64 %bytes), {context}
  ret i64 %far
}}

define internal i64 @new_chunk(ptr %context, i64 %bytes) noinline cold {{
  {slots}
  %older = load i64, ptr %chunk, {context}
  %limit = load i64, ptr %end, {context}
  %is_first = icmp eq i64 %older, 0
  %span = sub i64 %limit, %older
  %before = select i1 %is_first, i64 {first_chunk}, i64 %span
  %doubled = shl i64 %before, 1
  %needed = add i64 %bytes, 16
  %is_enough = icmp ugt i64 %doubled, %needed
  %size = select i1 %is_enough, i64 %doubled, i64 %needed
  %is_allowed = icmp ule i64 %size, {largest_chunk}
  br i1 %is_allowed, label %ask, label %none
ask:
  %memory = call ptr @PyMem_RawMalloc(i64 %size)
  %address = ptrtoint ptr %memory to i64
  %is_given = icmp ne i64 %address, 0
  br i1 %is_given, label %use, label %none
use:
  store i64 %older, ptr %memory
  %first = add i64 %address, 16
  %next = add i64 %address, %needed
  %last = add i64 %address, %size
  store i64 %address, ptr %chunk, {context}
  store i64 %next, ptr %top, {context}
  store i64 %last, ptr %end, {context}
  ret i64 %first
none:
  ret i64 0
}}

; A copy of `count` words in new room for `room`, or 0.
define internal i64 @move(ptr %context, i64 %old, i64 %count, i64 %room) noinline cold {{
  %new = call i64 @allocate(ptr %context, i64 %room)
  %is_given = icmp ne i64 %new, 0
  br i1 %is_given, label %copy, label %done
copy:
  %source = inttoptr i64 %old to ptr
  %target = inttoptr i64 %new to ptr
  %bytes = shl i64 %count, 3
  call void @llvm.memcpy.p0.p0.i64(ptr %target, ptr %source, i64 %bytes, i1 0)
  br label %done
done:
  ret i64 %new
}}

; After each round, a bit that is left starts a run that is one longer.
define internal i1 @has_run(i64 %bits, i64 %length, <4 x i64> %steps) alwaysinline {{
  %one = insertelement <4 x i64> poison, i64 %bits, i32 0
  %four = shufflevector <4 x i64> %one, <4 x i64> poison, <4 x i32> zeroinitializer
  br label %round
round:
  %starts = phi <4 x i64> [%four, %0], [%fewer, %round]
  %reached = phi i64 [1, %0], [%longer, %round]
  %next = lshr <4 x i64> %starts, %steps
  %fewer = and <4 x i64> %starts, %next
  %longer = add i64 %reached, 1
  %is_short = icmp slt i64 %reached, %length
  br i1 %is_short, label %round, label %done
done:
  %all = bitcast <4 x i64> %starts to i256
  %is_found = icmp ne i256 %all, 0
  ret i1 %is_found
}}

; These three give the low 64 bits of Python's result, and whether it has more.
{floordiv}
{mod}
define internal {{i64, i1}} @lshift(i64 %x, i64 %count) alwaysinline {{
  %is_short = icmp ult i64 %count, 64
  %shifted = shl i64 %x, %count
  %back = ashr i64 %shifted, %count
  %low = select i1 %is_short, i64 %shifted, i64 0
  %restored = select i1 %is_short, i64 %back, i64 0
  %is_cut = icmp ne i64 %restored, %x
  %half = insertvalue {{i64, i1}} poison, i64 %low, 0
  %pair = insertvalue {{i64, i1}} %half, i1 %is_cut, 1
  ret {{i64, i1}} %pair
}}

!0 = !{{!"branch_weights", i32 2000, i32 1}}
!1 = !{{!"branch_weights", i32 1, i32 2000}}
!2 = !{{}}
!3 = !{{i64 1, i64 0}}
!4 = !{{!"regions"}}
!5 = !{{i64 0, i64 {largest_count}}}
!6 = !{{i64 -{small}, i64 {small}}}
!7 = !{{!8, !8, i64 0}}
!8 = !{{!"arena or context", !4, i64 0}}
"""

# Most operands are small and positive, and those take the processor's quickest division.
_DIVISION = """
define internal {{i64, i1}} @{name}(i64 %x, i64 %y) alwaysinline {{
  %either = or i64 %x, %y
  %are_small = icmp ult i64 %either, 4294967296
  br i1 %are_small, label %small, label %large, !prof !0
small:
  %x32 = trunc i64 %x to i32
  %y32 = trunc i64 %y to i32
  %narrow = {instruction} i32 %x32, %y32
  %wide = zext i32 %narrow to i64
  br label %done
large:
  %is_lowest = icmp eq i64 %x, -9223372036854775808
  %is_minus_one = icmp eq i64 %y, -1
  %would_trap = and i1 %is_lowest, %is_minus_one
  %divisor = select i1 %would_trap, i64 1, i64 %y
  %quotient = sdiv i64 %x, %divisor
  %remainder = srem i64 %x, %divisor
  %signs = xor i64 %remainder, %y
  %are_unlike = icmp slt i64 %signs, 0
  %is_inexact = icmp ne i64 %remainder, 0
  %is_off = and i1 %are_unlike, %is_inexact
  %moved = add i64 {plain}, {correction}
  %floored = select i1 %is_off, i64 %moved, i64 {plain}
  br label %done
done:
  %low = phi i64 [%wide, %small], [%floored, %large]
  %is_cut = phi i1 [0, %small], [{is_cut}, %large]
  %half = insertvalue {{i64, i1}} poison, i64 %low, 0
  %pair = insertvalue {{i64, i1}} %half, i1 %is_cut, 1
  ret {{i64, i1}} %pair
}}
"""
_SLOTS = {
    "random_state": RANDOM, "log": LOG, "top": TOP, "end": END, "chunk": CHUNK, "depth": DEPTH,
    "failed_hook": HOOK, "place": PLACE,
}  # fmt: skip


def module_text(module: Module, job: Routine) -> str:
    """The whole module, whose `@entry` calls the routine for `library.jobs.run`."""
    slots = (f"%{name} = getelementptr i64, ptr %context, i64 {i}" for name, i in _SLOTS.items())
    runtime = _TEXT.format(
        routine=job.name,
        slots="\n  ".join(slots),
        context=f"!tbaa !{FIRST_REGION + 2 * number_in(module.regions, 'context')}",
        context_words=CONTEXT_WORDS,
        first_chunk=_FIRST_CHUNK,
        largest_chunk=_LARGEST_CHUNK,
        failed=FAILED,
        largest_count=1 << 40,
        small=1 << SMALL_BITS,
        floordiv=_DIVISION.format(
            name="floordiv",
            instruction="udiv",
            plain="%quotient",
            correction=-1,
            is_cut="%would_trap",
        ),
        mod=_DIVISION.format(
            name="mod", instruction="urem", plain="%remainder", correction="%y", is_cut=0
        ),
    )
    texts = {routine.name: routine.text for routine in module.routines.values() if routine.text}
    lines = [runtime, *module.declarations]
    lines += [f"define internal i1 {name}{text}" for name, text in texts.items()]
    for words, number in module.tables.items():
        items = ", ".join(f"i64 {word}" for word in words)
        lines.append(f"@table{number} = private constant [{len(words)} x i64] [{items}], align 8")
    for classes, number in module.catchers.items():
        caught = (isinstance(hook, Failure) and hook.is_caught_by(classes) for hook in module.hooks)
        flags = ", ".join(f"i1 {int(is_caught)}" for is_caught in caught)
        lines.append(f"@catches{number} = private constant [{len(module.hooks)} x i1] [{flags}]")
    for region, number in module.regions.items():
        tag, parent = FIRST_REGION + 2 * number, 8 if region in (ARENA, "context") else 4
        lines.append(f"!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}")
        lines.append(f'!{tag + 1} = !{{!"region {number}", !{parent}, i64 0}}')
    return "\n".join(lines)
