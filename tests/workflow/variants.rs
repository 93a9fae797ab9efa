//! Several modules from one source. `crates.rs` has those that differ in cargo features.

use crate::support::project::Project;
use crate::support::watcher::{self, Watcher};
use crate::support::{Sandbox, assert_mentions, ir, log, outputs};

/// The shader `a.c` stores `VALUE`, which is 1 but for the variant `high-end`.
fn write_shaders(sandbox: &Sandbox) {
    sandbox.write(
        "shaders/spirv.toml",
        "defines = ['VALUE=1']
        [[front-end]]
        files = '*.c'
        command = ['clang', '--no-default-config', '-E', '-P', '{defines}', '-MD', '-MF', '{depfile}', '{input}']
        [[override]]
        files = 'a.c'
        variants.plain = {}
        variants.high-end = { defines = ['VALUE=2'] }",
    );
    sandbox.write("shaders/a.c", ir::compute("", "VALUE"));
    sandbox.write("shaders/b.ll", ir::storing(9));
}

#[test]
fn a_program_chooses_a_variant_at_run_time() {
    let project = Project::new("variants", r#"spirv_build::compile_dir("shaders")"#);
    write_shaders(&project);
    project.write_main(
        r#"assert_eq!(shaders::a::Variant::HighEnd.shader().spirv, shaders::a::high_end::SPIRV);
        for variant in shaders::a::Variant::ALL { println!("{} {:?}", variant.shader().name, variant.shader().spirv); }"#,
    );
    let [plain, high_end] = [1, 2].map(|value| ir::words(&ir::storing(value)));
    assert_eq!(project.run(), format!("a/high-end {high_end:?}\na/plain {plain:?}\n"));
}

#[test]
fn each_variant_is_cached_on_its_own() {
    let sandbox = Sandbox::new("variant-cache");
    write_shaders(&sandbox);
    assert_eq!(sandbox.compile(), ["a/high-end", "a/plain", "b"]);
    sandbox.replace("shaders/spirv.toml", "VALUE=2", "VALUE=3");
    assert_eq!(sandbox.compile(), ["a/high-end"]);
    assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/a/high_end.spv"], ir::module(&ir::storing(3)));
    sandbox.replace("shaders/spirv.toml", "variants.plain = {}", "");
    assert!(sandbox.compile().is_empty());
    assert!(!sandbox.path("out/shaders.spirv/a/plain.spv").exists());
}

#[test]
fn a_variant_reloads_while_another_fails() {
    let sandbox = Sandbox::new("variant-reload");
    write_shaders(&sandbox);
    let watcher = Watcher::start(&sandbox, &["--out-dir=out"]);
    sandbox.write("shaders/a.c", format!("#if VALUE == 2\n#error unfinished\n#endif\n{}", ir::storing(5)));
    assert_eq!(watcher.next("failed")["source"], "a.c//high-end");
    watcher.next("finished");
    let modules = outputs(&sandbox.path("out"));
    assert_eq!(modules["a/plain.spv"], ir::module(&ir::storing(5)));
    assert_eq!(modules["a/high-end.spv"], ir::module(&ir::storing(2)));
}

#[test]
fn variants_that_cannot_differ_get_a_warning() {
    let sandbox = Sandbox::new("equal-variants");
    sandbox.write("shaders/a.ll", ir::storing(1));
    sandbox.write("shaders/spirv.toml", "variants = { a = {}, b.defines = 'B', c.target = 'vulkan1.1' }");
    let warnings = log(&mut watcher::command(&sandbox, &["--once", "--out-dir=out"]));
    assert_mentions(&warnings, &["the variants `a` and `b`"]);
    assert!(!warnings.contains("`c`"), "{warnings}");
}
