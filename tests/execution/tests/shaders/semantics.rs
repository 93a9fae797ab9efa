//! Corners of LLVM's semantics, where the nearest SPIR-V means something else or is undefined.

use execution_tests::shader::{compute, compute_ir, fragment_ir};
use execution_tests::tools::{compile, refusal, target, text};
use execution_tests::vulkan::Resource;
use spirv_backend::Options;

fn assembly(body: &str) -> String {
    text(&compile(&compute_ir("@g = addrspace(3) global [4 x i32] undef", body, [1; 3]), &Options::default()))
}

#[test]
fn an_undefined_value_is_one_value_once_it_is_frozen_or_extended() {
    let buffer = Resource::storage(&[7, 8, u32::MAX]);
    compute(
        "",
        "%buffer = bind %Words, 0
        %never.written = alloca i32
        %word = load i32, ptr %never.written
        %frozen = freeze i32 %word
        call void @set(%Words %buffer, i32 0, i32 %frozen)
        call void @set(%Words %buffer, i32 1, i32 %frozen)
        %byte = load i8, ptr %never.written
        %extended = zext i8 %byte to i32
        call void @set(%Words %buffer, i32 2, i32 %extended)",
    )
    .bind(0, &buffer)
    .run();
    let words = buffer.read::<u32>();
    assert!(words[0] == words[1] && words[2] < 256, "{words:?}");
}

#[test]
fn an_initialiser_may_have_undefined_lanes_and_bitcasts() {
    let run = compute(
        "@bytes = global <4 x i8> <i8 1, i8 2, i8 3, i8 undef>
        @wide = global double bitcast (<2 x i32> <i32 5, i32 6> to double)",
        "%one = call i32 @in(i32 0)
        %second = getelementptr i8, ptr @bytes, i32 %one
        %byte = load i8, ptr %second
        put i32 = zext i8 %byte to i32
        %high = getelementptr i32, ptr @wide, i32 %one
        put i32 = load i32, ptr %high",
    );
    assert_eq!(run.input(&[1]).run().rows[0], [2, 6]);
}

#[test]
fn masked_lanes_lie_as_a_vectors_do() {
    let load = |ty: &str| {
        format!(
            "%v = call <2 x {ty}> @llvm.masked.load(ptr @bytes, <2 x i1> <i1 0, i1 1>, <2 x {ty}> zeroinitializer)\n"
        )
    };
    let bytes = r#"@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08""#;
    let run = compute(bytes, &(load("i24") + "put <2 x i32> = zext <2 x i24> %v to <2 x i32>"));
    assert_eq!(run.run().rows[0], [0, 0x06_0504]);
    assert!(refusal(&compute_ir(bytes, &load("i1"), [1; 3]), &Options::default()).contains("whole bytes"));
}

#[test]
fn an_exchange_that_fails_keeps_its_ordering() {
    let text = assembly("cmpxchg ptr addrspace(3) @g, i32 0, i32 1 monotonic acquire");
    let exchange = text.lines().find(|line| line.contains("OpAtomicCompareExchange")).unwrap();
    let on_failure = exchange.split_whitespace().nth(7).unwrap();
    let constant = text.lines().find(|line| line.split_whitespace().next() == Some(on_failure)).unwrap();
    let semantics: u32 = constant.split_whitespace().last().unwrap().parse().unwrap();
    assert_eq!(semantics & 0x1e, 2, "{text}");
}

#[test]
fn a_volatile_copy_stays_volatile() {
    let text = assembly("call void @llvm.memset(ptr addrspace(3) @g, i8 0, i32 16, i1 true)");
    assert_eq!(text.lines().filter(|line| line.contains("OpStore") && line.contains("Volatile")).count(), 4, "{text}");
}

#[test]
fn a_lane_is_never_taken_from_past_a_vectors_end() {
    let text = assembly(
        "%index = call i32 @in(i32 0)
        %vector = load <4 x i32>, ptr addrspace(3) @g
        put i32 = extractelement <4 x i32> %vector, i32 %index",
    );
    let index = text.lines().find(|line| line.contains("OpVectorExtractDynamic")).unwrap().split_whitespace().last();
    assert!(text.contains(&format!("{} = OpBitwiseAnd", index.unwrap())), "{text}");
}

/// In a helper invocation an atomic yields anything.
#[test]
fn helper_invocations_rely_on_no_atomic() {
    let body = "%buffer = bind %Bytes, 0
        %pointer = call ptr addrspace(11) @res.getpointer(%Bytes %buffer, i32 0)";
    let compiled = |rest: &str, vulkan| text(&compile(&fragment_ir("", &format!("{body}\n{rest}")), &target(vulkan)));
    let bytes = "%byte = load i8, ptr addrspace(11) %pointer\nstore i8 0, ptr addrspace(11) %pointer\nput i32 = zext i8 %byte to i32";
    assert!(!compiled(bytes, "vulkan1.3").contains("OpAtomicLoad"));
    let retried = "atomicrmw fadd ptr addrspace(11) %pointer, float 1.0 monotonic";
    assert!(compiled(retried, "vulkan1.3").contains("BuiltIn HelperInvocation"));
    let demoted = format!("call void @spv.discard()\nput float = call float @spv.ddx(float 1.0)\n{retried}");
    assert!(compiled(&demoted, "vulkan1.2").contains("OpIsHelperInvocation"));
}
