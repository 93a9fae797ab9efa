//! The built-in front ends, as a project meets them. `execution-tests` checks what HLSL means.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::project::Project;
use crate::support::{Sandbox, assert_mentions, ir, log, outputs, watcher};

const VERTEX: &str = "float4 main(float4 p : POSITION) : SV_Position { return p; }";
const FRAGMENT: &str = "float4 main() : SV_Target { return 1; }";

fn hlsl(name: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::new(name);
    sandbox.write("shaders/spirv.toml", format!("languages = ['hlsl']\n{settings}"));
    sandbox
}

#[test]
fn clang_lowers_hlsl_and_opencl_c_and_includes_are_followed() {
    let sandbox = Sandbox::new("clang");
    sandbox.copy("templates/hlsl", "shaders");
    sandbox.write("shaders/plain.ll", ir::storing(1));
    assert_eq!(sandbox.compile(), ["plain", "square", "square.comp"]);
    let arguments =
        r#"name: Some("gain"), type_name: Some("float"), kind: super::super::ArgumentKind::Value { size: 4 }"#;
    assert_mentions(sandbox.read("out/shaders.rs"), &["pub mod square_comp", "Stage::Kernel", arguments]);
    assert!(sandbox.compile().is_empty());

    let before = outputs(&sandbox.path("out"));
    sandbox.replace("shaders/include/curve.h", "((x) * (x))", "((x) + 1)");
    assert_eq!(sandbox.compile(), ["square", "square.comp"]);
    assert!(outputs(&sandbox.path("out")) != before);

    sandbox.replace("shaders/include/curve.h", "+ 1", "+ nothing");
    assert_mentions(sandbox.error(), &["square.comp.hlsl:7:", "square.cl:5:", "undeclared identifier 'nothing'"]);
}

#[test]
fn the_stage_is_part_of_the_name() {
    let sandbox = hlsl("stage-names", "[[override]]\nfiles = 'post/'\nstage = 'fragment'");
    ["a.vert", "b.vs.hlsl"].iter().for_each(|name| sandbox.write(&format!("shaders/{name}"), VERTEX));
    ["a.frag", "b_PS.hlsl", "post/c.hlsl"].iter().for_each(|name| sandbox.write(&format!("shaders/{name}"), FRAGMENT));
    assert_eq!(sandbox.compile(), ["a.frag", "a.vert", "b.vs", "b_PS", "post/c"]);
    assert_mentions(sandbox.read("out/shaders.rs"), &["mod a_frag", "mod a_vert", "mod b_vs", "mod b_ps", "mod c "]);
}

#[test]
fn a_source_as_windows_saves_it_gives_the_same_module() {
    let sandbox = hlsl("windows-source", "");
    let source = "#include \"lib/tint.hlsl\"\nvoid main(\n  out float4 colour : SV_Target) {\n  colour = TINT;\n}";
    let module = |source: &[u8]| {
        sandbox.write("shaders/a.frag", source);
        sandbox.compile();
        outputs(&sandbox.path("out"))["shaders.spirv/a_frag.spv"].clone()
    };
    sandbox.write("shaders/lib/tint.hlsl", b"// Caf\xe9\r\n#define TINT \\\r\n  0.5");
    let clean = module(source.as_bytes());
    assert_eq!(module(format!("\u{feff}{}", source.replace('\n', "\r\n")).as_bytes()), clean);

    let utf16: Vec<_> = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("shaders/a.frag", utf16);
    assert_mentions(sandbox.error(), &["UTF-16", "a.frag"]);
}

#[test]
fn a_shader_that_is_passed_over_gets_a_warning() {
    let sandbox = hlsl("passed-over", "exclude = ['old/']");
    sandbox.write("shaders/a.frag", format!("#include \"lib/../included.hlsl\"\n{FRAGMENT}"));
    for name in ["included.hlsl", "lib/notes.txt", "old/a.glsl", "stageless.hlsl", "a.geom", "kernel.cl"] {
        sandbox.write(&format!("shaders/{name}"), "");
    }
    // The second run takes all from the cache.
    for _ in 0..2 {
        let warnings = log(&mut watcher::command(&sandbox, &["--once", "--out-dir=out"]));
        assert_mentions(&warnings, &["`stageless.hlsl`", "set `stage`", "`a.geom`", "`kernel.cl`", "\"opencl-c\""]);
        assert_eq!(warnings.matches("no front end compiles").count(), 3, "{warnings}");
        assert!(!["included", "notes", "glsl"].iter().any(|name| warnings.contains(name)), "{warnings}");
    }
}

#[test]
fn a_clang_that_is_missing_or_old_is_named() {
    let sandbox = hlsl("old-clang", "clang = '../clang'");
    sandbox.write("shaders/a.frag", FRAGMENT);
    assert_mentions(sandbox.error(), &["cannot run `../clang`", "install clang 23"]);
    sandbox.write("clang", "#!/bin/sh\n[ \"$1\" = --version ] && echo 'Debian clang version 14.0.6'");
    fs::set_permissions(sandbox.path("clang"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_mentions(sandbox.error(), &["too old (Debian clang version 14.0.6)", "install clang 23"]);
}

#[test]
fn linked_hlsl_exports_functions() {
    let sandbox = hlsl("linked-hlsl", "link = ['lib/']");
    sandbox.write("shaders/lib/value.hlsl", "export uint value() { return countbits(7) + 700000; }");
    let source = "RWStructuredBuffer<uint> b; uint value(); [numthreads(1, 1, 1)] void main() { b[0] = value(); }";
    sandbox.write("shaders/a.comp", source);
    assert_eq!(sandbox.compile(), ["a.comp"]);
    let module = &outputs(&sandbox.path("out"))["shaders.spirv/a_comp.spv"];
    assert!(module.as_chunks().0.contains(&700_003_u32.to_le_bytes()));
}

#[test]
fn a_command_of_the_project_comes_before_the_built_in_one() {
    let sandbox = hlsl("own-command", "[[front-end]]\nfiles = '*.comp'\ncommand = ['cat', '{input}']");
    sandbox.write("shaders/a.comp", ir::storing(1));
    sandbox.compile();
    assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/a_comp.spv"], ir::module(&ir::storing(1)));
}

#[test]
fn members_keep_their_names_and_signs() {
    let project = Project::new("hlsl-members", r#"spirv_build::compile_dir("shaders")"#);
    project.write("shaders/spirv.toml", "languages = ['hlsl']");
    project.write(
        "shaders/a.comp",
        "struct Light { float3 colour; int kind; };
        struct Particle { float2 place; int2 age; };
        struct Frame { uint time; int count; };
        cbuffer Scene { Light sun; }
        RWStructuredBuffer<Particle> particles;
        [[vk::push_constant]] Frame frame;
        [numthreads(1, 1, 1)] void main() { particles[0].age = sun.kind + frame.count; }",
    );
    project.write_main(
        "use shaders::a_comp::{Frame, Particle, Scene};
        print!(\"{:?} {:?} {:?}\", Scene::ZERO.sun.kind - 1, Particle::ZERO.age[1] - 2, Frame::ZERO.count - 3);",
    );
    assert_eq!(project.run(), "-1 -2 -3");
}
