//! `[[pipeline]]`: what the build checks, what it generates, and how the stages are reloaded.

use std::collections::HashSet;

use serde_json::{Value, json};
use spirv_build::ErrorKind;
use spirv_reload::{ProblemKind, Reloader};

use crate::reload::{embed, next_update, save};
use crate::support::project::Project;
use crate::support::stage::{CUBE, Stage, compute, fragment, vertex};
use crate::support::watcher::Watcher;
use crate::support::{Sandbox, assert_mentions, checkout, ir, program, run};
use crate::window::{assert_validated, validated};

const VEC2: &str = "<2 x float>";
const VEC4: &str = "<4 x float>";
pub const SCENE: &str = "[[pipeline]]\nname = 'scene'\nstages = ['a', 'b.ll']\n";

/// Builds the pipeline of `a.ll` and `b.ll`. With nothing to mention, it must succeed.
#[track_caller]
pub fn check(sandbox: &Sandbox, shaders: [&str; 2], mentions: &[&str]) {
    sandbox.write("shaders/a.ll", shaders[0]);
    sandbox.write("shaders/b.ll", shaders[1]);
    match sandbox.build().try_compile() {
        Ok(_) => assert!(mentions.is_empty(), "no error mentions {mentions:?}"),
        Err(error) => {
            assert!(error.kind() == ErrorKind::Pipeline && !mentions.is_empty(), "{error}");
            assert_mentions(&error, mentions);
            assert_mentions(&error, &["spirv.toml:"]);
        }
    }
}

fn check_each(name: &str, cases: &[(Stage, Stage, &[&str])]) {
    let sandbox = Sandbox::new(name);
    sandbox.write("shaders/spirv.toml", SCENE);
    for (first, second, mentions) in cases {
        check(&sandbox, [&first.ir(), &second.ir()], mentions);
    }
}

#[test]
fn each_input_needs_an_output_of_its_type() {
    let writer = || vertex().output("uv", "1", VEC2).output("fog", "1.2", "float").output("ids", "2", "[2 x i32]");
    let reads = |name, place, ty| fragment().input(name, place, ty);
    check_each(
        "varyings",
        &[
            (writer(), reads("st", "1", VEC2).input("fog", "1.2", "float").input("ids", "2", "[2 x i32]"), &[]),
            (writer(), fragment().declare("unread", "5", VEC4), &[]),
            (
                writer(),
                reads("st", "1", VEC4),
                &["`b.ll` reads `st` at location 1 as f32x4", "`a.ll` writes `uv` there as f32x2"],
            ),
            (writer(), reads("uv", "0", VEC2), &["`a.ll` has no output there", "writes `uv` at location 1"]),
            (writer(), reads("fog", "1.3", "float"), &["location 1 component 3", "no output there"]),
            (writer(), reads("ids", "2", "[3 x i32]"), &["as [u32; 3]", "as [u32; 2]"]),
            (writer(), reads("x", "0", "float").input("y", "6", "float"), &["reads `x`", "reads `y`"]),
        ],
    );
}

#[test]
fn stages_agree_on_bindings_and_push_constants() {
    let camera = || vertex().constants("Camera", "0", &[("eye", VEC4), ("target", VEC4)]);
    let constants = |members| fragment().constants("Other", "0", members);
    let buffer = |stage: Stage, element| stage.buffer("items", "1.2", element);
    let implicit =
        |stage: Stage, name| stage.buffer(name, "0", "float").ir().replace("frombinding", "fromimplicitbinding");
    check_each(
        "bindings",
        &[
            (camera(), constants(&[("eye", VEC4)]), &[]),
            (camera(), constants(&[("eye", VEC4), ("goal", VEC4), ("more", "i32")]), &[]),
            (camera(), constants(&[("target", VEC4), ("eye", VEC4)]), &["`eye` at offset 0", "`eye` at offset 16"]),
            (
                camera(),
                constants(&[("colour", VEC4)]),
                &["`Camera` in `a.ll` has f32 of `eye`", "`Other` in `b.ll` has f32 of `colour`"],
            ),
            (camera(), constants(&[("eye", "<4 x i32>")]), &["set 0 binding 0", "f32 of `eye`", "u32 of `eye`"]),
            (
                camera(),
                fragment().sample("sky", "0", "1"),
                &["the type UniformBuffer", "`sky` in `b.ll` has the type SampledImage"],
            ),
            (buffer(vertex(), VEC4), buffer(fragment(), "{ [3 x float], float }"), &[]),
            (buffer(vertex(), VEC4), buffer(fragment(), VEC2), &["set 1 binding 2", "of 16 bytes", "of 8 bytes"]),
            (buffer(vertex(), "{ i32, i32 }"), buffer(fragment(), "i64"), &["u32 at offset 0", "u64 at offset 0"]),
            (vertex().sample("sky", "0", "1"), fragment().sample("sky", "0", "0"), &[]),
            (
                vertex().sample("sky", "0", "1"),
                fragment().sample_as(CUBE, 3, "sky", "0", "1"),
                &["view 2D", "view Cube"],
            ),
            (vertex().push("{ float, i32 }"), fragment().push("{ float, i32, float }"), &[]),
            (
                vertex().push("{ float, i32 }"),
                fragment().push("{ float, float }"),
                &["push constants", "u32 at offset 4", "f32 at offset 4"],
            ),
        ],
    );
    let sandbox = Sandbox::new("implicit-bindings");
    sandbox.write("shaders/spirv.toml", SCENE);
    check(&sandbox, [&implicit(vertex(), "bones"), &implicit(fragment(), "bones")], &[]);
    check(&sandbox, [&implicit(vertex(), "bones"), &implicit(fragment(), "lights")], &["`bones`", "`lights`"]);
}

#[test]
fn the_stages_must_exist_and_make_a_pipeline() {
    check_each(
        "stage-sets",
        &[
            (fragment(), vertex(), &[]),
            (vertex(), vertex(), &["`a.ll` and `b.ll` are both Vertex stages"]),
            (vertex(), compute(), &["the Compute stage `b.ll` cannot run with the Vertex stage `a.ll`"]),
        ],
    );
    let sandbox = Sandbox::new("stage-names");
    let several = vertex().named("near") + &vertex().named("far") + &fragment().named("paint");
    let kernel = "target triple = \"spirv64\"\ndefine spir_kernel void @k() { ret void }";
    let choose = |name| format!("{{ shader = 'a', entry-point = '{name}' }}");
    let cases: [(&str, &[&str]); 8] = [
        (&format!("[{}, {}]", choose("far"), choose("paint")), &[]),
        (&choose("paint"), &["`paint` in `a.ll` needs a Vertex or Mesh stage"]),
        (&choose("main"), &["no such entry point", "`near`, `far`, `paint`"]),
        ("'a'", &["`near` in `a.ll` and `far` in `a.ll`", "entry-point"]),
        ("'b'", &["OpenCL kernel"]),
        ("['bb']", &["there is no shader `bb`", "`b`, `a`"]),
        ("[]", &["no stages"]),
        (&format!("{}\nper-instance = 'x'", choose("far")), &["no vertex input `x`"]),
    ];
    for (stages, mentions) in cases {
        sandbox.write("shaders/spirv.toml", format!("[[pipeline]]\nname = 'p'\nstages = {stages}"));
        check(&sandbox, [&several, kernel], mentions);
    }
    sandbox.write("shaders/pipelines/c.ll", vertex().ir());
    check(&sandbox, [&several, kernel], &["`pipelines/c.ll` has the module `pipelines`"]);
    sandbox.remove("shaders/spirv.toml");
    check(&sandbox, [&several, kernel], &[]);
}

/// A shader in the symbol dialect, which reads or writes each variable. They are given as `words: type`.
pub fn symbolic(header: &str, variables: &[&str]) -> String {
    let mut globals = String::new();
    let mut body = String::new();
    for (index, variable) in variables.iter().enumerate() {
        let (words, ty) = variable.split_once(": ").unwrap();
        let symbol = format!("@\"spirv.variable {words} of=a::main order={index} name=v{index}\"");
        globals += &format!("{symbol} = global {ty} undef\n");
        body += &match words.starts_with("Output") || header.starts_with("Task") {
            true => format!("store volatile {ty} zeroinitializer, ptr {symbol}\n"),
            false => format!("%v{index} = load volatile {ty}, ptr {symbol}\n"),
        };
    }
    format!("{globals}define void @\"spirv.entry {header} path=a::main\"() {{\n{body}ret void\n}}\n")
}

const MESH: &str = "MeshEXT LocalSize=1,1,1 OutputVertices=3 OutputPrimitivesEXT=1 OutputTrianglesEXT";

#[test]
fn arrays_of_vertices_rates_and_payloads_are_checked() {
    let sandbox = Sandbox::new("other-stages");
    sandbox.write("shaders/spirv.toml", SCENE);
    let geometry = |input| symbolic("Geometry Triangles OutputPoints OutputVertices=1", &[input]);
    let vertex = symbolic("Vertex", &["Output: [2 x float]"]);
    check(&sandbox, [&vertex, &geometry("Input: [3 x [2 x float]]")], &[]);
    check(&sandbox, [&vertex, &geometry("Input: [3 x float]")], &["as f32,", "as [f32; 2]"]);
    check(
        &sandbox,
        [&vertex, &symbolic("TessellationControl OutputVertices=1", &[])],
        &["needs a TessellationEvaluation"],
    );

    let mesh = symbolic(MESH, &["Output PerPrimitiveEXT: [1 x float]"]);
    check(&sandbox, [&mesh, &symbolic("Fragment", &["Input PerPrimitiveEXT: float"])], &[]);
    check(&sandbox, [&mesh, &symbolic("Fragment", &["Input: float"])], &["there as f32 for each primitive"]);

    let task = |variables| symbolic("TaskEXT LocalSize=1,1,1", variables);
    let mesh = symbolic(MESH, &["TaskPayloadWorkgroupEXT: { i32, float }"]);
    check(&sandbox, [&task(&["TaskPayloadWorkgroupEXT: { i32, float }"]), &mesh], &[]);
    check(&sandbox, [&task(&["TaskPayloadWorkgroupEXT: { i32 }"]), &mesh], &["it has 8 bytes", "`a.ll` has 4 bytes"]);
    check(&sandbox, [&task(&[]), &mesh], &["no stage gives `b.ll` its `v0`"]);

    let generation =
        symbolic("RayGenerationKHR", &["RayPayloadKHR: i32", "RayPayloadKHR: <2 x float>", "CallableDataKHR: i32"]);
    check(&sandbox, [&generation, &symbolic("MissKHR", &["IncomingRayPayloadKHR: <2 x float>"])], &[]);
    check(
        &sandbox,
        [&generation, &symbolic("MissKHR", &["IncomingRayPayloadKHR: float"])],
        &["`v0` of `a.ll` has u32", "`v1` of `a.ll` has 8 bytes"],
    );
    check(&sandbox, [&generation, &symbolic("CallableKHR", &["IncomingCallableDataKHR: float"])], &["`v2` of `a.ll`"]);
}

#[test]
fn the_generated_code_and_the_json_describe_every_stage() {
    let project = Project::new("every-stage", r#"spirv_build::compile_dir("shaders")"#);
    let mesh = ["TaskPayloadWorkgroupEXT: [3 x i32]", "Output PerPrimitiveEXT: [1 x <2 x float>]"];
    project.write("shaders/mesh.ll", symbolic(MESH, &mesh));
    project.write("shaders/miss.ll", symbolic("MissKHR", &["ShaderRecordBufferKHR: { i32, float }"]));
    project.write(
        "shaders/sized.ll",
        symbolic("GLCompute LocalSize=1,v0,1", &["SpecConstant SpecId=4: i32"]).replace("undef", "8"),
    );
    let signed = "@id = external addrspace(7) constant i32, !spirv.Decorations !{!{i32 30, i32 3}}, !spirv.Signed !{}";
    let inputs = vertex().declare("unread", "0", "<3 x float>").input("uv", "1", VEC2).with(signed, "");
    project.write("shaders/inputs.ll", inputs.ir());
    project.write("shaders/spirv.toml", "[[pipeline]]\nname = 'p'\nstages = 'inputs'");
    project.write_main(
        "use shaders::{BlockKind, Rate, Scalar, Stage, inputs, mesh, miss, pipelines::p, sized};
        let entry = mesh::ENTRY_POINTS[0];
        assert_eq!((entry.stage as u32, entry.blocks[0].kind, entry.blocks[0].size), (0x80, BlockKind::TaskPayload, 12));
        let output = entry.outputs[0];
        assert_eq!((output.rate, output.arrayed, output.components), (Rate::Primitive, true, Some((Scalar::Float(32), 2))));
        assert!(mesh::REQUIREMENTS.device_features.contains(&\"meshShader\"));
        assert_eq!((miss::ENTRY_POINTS[0].stage, miss::ShaderRecord::ZERO.field1), (Stage::Miss, 0.0));
        assert_eq!(sized::ENTRY_POINTS[0].workgroup_size_ids, [None, Some(4), None]);
        assert_eq!(inputs::ENTRY_POINTS[0].unused_inputs.len(), 2);
        let _ = p::Vertex { unread: [0.0; 3], uv: [0.0; 2], id: -1 };
        println!(\"{:?}\", Vec::from_iter(p::VERTEX_BUFFERS[0].attributes.iter().map(|it| (it.location, it.offset, it.format))));",
    );
    assert_eq!(project.run(), "[(0, 0, 106), (1, 12, 103), (3, 20, 99)]\n");

    let entry = |file| {
        let json = run(project.command(program("spirv-llc")).args(["-o", "out", "--reflect", "-", file]));
        serde_json::from_str::<Value>(&json).unwrap()["entry_points"][0].take()
    };
    let mesh = entry("shaders/mesh.ll");
    assert_eq!(
        [&mesh["stage"], &mesh["blocks"][0]["kind"], &mesh["outputs"][0]["rate"]],
        ["Mesh", "TaskPayload", "Primitive"]
    );
    assert_eq!(entry("shaders/sized.ll")["workgroup_size_ids"], json!([null, 4, null]));
    assert_eq!(entry("shaders/inputs.ll")["unused_inputs"][1]["type"], json!({ "scalar": "i32", "signed": true }));
}

#[test]
fn the_helpers_for_ash_know_every_feature_that_the_compiler_asks_for() {
    let known = ["ash_features", "ash_needs"].map(|file| read(&format!("spirv-build/src/generate/helpers/{file}.rs")));
    let known: HashSet<_> = known.iter().flat_map(|text| text.split([' ', '\n', ')', '"'])).map(plain).collect();
    let table = read("spirv-backend/src/emit/capabilities.rs");
    let names: Vec<_> =
        table.split('"').skip(1).step_by(2).filter(|name| name.starts_with(char::is_lowercase)).collect();
    let unknown: Vec<_> = names.iter().filter(|name| !known.contains(&plain(name))).collect();
    assert!(names.len() > 50 && unknown.is_empty(), "{unknown:?}");

    fn read(path: &str) -> String {
        std::fs::read_to_string(checkout().join(path)).unwrap()
    }

    fn plain(name: &str) -> String {
        name.replace('_', "").to_lowercase()
    }
}

#[test]
fn a_cached_stage_is_checked_without_being_compiled_and_a_broken_one_is_reported_once() {
    let sandbox = Sandbox::new("cached-stages");
    sandbox.write("shaders/spirv.toml", SCENE);
    sandbox.write("shaders/a.ll", vertex().output("uv", "0", VEC2).ir());
    sandbox.write("shaders/b.ll", fragment().input("uv", "0", VEC4).ir());
    assert_eq!(sandbox.error(), sandbox.error());
    sandbox.write("shaders/b.ll", fragment().input("uv", "0", VEC2).ir());
    assert_eq!(sandbox.compile(), ["a", "b"], "the validator is a new setting");
    sandbox.write("shaders/b.ll", fragment().ir());
    assert_eq!(sandbox.compile(), ["b"]);
    sandbox.write("shaders/b.ll", ir::BROKEN);
    assert_eq!(sandbox.build().try_compile().unwrap_err().diagnostics.len(), 1);
}

#[test]
fn equal_structs_are_one_type() {
    let project = Project::new("equal-structs", r#"spirv_build::compile_dir("shaders")"#);
    let lit = |light: &str| {
        let types = format!("%struct.Light = type {{ {light} }}\n%struct.Lamp = type {{ float, i32 }}");
        compute().with(&types, "").buffer("lights", "1", "%struct.Light").buffer("lamps", "2", "%struct.Lamp")
    };
    project.write("shaders/a.ll", lit("float, i32").ir());
    project.write("shaders/deep/b.ll", lit("float, i32").ir());
    project.write("shaders/deep/c.ll", lit("i32, float").ir());
    let wrapped = compute().with("%UBO = type <{ float }>", "").constants("ubo", "0", &[("inner", "%UBO")]);
    project.write("shaders/wrapped.ll", wrapped.ir());
    project.write_main(
        "use shaders::{deep::b, deep::c, wrapped};
        use std::any::TypeId;
        let _: (b::LightsElement, c::Lamp) = (b::Light { field0: 1.0, field1: 2 }, b::Lamp::ZERO);
        let _ = wrapped::UboData { inner: wrapped::Ubo { field0: 1.0 } };
        assert_ne!(TypeId::of::<b::Light>(), TypeId::of::<c::Light>());
        assert_ne!(TypeId::of::<b::Light>(), TypeId::of::<b::Lamp>());
        println!(\"{}\", std::any::type_name::<b::Light>());",
    );
    assert_eq!(project.run(), "equal_structs::shaders::a::Light\n");
    project.remove("shaders/a.ll");
    assert_eq!(project.run(), "equal_structs::shaders::deep::b::Light\n");
}

/// A vertex shader that copies its inputs to the buffer `seen`, as floats.
fn copying_inputs() -> Stage {
    let seen = r#"target("spirv.VulkanBuffer", [0 x float], 12, 1)"#;
    let values = [
        "extractelement <3 x float> %position, i32 2",
        "uitofp i32 %id to float",
        "extractelement <2 x float> %uv, i32 1",
        "fadd float %weight, 0.0",
        "extractelement <4 x float> %column, i32 3",
    ];
    let stage = vertex()
        .input("position", "0", "<3 x float>")
        .input("id", "2", "i32")
        .input("uv", "3", VEC2)
        .input("weight", "3.3", "float")
        .input("model", "4", "[2 x <4 x float>]")
        .bind("seen", "2.0", seen)
        .with("", "%column = extractvalue [2 x <4 x float>] %model, 1");
    values.iter().enumerate().fold(stage, |stage, (index, value)| {
        let store = format!(
            "%v{index} = {value}
            %p{index} = call ptr addrspace(11) @llvm.spv.resource.getpointer({seen} %seen, i32 {index})
            store float %v{index}, ptr addrspace(11) %p{index}"
        );
        stage.with("", &store)
    })
}

#[test]
fn the_helpers_for_ash_make_a_pipeline_that_reads_its_vertices() {
    let derives = r#".derive("bytemuck::Pod").derive("bytemuck::Zeroable")"#;
    let project =
        Project::new("ash-helpers", &format!(r#"spirv_build::Build::new("shaders").ash_helpers(){derives}.compile()"#));
    let dependencies = "ash = '0.38'\nbytemuck = { version = '1', features = ['derive'] }";
    project.write("Cargo.toml", project.read("Cargo.toml") + dependencies);
    let others = "[[pipeline]]\nname = 'copy'\nstages = 'copy'\nper-instance = 'model'\n";
    project.write("shaders/spirv.toml", format!("{SCENE}{others}"));
    project.write("shaders/copy.ll", copying_inputs().ir());
    let from_heap = |stage: Stage, ty: &str, read: &str| {
        stage
            .with("", &format!("%heap = call {ty} @llvm.spv.resource.handlefromheap(i32 1)\n{}", read.replace("$", ty)))
    };
    let read = |space| {
        format!(
            "%at = call ptr addrspace({space}) @llvm.spv.resource.getpointer($ %heap, i32 0)
        %read = load volatile float, ptr addrspace({space}) %at"
        )
    };
    let first = vertex().buffer("items", "1.0", "float").sample("sky", "1.1", "1.2").push("{ float }");
    let second = fragment().buffer("items", "1.0", "float").sample("sky", "1.1", "1.1").push("{ float, double }");
    project
        .write("shaders/a.ll", from_heap(first, r#"target("spirv.VulkanBuffer", [0 x float], 12, 0)"#, &read(11)).ir());
    project
        .write("shaders/b.ll", from_heap(second, r#"target("spirv.VulkanBuffer", { float }, 2, 0)"#, &read(12)).ir());

    project.write("src/main.rs", include_str!("apps/ash.rs"));
    run(&mut project.cargo(&["build"]));
    let output = validated(&mut project.command(project.executable())).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_validated(&printed);
    assert_mentions(printed, &["saw [3.0, 4.0, 6.0, 7.0, 8.0]"]);
    run(&mut project.lint_as_library());
}

#[test]
fn the_stages_of_a_pipeline_are_reloaded_together() {
    let sandbox = Sandbox::new("reload-together");
    sandbox.write("shaders/spirv.toml", format!("{SCENE}[[pipeline]]\nname = 'other'\nstages = ['a', 'c']"));
    let writer = |ty| vertex().input("position", "0", VEC4).output("uv", "0", ty);
    let reader = |ty| fragment().input("uv", "0", ty);
    sandbox.write("shaders/a.ll", writer(VEC2).ir());
    sandbox.write("shaders/b.ll", reader(VEC2).ir());
    sandbox.write("shaders/c.ll", fragment().ir());
    let mut reloader = Reloader::with_dir(embed(&sandbox), sandbox.path("out"));
    let _watcher = Watcher::start(&sandbox, &["--out-dir=out"]);
    let mut after = |name: &str, text: &str| {
        save(&sandbox, name, text);
        let update = next_update(&mut reloader);
        let problems: Vec<_> = update.problems().iter().map(|it| (it.kind, it.subject.clone())).collect();
        (update.shaders().map(|(name, _)| name).collect::<Vec<_>>(), problems)
    };
    let held = |kind, subject: &str| (vec![], vec![(kind, subject.to_owned())]);
    let handed = |names: &[&'static str]| (names.to_vec(), vec![]);

    // What passes between the stages may change, once both have.
    assert_eq!(after("a", &writer(VEC4).ir()), held(ProblemKind::Compile, "pipeline \"scene\""));
    assert_eq!(after("b", ir::BROKEN), held(ProblemKind::Compile, "b.ll"));
    assert_eq!(after("b", &reader(VEC4).push("{ float }").ir()), held(ProblemKind::NeedsRebuild, "b"));
    assert_eq!(after("b", &reader(VEC4).ir()), handed(&["a", "b"]));

    // A stage that has not changed does not hold up its other pipelines.
    assert_eq!(after("b", ir::BROKEN), held(ProblemKind::Compile, "b.ll"));
    assert_eq!(after("c", &reader(VEC4).ir()), handed(&["c"]));

    // What the app provides may not.
    let more = writer(VEC4).input("normal", "1", VEC4);
    assert_eq!(after("a", &more.ir()), held(ProblemKind::NeedsRebuild, "a"));
}
