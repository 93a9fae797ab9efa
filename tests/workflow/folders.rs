//! Which files are shaders, what `spirv.toml` does to them, and the errors.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use spirv_build::Build;

use crate::support::{Sandbox, assert_mentions, ir, outputs, run};

#[test]
fn discovery_skips_clutter_and_survives_links() {
    let sandbox = Sandbox::new("discovery");
    for path in ["shaders/a.ll", "shaders/deep/er/B.LL", "elsewhere/c.ll"] {
        sandbox.write(path, ir::storing(1));
    }
    for clutter in
        [".a.ll", ".git/x.ll", "._a.ll", "a.ll~", "#a.ll#", "a.ll.swp", "a.ll___jb_tmp___", "notes.txt", "ll"]
    {
        sandbox.write(&format!("shaders/{clutter}"), ir::BROKEN);
    }
    let links = [("../elsewhere", "linked"), ("../..", "deep/er/up"), ("..", "parent"), ("me", "me"), ("x", ".#a.ll")];
    for (target, link) in links {
        symlink(target, sandbox.path("shaders").join(link)).unwrap();
    }
    symlink("../shaders", sandbox.path("elsewhere/back")).unwrap();
    assert_eq!(sandbox.compile(), ["a", "deep/er/B", "linked/c"]);
}

#[test]
fn every_failure_is_reported_in_one_run() {
    let sandbox = Sandbox::new("failures");
    sandbox.write("shaders/good.ll", ir::storing(1));
    sandbox.write("shaders/bad.ll", ir::BROKEN);
    sandbox.write("shaders/sub/worse.ll", format!("\n{}", ir::BROKEN));
    sandbox.write("shaders/empty.ll", "");
    symlink("nowhere", sandbox.path("shaders/dangling.ll")).unwrap();
    fs::write(sandbox.path("shaders").join(OsStr::from_bytes(b"caf\xe9.ll")), ir::storing(1)).unwrap();
    let parts = ["bad.ll:2:3", "sub/worse.ll:3:3", "|   oops", "empty.ll", "dangling.ll", "not valid Unicode"];
    assert_mentions(sandbox.error(), &parts);
}

#[test]
fn two_files_with_one_rust_name_are_both_named() {
    for (first, second, parts) in [
        ("my-blur.ll", "my_blur.ll", ["my-blur.ll", "my_blur.ll"]),
        ("post/a.ll", "post.ll", ["post/`", "post.ll"]),
        ("A B/x.ll", "a_b/y.ll", ["A B/", "a_b/"]),
    ] {
        let sandbox = Sandbox::new("clash");
        [first, second].iter().for_each(|path| sandbox.write(&format!("shaders/{path}"), ir::storing(1)));
        assert_mentions(sandbox.error(), &parts);
    }
}

#[test]
fn mistakes_in_the_build_script_say_where_it_looked() {
    let sandbox = Sandbox::new("mistakes");
    let folder = sandbox.path("shaders").display().to_string();
    assert_mentions(sandbox.error(), &["cannot open the shader folder", &folder]);
    sandbox.write("shaders/a.hlsl", "");
    assert_mentions(sandbox.error(), &["there is no shader", &folder, "[[front-end]]"]);

    sandbox.write("shaders/a.ll", ir::storing(1));
    let error = |build: &mut Build| build.try_compile().unwrap_err();
    assert_mentions(error(sandbox.build().target("vulkan2")), &["vulkan2"]);
    assert_mentions(error(sandbox.build().spirv_val("/no/spirv-val")), &["cannot run `/no/spirv-val`"]);
    assert_mentions(error(sandbox.build().spirv_val("false")), &["spirv-val rejects", "a.ll"]);
    let inside = sandbox.path("shaders/out");
    assert_mentions(error(sandbox.build().out_dir(inside).rerun_if_changed(true)), &["holds the output folder"]);

    sandbox.write("other/shaders/b.ll", ir::storing(1));
    let mut other = Build::new(sandbox.path("other/shaders"));
    assert_mentions(error(other.out_dir(sandbox.path("out"))), &["would both write", "Build::name"]);
    assert_eq!(other.name("other").try_compile().unwrap().rust_file, sandbox.path("out/other.rs"));
}

#[test]
fn the_configuration_selects_files_and_settings() {
    let sandbox = Sandbox::new("configuration");
    for path in ["main/a.ll", "main/mobile/b.ll"] {
        sandbox.write(&format!("shaders/{path}"), ir::storing(1));
    }
    for path in ["main/old/c.ll", "scratch.ll"] {
        sandbox.write(&format!("shaders/{path}"), ir::BROKEN);
    }
    let config = "include = ['main/']\nexclude = ['old']\ntarget = 'vulkan1.2'\n\n[[override]]\nfiles = ['mobile']\n\
        target = 'vulkan1.1'\ndebug-names = false\nallowed-capabilities = []\n";
    sandbox.write("shaders/spirv.toml", config);
    assert_eq!(sandbox.compile(), ["main/a", "main/mobile/b"]);
    let modules = outputs(&sandbox.path("out/shaders.spirv"));
    let traits = |path: &str| (modules[path][5], modules[path].windows(4).any(|bytes| bytes == b"out\0"));
    assert_eq!([traits("main/a.spv"), traits("main/mobile/b.spv")], [(5, true), (3, false)]);

    // As PowerShell saves it.
    let utf16 = format!("\u{feff}{}", config.replace('\n', "\r\n"));
    sandbox.write("shaders/spirv.toml", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(sandbox.compile().is_empty());

    sandbox.write("shaders/spirv.toml", config.replace("vulkan1.2", "vulkan1.3"));
    assert_eq!(sandbox.compile(), ["main/a"]);
    sandbox.write("shaders/main/a.ll", ir::using_doubles());
    assert_eq!(sandbox.compile(), ["main/a"]);
    sandbox.write("shaders/main/mobile/b.ll", ir::using_doubles());
    assert_mentions(sandbox.error(), &["mobile/b.ll:", "Float64"]);

    sandbox.write("shaders/spirv.toml", "targte = 'vulkan1.2'\n\nlink = 3\n");
    assert_mentions(sandbox.error(), &["spirv.toml:1:1", "unknown key `targte`", "`target`", "spirv.toml:3:8"]);
}

#[test]
fn khronos_validator_is_given_the_rules_that_each_module_claims() {
    let sandbox = Sandbox::new("spirv-val-flags");
    let vectors = r#"target("spirv.VulkanBuffer", [0 x <{ float, <4 x float> }>], 12, 1)"#;
    let store = format!(
        "%in = call {vectors} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
        %first = call ptr addrspace(11) @llvm.spv.resource.getpointer({vectors} %in, i32 1)
        store <{{ float, <4 x float> }}> zeroinitializer, ptr addrspace(11) %first"
    );
    sandbox.write("shaders/a.ll", ir::storing(1));
    sandbox.write("shaders/b.ll", ir::compute(&store, "1"));
    sandbox.write("shaders/c.ll", "target triple = \"spirv64\"\ndefine spir_kernel void @k() {\n ret void\n}");
    sandbox.write("logged", "#!/bin/sh\necho \"$@\" >> \"$0.txt\"\nexec spirv-val \"$@\"\n");
    // A copy made by another process cannot be open for writing in a thread of ours that forks, which would stop it
    // from running.
    run(sandbox.command("install").args(["logged", "validator"]));
    sandbox.build().threads(1).spirv_val(sandbox.path("validator")).try_compile().unwrap();
    assert_eq!(
        sandbox.read("validator.txt"),
        "--target-env vulkan1.3 -\n--target-env vulkan1.3 --scalar-block-layout -\n--target-env spv1.6 -\n"
    );
}
