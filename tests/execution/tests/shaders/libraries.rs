//! Modules with linkage, which Khronos' linker joins.

use execution_tests::shader::{compute_ir, expand};
use execution_tests::tools::{compile, link, refusal, target, text};
use execution_tests::vulkan::{Pass, Resource, Work};
use spirv_backend::validate::Environment;
use spirv_backend::{Compiled, Options};

fn library(definitions: &str) -> String {
    expand(&format!("target triple = \"spirv-unknown-vulkan1.3-library\"\n{definitions}"))
}

fn importer(declarations: &str, body: &str) -> String {
    compute_ir(declarations, body, [1; 3]).replace("vulkan1.3-compute", "vulkan1.3-library")
}

/// What the importer puts once it is linked with the exporter.
fn run_linked(importer: &str, exporter: &str) -> Vec<u32> {
    let [importer, exporter] = [importer, exporter].map(|ir| compile(ir, &Options::default()));
    let mut linked: Compiled = importer;
    linked.words = link(&[&linked.words, &exporter.words]);
    let (output, mut pass) = (Resource::storage(&[0_u32; 16]), Pass::new(Work::Dispatch([1; 3])));
    pass.bindings.insert((3, 1), vec![&output]);
    pass.run(&[linked]);
    let row = output.read::<u32>();
    row[1..=row[0] as usize].to_vec()
}

#[test]
fn a_library_exports_and_imports() {
    let ir = library(
        "declare float @provided(float)
        define float @offered(float %x) {
          %y = call float @provided(float %x)
          ret float %y
        }",
    );
    let library = compile(&ir, &Options::default());
    let text = text(&library);
    assert_eq!(library.environment, Environment::Universal(6));
    assert!(text.contains(r#""offered" Export"#) && text.contains(r#""provided" Import"#), "{text}");
}

#[test]
fn pointers_and_globals_cross_between_modules() {
    let signature = "void @step(ptr noalias sret({ i32, i16 }) %result, ptr byval([3 x i32]) %table, \
                     ptr noalias dereferenceable(4) %index)";
    let exporter = library(&format!(
        "@calls = addrspace(10) global i32 40
        define {signature} {{
          %at = load i32, ptr %index
          %next = add i32 %at, 1
          store i32 %next, ptr %index
          %element = getelementptr i32, ptr %table, i32 %at
          %word = load i32, ptr %element
          store i32 0, ptr %element
          %pair = insertvalue {{ i32, i16 }} {{ i32 poison, i16 9 }}, i32 %word, 0
          store {{ i32, i16 }} %pair, ptr %result
          %old = load i32, ptr addrspace(10) @calls
          %new = add i32 %old, 2
          store i32 %new, ptr addrspace(10) @calls
          ret void
        }}"
    ));
    let importer = importer(
        &format!("@calls = external addrspace(10) global i32\ndeclare {signature}"),
        &format!(
            "%result = alloca {{ i32, i16 }}
            %table = alloca [3 x i32]
            store [3 x i32] [i32 5, i32 6, i32 7], ptr %table
            %index = alloca i32
            store i32 2, ptr %index
            call {signature}
            %pair = load {{ i32, i16 }}, ptr %result
            put i32 = extractvalue {{ i32, i16 }} %pair, 0
            %short = extractvalue {{ i32, i16 }} %pair, 1
            put i32 = zext i16 %short to i32
            put i32 = load i32, ptr %index
            %last = getelementptr i32, ptr %table, i32 2
            put i32 = load i32, ptr %last
            put i32 = load i32, ptr addrspace(10) @calls"
        ),
    );
    assert_eq!(run_linked(&importer, &exporter), [7, 9, 3, 7, 42]);
}

#[test]
fn a_pointer_that_no_copy_can_stand_for_is_refused() {
    for attributes in ["noalias", "dereferenceable(4)"] {
        let declaration = format!("declare void @fill(ptr {attributes})");
        let message = refusal(&importer(&declaration, "%x = alloca i32\ncall void @fill(ptr %x)"), &Options::default());
        assert!(message.contains("need known sizes, and must not overlap"), "{message}");
    }
    let unbounded = library(
        "define void @clear(ptr %array, i32 %index) {
          %element = getelementptr i32, ptr %array, i32 %index
          store i32 0, ptr %element
          ret void
        }",
    );
    let message = refusal(&unbounded, &Options::default());
    assert!(message.contains("how many bytes"), "{message}");
}

#[test]
fn under_a_given_triple_a_file_without_entry_points_is_a_library() {
    let ir = "define i32 @same(i32 %x) {\n ret i32 %x\n}";
    assert!(text(&compile(ir, &target("spirv-unknown-vulkan"))).contains(r#""same" Export"#));
    assert!(refusal(ir, &Options::default()).contains("there is no entry point"));
}

#[test]
fn an_import_cannot_take_two_pointers_into_one_variable() {
    let ir = importer(
        "declare void @both(ptr noalias dereferenceable(8), ptr noalias dereferenceable(8))",
        "%first = alloca [3 x i32]
        %second = getelementptr i32, ptr %first, i32 1
        call void @both(ptr %first, ptr %second)",
    );
    assert!(refusal(&ir, &Options::default()).contains("the same variable"));
}
