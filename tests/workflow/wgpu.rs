//! The generated helpers for wgpu, checked by wgpu itself.

use spirv_reload::interface;

use crate::pipelines::{SCENE, check};
use crate::reload::embed;
use crate::support::project::Project;
use crate::support::stage::{Stage, compute, fragment, vertex};
use crate::support::{Sandbox, assert_mentions, run};

const SAMPLER: &str = r#"target("spirv.Sampler")"#;
const ORIGIN: &str = "<2 x i32> zeroinitializer";

/// Runs `body` with `%image` of type `$`, and `%sampler`. What it leaves in `%result` goes to a buffer.
fn using(image: &str, result: &str, body: &str) -> Stage {
    let image = format!("target({image})");
    let buffer = format!(r#"target("spirv.VulkanBuffer", [0 x {result}], 12, 1)"#);
    let store = format!(
        "%at = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %out, i32 0)
        store {result} %result, ptr addrspace(11) %at"
    );
    let body = body.replace('$', &image).replace("@.", "@llvm.spv.resource.");
    compute()
        .bind("image", "2.0", &image)
        .bind("sampler", "2.1", SAMPLER)
        .bind("out", "0", &buffer)
        .with("", &body)
        .with("", &store)
}

fn shaders() -> Vec<(&'static str, Stage)> {
    let fetch = |ty| format!("%result = call {ty} @.load.level($ %image, {ORIGIN}, i32 0, {ORIGIN})");
    let read = format!("%result = call i32 @.load.typedbuffer($ %image, {ORIGIN})\n");
    let write = format!("call void @.store.typedbuffer($ %image, {ORIGIN}, i32 7)\n");
    let sample = format!(
        "%result = call float @.samplelevel($ %image, {SAMPLER} %sampler, <3 x float> splat (float 0.5), float 0.0, {ORIGIN})"
    );
    let compare = format!(
        "%result = call float @.samplecmplevelzero($ %image, {SAMPLER} %sampler, <2 x float> splat (float 0.5), float 0.5, {ORIGIN})"
    );
    let plane = r#""spirv.Image", float, 1, 2, 0, 0, 1, 0"#;
    let storage = r#""spirv.Image", i32, 1, 2, 0, 0, 2, 33"#;
    vec![
        ("fetch", using(plane, "float", &fetch("float"))),
        ("fetch_depth", using(r#""spirv.Image", float, 1, 1, 0, 0, 1, 0"#, "float", &fetch("float"))),
        ("fetch_signed", using(r#""spirv.SignedImage", i32, 1, 2, 0, 0, 1, 0"#, "i32", &fetch("i32"))),
        ("fetch_unsigned", using(r#""spirv.Image", i32, 1, 2, 0, 0, 1, 0"#, "i32", &fetch("i32"))),
        ("sample_layers", using(r#""spirv.Image", float, 1, 2, 1, 0, 1, 0"#, "float", &sample)),
        ("compare", using(plane, "float", &compare)),
        ("read", using(storage, "i32", &read)),
        ("write", using(storage, "i32", &format!("{write}%result = add i32 0, 0"))),
        ("read_and_write", using(storage, "i32", &format!("{read}{write}"))),
        (
            "buffers",
            compute().buffer("items", "1", "float").constants("Scene", "0", &[("fog", "float")]).push("{ i32 }"),
        ),
    ]
}

#[test]
fn wgpu_accepts_the_layout_of_each_kind_of_resource() {
    let project = Project::new("wgpu-helpers", r#"spirv_build::Build::new("shaders").wgpu_helpers().compile()"#);
    // The template needs this toolchain, and wgpu is slow to build twice.
    let project = project.with_wasm();
    let wgpu =
        "wgpu = { version = '31', default-features = false, features = ['std', 'dx12', 'metal', 'vulkan', 'spirv'] }";
    project.write("Cargo.toml", format!("{}pollster = '0.4'\n{wgpu}", project.read("Cargo.toml")));
    project.write("shaders/spirv.toml", "target = 'wgpu'\n[[override]]\nfiles = 'combined.ll'\ntarget = 'vulkan1.1'");
    project.write("shaders/combined.ll", fragment().sample("sky", "3", "3").ir());
    let mut expected =
        vec!["wgpu cannot bind `sky` at set 0 binding 3: a texture and its sampler need a binding each".to_owned()];
    for (name, shader) in shaders() {
        project.write(&format!("shaders/{name}.ll"), shader.ir());
        expected.push(format!("created {name}\n"));
    }
    project.write("src/main.rs", include_str!("apps/wgpu.rs"));
    assert_mentions(project.run(), &Vec::from_iter(expected.iter().map(String::as_str)));
    run(&mut project.lint_as_library());
}

#[test]
fn only_under_wgpu_must_stages_and_reloads_keep_to_one_access() {
    let reader = fragment().buffer("items", "0", "float").ir().replace("12, 0)", "12, 1)");
    let writer = reader.replace("%items.first = load volatile float,", "store float 1.0,");
    let position = r#"@position = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 11, i32 0}}"#;
    let vertex = vertex().with(position, "store <4 x float> zeroinitializer, ptr addrspace(8) @position");
    let vertex = vertex.buffer("items", "0", "float").ir();

    for (target, mentions) in
        [("vulkan1.1", &[][..]), ("wgpu", &["StorageBuffer for reading,", "for reading and writing"])]
    {
        let sandbox = Sandbox::new("wgpu-access");
        sandbox.write("shaders/spirv.toml", format!("target = '{target}'\n{SCENE}"));
        check(&sandbox, [&vertex, &reader], &[]);
        check(&sandbox, [&vertex, &writer], mentions);

        let [written, read] = [&writer, &reader].map(|ir| {
            let sandbox = Sandbox::new("wgpu-reload");
            sandbox.write("shaders/spirv.toml", format!("target = '{target}'"));
            sandbox.write("shaders/a.ll", ir);
            embed(&sandbox).1[0].2
        });
        assert_eq!(interface::check("a", written, read).is_ok(), mentions.is_empty(), "{target}");
    }
}
