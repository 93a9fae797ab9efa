//! Past a limit there is a refusal that names it. Below the limits nothing is too deep for the stack.

use std::fmt::Write;

use spirv_backend::MAX_SOURCE_BYTES;

use crate::{assert_refused, compile, compile_bytes};

const SHARED: &str = "@g = internal addrspace(3) global i32 undef\n";

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn nest(depth: usize, opening: &str, core: &str, closing: &str) -> String {
    format!("{}{core}{}", opening.repeat(depth), closing.repeat(depth))
}

/// A shader that has `%x0` to start from, and `@g` to store to.
fn shader(body: &str) -> String {
    format!("{SHARED}define void @main() #0 {{\n%x0 = load i32, ptr addrspace(3) @g\n{body}\nret void\n}}\n")
}

/// A shader that copies a value of this type within workgroup memory.
fn copying(ty: &str) -> String {
    let body = format!("%v = load {ty}, ptr addrspace(3) @from\nstore {ty} %v, ptr addrspace(3) @to");
    format!("@from = addrspace(3) global {ty} undef\n@to = addrspace(3) global {ty} undef\n{}", shader(&body))
}

fn nested_types(depth: usize) -> [String; 4] {
    let named = repeat(depth, |n| format!("%T{} = type {{ %T{n} }}\n", n + 1));
    [
        copying(&nest(depth, "[1 x ", "i32", "]")),
        copying(&nest(depth, "{ i8, ", "i32", " }")),
        format!("%T0 = type {{ i32 }}\n{named}{}", copying(&format!("%T{depth}"))),
        shader(&format!("store i32 {}, ptr addrspace(3) @g", nest(depth, "add (i32 1, i32 ", "1", ")"))),
    ]
}

/// Each function calls the one before it so many times.
fn call_tree(depth: usize, calls: usize) -> String {
    let level = |n| {
        format!("define internal void @f{}() {{\n{}ret void\n}}\n", n + 1, format!("call void @f{n}()\n").repeat(calls))
    };
    let leaf = "define internal void @f0() {\nstore volatile i32 1, ptr addrspace(3) @g\nret void\n}\n";
    format!("{leaf}{}{}", repeat(depth, level), shader(&format!("call void @f{depth}()")))
}

#[test]
fn nesting_has_a_limit() {
    for ir in nested_types(60) {
        compile(&ir).unwrap();
    }
    for ir in nested_types(100_000) {
        assert_refused(compile(&ir), &["deeper than the limit of 64"]);
    }
    let metadata = format!("!0 = {}\n{}", nest(100_000, "!{", "", "}"), shader(""));
    assert_refused(compile(&metadata), &["deeper than the limit of 64"]);
}

#[test]
fn sizes_have_limits() {
    assert_refused(compile_bytes(&vec![b' '; MAX_SOURCE_BYTES + 1]), &["limit of 64 MiB"]);
    assert_refused(compile(&call_tree(100, 2)), &["inlining", "limit"]);
    let doubling = repeat(50, |n| format!("%T{} = type {{ %T{n}, %T{n} }}\n", n + 1));
    assert_refused(compile(&format!("%T0 = type {{ i32 }}\n{doubling}{}", copying("%T50"))), &["limit"]);
    for ty in ["[4000000000 x i32]", "[4294967296 x [4294967296 x i64]]", "[1000000 x i32]"] {
        assert_refused(compile(&copying(ty)), &["limit"]);
    }
    assert_refused(compile(&copying("<100000 x i32>")), &["1 to 4096 lanes"]);
    assert_refused(compile(&copying("i8388607")), &["1 to 1024 bits"]);
}

#[test]
fn one_instruction_cannot_expand_without_limit() {
    let body = "%v = load T, ptr addrspace(3) @g\n%square = mul T %v, %v\nstore T %square, ptr addrspace(3) @g";
    assert_refused(compile(&shader(&body.replace('T', "<4096 x i1024>"))), &["expand", "limit", "shader.ll:5:"]);
}

const LONG: usize = 5_000;

#[test]
fn long_chains_need_no_stack() {
    let store = format!("store i32 %x{LONG}, ptr addrspace(3) @g");
    let sums = repeat(LONG, |n| format!("%x{} = add i32 %x{n}, %x0\n", n + 1));
    let pointers = repeat(LONG, |n| format!("%p{} = getelementptr i32, ptr %p{n}, i32 %x0\n", n + 1));
    let choices = repeat(LONG, |n| {
        format!("%c{n} = icmp eq i32 %x0, {n}\n%p{} = select i1 %c{n}, ptr %p{n}, ptr %other\n", n + 1)
    });
    let through_pointer = |chain: &str| {
        let ending = format!("store i32 1, ptr %p{LONG}\n%x{LONG} = load i32, ptr %p0\n{store}");
        shader(&format!("%p0 = alloca [9 x i32]\n%other = alloca i32\n{chain}{ending}"))
    };
    let metadata = repeat(LONG, |n| format!("!{n} = !{{!{}}}\n", (n + 1) % LONG));
    let members = repeat(LONG, |n| format!("%s{} = insertvalue [2 x i32] %s{n}, i32 %x0, 1\n", n + 1));
    let members =
        format!("%s0 = load [2 x i32], ptr addrspace(3) @g\n{members}%x{LONG} = extractvalue [2 x i32] %s{LONG}, 0\n");
    let steps = repeat(LONG, |n| format!("%p{} = getelementptr i32, ptr addrspace(1) %p{n}, i32 1\n", n + 1));
    let kernel = format!(
        "target triple = \"spirv64\"\ndefine spir_kernel void @k(ptr addrspace(1) %p0) {{
        {steps}store i32 1, ptr addrspace(1) %p{LONG}\nret void\n}}"
    );
    let programs = [
        shader(&(members + &store)),
        kernel,
        shader(&(sums + &store)),
        through_pointer(&pointers),
        through_pointer(&choices),
        call_tree(LONG, 1),
        metadata + &shader(""),
    ];
    for ir in programs {
        compile(&ir).unwrap();
    }
}

#[test]
fn deep_control_flow_needs_no_stack() {
    let test = |n: usize, then: String, otherwise: String| {
        let load = format!("%v{then}{n} = load volatile i32, ptr addrspace(3) @g\n");
        format!(
            "{load}%c{then}{n} = icmp eq i32 %v{then}{n}, {n}\nbr i1 %c{then}{n}, label %{then}, label %{otherwise}\n"
        )
    };
    let mut branches = String::from("br label %in0\n");
    let mut loops = String::from("br label %in0\n");
    for n in 0..LONG {
        let inner = format!("in{}", n + 1);
        let outer = format!("out{n}");
        let mark = format!("store volatile i32 {n}, ptr addrspace(3) @g\n");
        write!(branches, "in{n}:\n{}out{}:\n{mark}br label %{outer}\n", test(n, inner.clone(), outer.clone()), n + 1)
            .unwrap();
        write!(loops, "in{n}:\n{mark}br label %{inner}\nout{}:\n{}", n + 1, test(n, outer, format!("in{n}"))).unwrap();
    }
    for body in [branches, loops] {
        compile(&shader(&format!("{body}in{LONG}:\nbr label %out{LONG}\nout0:"))).unwrap();
    }
}

#[test]
fn the_barriers_after_a_trap_must_fit_one_switch() {
    let trap = "%is.zero = icmp eq i32 %x0, 0\nbr i1 %is.zero, label %trap, label %go
        trap:\ncall void @llvm.trap()\nunreachable\ngo:\n";
    let barriers = repeat(17_000, |_| "call void @llvm.spv.group.memory.barrier.with.group.sync()\n".into());
    assert_refused(compile(&shader(&format!("{trap}{barriers}"))), &["barrier", "16383"]);
}

#[test]
fn calls_that_stay_count_as_if_they_were_inlined() {
    let level = |level: usize| {
        let below = format!("call i32 @f{level}");
        let body = format!("%y = {below}(i32 %x)\n%z = {below}(i32 %y)\nret i32 %z");
        format!("define internal i32 @f{}(i32 %x) {{\n{body}\n}}\n", level + 1)
    };
    let leaf = "define internal i32 @f0(i32 %x) {\n%y = mul i32 %x, %x\nret i32 %y\n}\n";
    let main = shader("%y = call i32 @f80(i32 %x0)\nstore i32 %y, ptr addrspace(3) @g");
    assert_refused(compile(&format!("{leaf}{}{main}", repeat(80, level))), &["limit of 2000000"]);
}
