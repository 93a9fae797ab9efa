//! What lavapipe would forgive, but a modest device, a strict driver or a debugger would not.

use execution_tests::shader::{compute, compute_ir, dispatch, fragment_ir, workgroup};
use execution_tests::tools::{compile, refusal, target, text};
use execution_tests::vulkan::Resource;
use spirv_backend::Options;
use spirv_backend::validate::Environment;

fn disassembly(globals: &str, body: &str) -> String {
    text(&compile(&compute_ir(globals, body, [1; 3]), &Options::default()))
}

#[test]
fn names_addresses_and_byte_copies_need_no_optional_capability() {
    let buffer = Resource::storage(&[1, 2, 3, 4]);
    let outcome = compute(
        "",
        "%copy = alloca [4 x i32]
        %buffer = bind %Bytes, 0
        %start = call ptr addrspace(11) @res.getpointer(%Bytes %buffer, i32 0)
        call void @llvm.memcpy.p0.p11.i64(ptr align 4 %copy, ptr addrspace(11) align 4 %start, i64 16, i1 false)
        %index = call i32 @in(i32 0)
        %wide = sext i32 %index to i64
        %offset = shl nsw i64 %wide, 2
        %element = getelementptr inbounds i8, ptr %copy, i64 %offset
        put i32 = load i32, ptr %element",
    )
    .input(&[2])
    .bind(0, &buffer)
    .run();
    assert_eq!(outcome.all::<u32>(), [3]);
    assert_eq!(outcome.module.reflection.requirements.capabilities, ["Shader"]);
}

#[test]
fn only_arithmetic_that_may_not_be_fused_says_so() {
    let decorations = |flags| {
        let body = format!(
            "%word = call i32 @in(i32 0)
            %x = bitcast i32 %word to float
            %square = fmul {flags} float %x, %x
            put float = fadd {flags} float %square, %x"
        );
        disassembly("", &body).matches("NoContraction").count()
    };
    assert_eq!((decorations(""), decorations("fast")), (2, 0));
}

#[test]
fn a_signed_remainder_avoids_what_vulkan_leaves_undefined() {
    let text = disassembly("", "%a = call i32 @in(i32 0)\n%b = call i32 @in(i32 1)\nput i32 = srem i32 %a, %b");
    assert!(!text.contains("OpSRem") && !text.contains("OpSMod"), "{text}");
}

#[test]
fn resources_keep_their_names_and_declared_types() {
    let text = disassembly(
        r#"%struct.Light = type { <3 x float>, i32 }
        %Lights = type target("spirv.VulkanBuffer", [0 x %struct.Light], 12, 0)
        @lights = private constant [7 x i8] c"Lights\00""#,
        "%buffer = call %Lights @res.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @lights)
        %index = call i32 @in(i32 0)
        %light = call ptr addrspace(11) @res.getpointer(%Lights %buffer, i32 %index)
        put <3 x float> = load <3 x float>, ptr addrspace(11) %light",
    );
    for expected in [r#" "Lights""#, r#"Light""#, r#" "main""#, "ArrayStride 16", " 1 Offset 12", "NonWritable"] {
        assert!(text.contains(expected), "no {expected} in:\n{text}");
    }
}

#[test]
fn source_lines_are_kept_on_request() {
    let ir = compute_ir(
        r#"!llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!4}
        !0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, emissionKind: LineTablesOnly)
        !1 = !DIFile(filename: "shade.hlsl", directory: "")
        !2 = distinct !DISubprogram(name: "main", file: !1, line: 40, unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocation(line: 42, column: 7, scope: !2)
        !4 = !{i32 2, !"Debug Info Version", i32 3}"#,
        "%word = call i32 @in(i32 0), !dbg !3
        %square = mul i32 %word, %word, !dbg !3
        call void @put(i32 %square), !dbg !3",
        [1; 3],
    )
    .replace(r#"="1,1,1" {"#, r#"="1,1,1" !dbg !2 {"#);
    let with_lines = |line_info| text(&compile(&ir, &Options { line_info, ..Options::default() }));
    let text = with_lines(true);
    assert!(text.contains(r#"OpString "shade.hlsl""#), "{text}");
    assert!(text.lines().any(|line| line.contains("OpLine") && line.ends_with(" 42 7")), "{text}");
    assert!(!with_lines(false).contains("OpLine"));
}

#[test]
fn each_target_gets_its_version() {
    for (minor, version) in [(1, 3), (2, 5), (3, 6), (4, 6)] {
        let module = compile(&compute_ir("", "put i32 1", [1; 3]), &target(&format!("vulkan1.{minor}")));
        assert_eq!((module.environment, module.words[1]), (Environment::Vulkan(minor), 0x1_0000 | version << 8));
    }
}

#[test]
fn transcendentals_of_doubles_are_refused_by_name() {
    let body = "%word = call i32 @in(i32 0)
        %x = uitofp i32 %word to double
        %sine = call double @llvm.sin.f64(double %x)
        put float = fptrunc double %sine to float";
    let message = refusal(&compute_ir("", body, [1; 3]), &Options::default());
    assert!(message.contains("llvm.sin.f64") && message.contains("test.ll:"), "{message}");
}

#[test]
fn three_lanes_take_sixteen_bytes_in_clang_22s_layout() {
    let buffer = Resource::storage(&[0, 1, 2, 3, 4, 5, 6, 7]);
    let ir = compute_ir(
        r#"%Triples = type target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 0)"#,
        "%buffer = bind %Triples, 0
        %second = call ptr addrspace(11) @res.getpointer(%Triples %buffer, i32 1)
        put <3 x i32> = load <3 x i32>, ptr addrspace(11) %second",
        [1; 3],
    );
    let second = |ir| dispatch(ir, [1; 3]).bind(0, &buffer).run().all::<u32>();
    assert_eq!(second(ir.replace("e-ve-i64:64", "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128")), [4, 5, 6]);
    assert_eq!(second(ir), [3, 4, 5]);
}

#[test]
fn a_subpass_input_without_an_attachment_is_refused_with_the_remedy() {
    let ir = fragment_ir(
        r#"%Subpass = type target("spirv.Image", float, 6, 2, 0, 0, 2, 0)"#,
        "%input = bind %Subpass, 0
        put float = call float @res.load.typedbuffer(%Subpass %input, <2 x i32> zeroinitializer)",
    );
    let message = refusal(&ir, &Options::default());
    assert!(message.contains("attachment index") && message.contains("InputAttachmentIndex="), "{message}");
}

#[test]
fn a_static_local_is_initialised_once_in_each_invocation() {
    let outcome = workgroup(
        2,
        "@first = internal addrspace(10) global i32 0
        @guard = internal addrspace(10) global i64 0
        declare i32 @__cxa_guard_acquire(ptr addrspace(10))
        declare void @__cxa_guard_release(ptr addrspace(10))
        define internal i32 @remember(i32 %x) {
          %acquired = call i32 @__cxa_guard_acquire(ptr addrspace(10) @guard)
          %is.first = icmp ne i32 %acquired, 0
          br i1 %is.first, label %initialise, label %done
        initialise:
          store i32 %x, ptr addrspace(10) @first
          call void @__cxa_guard_release(ptr addrspace(10) @guard)
          br label %done
        done:
          %first = load i32, ptr addrspace(10) @first
          ret i32 %first
        }",
        "%row = call i32 @row()
        put i32 = call i32 @remember(i32 %row)
        put i32 = call i32 @remember(i32 9)
        %state = load atomic i8, ptr addrspace(10) @guard acquire, align 8
        put i32 = zext i8 %state to i32",
    )
    .run();
    assert_eq!(outcome.rows, [[0, 0, 1], [1, 1, 1]]);
    assert_eq!(outcome.module.reflection.requirements.capabilities, ["Shader"]);
}
