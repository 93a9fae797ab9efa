//! Debug printing, through the validation layer.

use execution_tests::shader::{compute, pipeline};
use execution_tests::symbols::entry;
use execution_tests::vulkan::Work;

fn string(name: &str, text: &str) -> String {
    format!("@{name} = private constant [{} x i8] c\"{text}\\00\"\n", text.len() + 1)
}

#[test]
fn only_the_invocation_that_gets_there_prints() {
    let shader = entry(
        "GLCompute LocalSize=4,1,1",
        &(string("format", "%u has %1.1f and %v2u") + "@index = variable Input BuiltIn=LocalInvocationIndex: i32"),
        "%index = load i32, ptr @index
        %is.third = icmp eq i32 %index, 2
        br i1 %is.third, label %print, label %done
      print:
        %pair = vector i32 %index, 7
        spirv void DebugPrintf(ptr @format, i32 %index, float 1.5, <2 x i32> %pair)
        br label %done
      done:",
    );
    assert_eq!(pipeline([shader], Work::Dispatch([1; 3])).run().printed, ["2 has 1.5 and 2, 7"]);
}

#[test]
fn c_s_printf_takes_its_floats_as_doubles_and_needs_none() {
    let outcome = compute(
        &(string("format", "%d then %1.2f") + "declare i32 @printf(ptr, ...)"),
        "%word = call i32 @in(i32 0)
        %single = sitofp i32 %word to float
        %wide = fpext float %single to double
        %count = call i32 (ptr, ...) @printf(ptr @format, i32 %word, double %wide)",
    )
    .input(&[-3])
    .run();
    assert_eq!(outcome.printed, ["-3 then -3.00"]);
    assert!(!outcome.module.reflection.requirements.device_features.contains(&"shaderFloat64"));
}
