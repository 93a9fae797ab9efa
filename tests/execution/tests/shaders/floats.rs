//! What a driver may do to floats, which is only what the IR's flags allow.

use execution_tests::shader::{compute, compute_ir};
use execution_tests::tools::{compile, text};
use spirv_backend::Options;

/// `%a`, `%b` and `%c` are the input.
const OPERANDS: &str = "%a.bits = call i32 @in(i32 0)
    %b.bits = call i32 @in(i32 1)
    %c.bits = call i32 @in(i32 2)
    %a = bitcast i32 %a.bits to float
    %b = bitcast i32 %b.bits to float
    %c = bitcast i32 %c.bits to float\n";

fn properties(body: &str, options: &Options) -> Vec<String> {
    let ir = compute_ir("", &format!("{OPERANDS}{body}"), [1; 3]);
    compile(&ir, options).reflection.requirements.device_properties
}

#[test]
fn identities_that_fail_for_nan_infinity_and_negative_zero_are_not_applied() {
    let body = "%difference = fsub float %a, %a
        put i1 = fcmp uno float %difference, 0.0
        %product = fmul float %b, 0.0
        put i1 = fcmp ord float %product, %product
        put i1 = fcmp oeq float %b, %b
        put i1 = fcmp ult float %b, 0.0
        %quotient = fdiv float %a, %a
        put i1 = call i1 @llvm.is.fpclass(float %quotient, i32 3)
        put float = fadd float %c, 0.0
        put float = fmul float %c, 5.0";
    let outcome = compute("", &format!("{OPERANDS}{body}")).input(&[f32::INFINITY, f32::NAN, -0.0]).beyond_wgsl().run();
    assert_eq!(outcome.all::<u32>(), [1, 0, 0, 1, 1, 0, (-0_f32).to_bits()]);
}

#[test]
fn the_same_holds_of_halves_and_doubles() {
    for (ty, cast) in [("half", "fptrunc"), ("double", "fpext")] {
        let body = format!(
            "{OPERANDS}%infinite = {cast} float %a to {ty}
            %product = fmul {ty} %infinite, 0.0
            put i1 = fcmp uno {ty} %product, %product"
        );
        assert_eq!(compute("", &body).input(&[f32::INFINITY, 0.0, 0.0]).beyond_wgsl().run().all::<u32>(), [1], "{ty}");
    }
}

#[test]
fn only_operations_without_flags_ask_for_the_device_s_care() {
    let plain = "%sum = fadd float %a, %b\nput float %sum";
    assert_eq!(properties(plain, &Options::default()), ["shaderSignedZeroInfNanPreserveFloat32"]);
    assert_eq!(properties(&plain.replace("fadd", "fadd reassoc nnan ninf nsz arcp afn"), &Options::default()), [""; 0]);
    assert_eq!(properties(plain, &Options { fast_math: true, ..Options::default() }), [""; 0]);
}

#[test]
fn a_float_control_that_the_ir_asks_for_is_a_requirement() {
    let modes =
        "!spirv.ExecutionMode = !{!0, !1}\n!0 = !{ptr @main, i32 4460, i32 32}\n!1 = !{ptr @main, i32 4462, i32 32}";
    let ir = compute_ir(modes, &format!("{OPERANDS}put float = fmul fast float %a, %b"), [1; 3]);
    let properties = compile(&ir, &Options::default()).reflection.requirements.device_properties;
    assert_eq!(properties, ["shaderDenormFlushToZeroFloat32", "shaderRoundingModeRTEFloat32"]);
}

#[test]
fn contract_does_not_let_sums_be_reordered() {
    let body = "%absorbed = fadd contract float %a, %b
        put float = fsub contract float %absorbed, %b
        %shifted = fadd contract float %a, 0x4190000000000000
        put float = fsub contract float %shifted, 0x4190000000000000";
    let outcome = compute("", &format!("{OPERANDS}{body}")).input(&[1_f32, 1e10, 0.0]).run();
    assert_eq!(outcome.all::<f32>(), [0.0, 0.0]);
}

#[test]
fn a_conversion_whose_result_is_not_chosen_gets_no_operand_out_of_range() {
    let body = "%whole = fptosi float %a to i32
        %fits = fcmp olt float %a, 100.0
        put i32 = select i1 %fits, i32 %whole, i32 100";
    let outcome = compute("", &format!("{OPERANDS}{body}")).input(&[1e30_f32, 0.0, 0.0]).run();
    assert_eq!(outcome.all::<i32>(), [100]);

    // In SPIR-V that would be undefined behaviour, so the operand cannot be the input itself.
    let text = text(&outcome.module);
    let operand = text.lines().find(|line| line.contains("OpConvertFToS")).and_then(|line| line.split(' ').next_back());
    let definition = text.lines().find(|line| line.trim_start().starts_with(&format!("{} =", operand.unwrap())));
    assert!(!definition.unwrap().contains("OpBitcast"), "{text}");
}
