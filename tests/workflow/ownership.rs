//! Files that are not ours stay as they are.

use crate::support::watcher::command;
use crate::support::{Sandbox, assert_mentions, fail, ir, outputs, run};

const ONCE: &[&str] = &["--once", "--out-dir=out"];

#[test]
fn a_file_in_the_place_of_a_module_stops_the_build() {
    let sandbox = Sandbox::new("foreign-module");
    sandbox.write("shaders/a.ll", ir::storing(1));
    let mut from_glslang = ir::words(&ir::storing(2));
    from_glslang[2] = 8 << 16;
    // The second round finds the path in the cache.
    for foreign in [spirv_build::module_bytes(&from_glslang), b"notes".to_vec()] {
        sandbox.write("out/a.spv", &foreign);
        assert_mentions(fail(&mut command(&sandbox, ONCE)), &["will not replace `out/a.spv`"]);
        assert_eq!(outputs(&sandbox.path("out"))["a.spv"], foreign);
        sandbox.remove("out/a.spv");
        run(&mut command(&sandbox, ONCE));
    }
}

#[test]
fn a_source_that_is_named_like_its_module_stays() {
    let sandbox = Sandbox::new("source-as-output");
    sandbox.write("ir", ir::storing(1));
    sandbox.write("shaders/a.spv", ir::module(&ir::storing(2)));
    sandbox
        .write("shaders/spirv.toml", "[[front-end]]\nfiles = '*.spv'\ncommand = ['sh', '-c', 'cat ../ir', '{input}']");
    assert_mentions(fail(&mut command(&sandbox, &["--once", "--out-dir=shaders"])), &["a.spv`: it is a source"]);
    assert_eq!(outputs(&sandbox.path("shaders"))["a.spv"], ir::module(&ir::storing(2)));
}

#[test]
fn hand_written_rust_stays_and_ours_is_known_without_the_cache() {
    let sandbox = Sandbox::new("foreign-rust");
    sandbox.write("shaders/a.ll", ir::storing(1));
    sandbox.write("out/shaders.rs", "// Mine.\n");
    assert_mentions(sandbox.error(), &["will not replace", "shaders.rs"]);
    assert_eq!(sandbox.read("out/shaders.rs"), "// Mine.\n");
    sandbox.remove("out/shaders.rs");
    sandbox.compile();

    sandbox.remove("out/shaders.spirv/.spirv-cache");
    sandbox.write("shaders/a.ll", ir::storing(2));
    sandbox.write("shaders/b.ll", ir::storing(3));
    assert_eq!(sandbox.compile(), ["a", "b"]);
    assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/a.spv"], ir::module(&ir::storing(2)));
}

#[test]
fn an_old_name_that_leads_to_a_new_module_is_not_pruned() {
    let sandbox = Sandbox::new("case");
    sandbox.write("shaders/SKY/a.ll", ir::storing(1));
    run(&mut command(&sandbox, ONCE));
    // As on a file system that ignores case.
    sandbox.link("out/Sky", "SKY");
    sandbox.rename("shaders/SKY", "shaders/Sky");
    run(&mut command(&sandbox, ONCE));
    assert_eq!(outputs(&sandbox.path("out"))["Sky/a.spv"], ir::module(&ir::storing(1)));
}
