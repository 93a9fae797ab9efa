//! Large modules take time in proportion to their size, and little stack.

use std::time::{Duration, Instant};

use spirv_backend::validate::{Environment, validate};

use crate::khronos;

const ENVIRONMENT: Environment = Environment::Vulkan(3);
const STACK_BYTES: usize = 256 << 10;
const GROWTH: usize = 16;

const HEAD: &str = "
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main \"main\"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %bool = OpTypeBool
    %u32 = OpTypeInt 32 0
    %local = OpTypePointer Function %u32
    %true = OpConstantTrue %bool
    %v0 = OpConstant %u32 1
";
const MAIN: &str = "%main = OpFunction %void None %Main %entry = OpLabel";
const END: &str = "OpReturn OpFunctionEnd";

/// Repeats some assembly, in which `{i}` counts from 0 and `{j}` is the next number.
fn repeat(count: usize, text: &str) -> String {
    (0..count).map(|i| text.replace("{i}", &i.to_string()).replace("{j}", &(i + 1).to_string()) + "\n").collect()
}

fn best_time(source: &str) -> Duration {
    let words = khronos::assemble(&format!("{HEAD} {source}"), ENVIRONMENT);
    let once = move |_| {
        let start = Instant::now();
        assert_eq!(validate(&words, ENVIRONMENT), Ok(()));
        start.elapsed()
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || (0..3).map(once).min().unwrap()).unwrap().join().unwrap()
}

/// The bound lies halfway between linear and quadratic growth, on a logarithmic scale, so noise does not reach it.
fn assert_linear(size: usize, source: fn(usize) -> String) {
    let small = best_time(&source(size / GROWTH));
    let large = best_time(&source(size));
    println!("{small:?} at {}, and {large:?} at {size}", size / GROWTH);
    assert!(large < small * (GROWTH * GROWTH.isqrt()) as u32, "{small:?} grew to {large:?}");
}

#[test]
fn selections_in_a_row() {
    assert_linear(10_000, |count| {
        let sums = (0..14).map(|n| format!("%sum{n}_{{i}} = OpIAdd %u32 %v{{i}} %v0\n")).collect::<String>();
        let step = format!(
            "OpSelectionMerge %b{{j}} None OpBranchConditional %true %then{{i}} %b{{j}}
             %then{{i}} = OpLabel {sums} OpBranch %b{{j}}
             %b{{j}} = OpLabel %v{{j}} = OpPhi %u32 %v{{i}} %b{{i}} %sum0_{{i}} %then{{i}}"
        );
        format!("{MAIN} OpBranch %b0 %b0 = OpLabel {} {END}", repeat(count, &step))
    });
}

#[test]
fn a_loop_with_many_exits() {
    assert_linear(20_000, |count| {
        let exits = repeat(count, "%b{i} = OpLabel OpBranchConditional %true %done %b{j}");
        let sources = repeat(count, "%v0 %b{i}");
        format!(
            "{MAIN} OpBranch %top %top = OpLabel OpLoopMerge %done %b{count} None OpBranch %b0 {exits}
             %b{count} = OpLabel OpBranch %top %done = OpLabel %last = OpPhi %u32 {sources} {END}"
        )
    });
}

#[test]
fn a_switch_whose_cases_all_fall_through() {
    assert_linear(16_000, |count| {
        let targets = repeat(count, "{i} %b{i}");
        let cases = repeat(count, "%b{i} = OpLabel OpBranch %b{j}");
        format!(
            "{MAIN} OpSelectionMerge %b{count} None OpSwitch %v0 %b{count} {targets} {cases} %b{count} = OpLabel {END}"
        )
    });
}

#[test]
fn nested_selections() {
    assert_linear(1000, |count| {
        let open = repeat(count, "%b{i} = OpLabel OpSelectionMerge %m{i} None OpBranchConditional %true %b{j} %m{i}");
        let close: String = (0..count).rev().map(|i| format!("OpBranch %m{i} %m{i} = OpLabel\n")).collect();
        format!("{MAIN} OpBranch %b0 {open} %b{count} = OpLabel {close} {END}")
    });
}

#[test]
fn a_chain_of_calls() {
    assert_linear(20_000, |count| {
        let function = "%f{j} = OpFunction %void None %Main %b{j} = OpLabel %c{j} = OpFunctionCall %void %f{i}";
        let functions = repeat(count, &format!("{function} {END}"));
        let first = "%f0 = OpFunction %void None %Main %b0 = OpLabel";
        format!("{first} {END} {functions} {MAIN} %c = OpFunctionCall %void %f{count} {END}")
    });
}

#[test]
fn nested_types_and_copied_pointers() {
    assert_linear(20_000, |count| {
        let types = repeat(count, "%t{j} = OpTypeArray %t{i} %v0 %null{j} = OpConstantNull %t{j}");
        let copies = repeat(count, "%p{j} = OpCopyObject %local %p{i} OpStore %p{j} %v0");
        format!("%t0 = OpTypeStruct %u32 {types} {MAIN} %p0 = OpVariable %local Function {copies} {END}")
    });
}
