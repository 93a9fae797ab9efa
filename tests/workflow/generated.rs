//! The generated Rust, and the reflection behind it.

use serde_json::{Value, json};
use spirv_build::reflection::Reflection;

use crate::support::project::Project;
use crate::support::{Sandbox, assert_mentions, fail, ir, log, outputs, program, run};

pub const INTERFACE: &str = include_str!("interface.ll");

/// [`INTERFACE`] with its sampler on the binding of its textures.
pub fn combined_interface() -> String {
    INTERFACE.replace("i32 1, i32 1, i32 1,", "i32 1, i32 0, i32 1,")
}

const KERNEL: &str = r#"target triple = "spirv64"
%struct.Odd = type <{ i8, i32, half }>
define spir_kernel void @fill(ptr addrspace(1) %out, ptr addrspace(3) %scratch, ptr byval(%struct.Odd) %odd) {
  %byte = load i8, ptr %odd
  store i8 %byte, ptr addrspace(1) %out
  ; spirv-val has no OpenCL environment that allows this.
  %old = atomicrmw add ptr addrspace(1) %out, i64 1 monotonic
  ret void
}"#;

/// File names, and the paths that they must get in Rust.
const NAMES: [(&str, &str); 14] = [
    ("2d", "_2d"),
    ("loop/fn", "r#loop::r#fn"),
    ("self/super", "self_::super_"),
    ("core/core", "core::core"),
    ("u32", "u32"),
    ("str", "str"),
    ("My Shader (2)", "my_shader_2"),
    ("größe", "größe"),
    ("µs", "ub5s"),
    ("α", "u3b1"),
    ("свет", "свет"),
    ("say \"hi\" \\ {} */x", "say_hi::x"),
    ("two\ncargo:rustc-cfg=injected\n```", "two_cargo_rustc_cfg_injected"),
    ("\u{202e}trailing ", "trailing"),
];

fn project(name: &str, options: &str) -> Project {
    let project =
        Project::new(name, &format!(r#"spirv_build::Build::new("shaders").spirv_val("spirv-val"){options}.compile()"#));
    project.write("shaders/paint.ll", INTERFACE);
    project.write("shaders/kernel.ll", KERNEL);
    for (file, _) in NAMES {
        project.write(&format!("shaders/{file}.ll"), ir::storing(1));
    }
    project
}

#[test]
fn constants_and_structs_describe_the_shader_and_follow_its_edits() {
    let project = project("typed", r#".derive("bytemuck::Pod").derive("bytemuck::Zeroable").derive("Debug")"#);
    project.write("Cargo.toml", project.read("Cargo.toml") + "bytemuck = { version = '1', features = ['derive'] }");
    let names: String =
        NAMES.iter().map(|(file, path)| format!("assert_eq!(shaders::{path}::NAME, {file:?});\n")).collect();
    let checks = r#"
        use shaders::{ArgumentKind, DescriptorKind, Scalar, Stage, kernel, paint};
        use std::mem::offset_of;
        assert_eq!(shaders::ALL.len(), 16);
        assert_eq!(paint::SPIRV[0], 0x0723_0203);

        let entry = paint::entry_points::PAINT_IT;
        assert_eq!((entry.name, entry.stage, entry.workgroup_size), (c"paint \"it\"", Stage::Fragment, None));
        assert_eq!((entry.inputs[0].location, entry.inputs[0].components), (2, Some((Scalar::Float(32), 2))));
        assert_eq!((entry.outputs[0].name, entry.outputs[0].location), ("colour", 1));
        let image = paint::DESCRIPTORS[2];
        assert_eq!((image.name, image.kind, image.count), ("a\"; } /* \\\n`é", DescriptorKind::SampledImage, Some(4)));
        assert_eq!(paint::PUSH_CONSTANT_RANGE.map(|range| (range.stages, range.size)), Some((0x10, 16)));
        assert_eq!(paint::spec_constants::ID_7.default, 1.5f32.to_bits().into());
        assert!(paint::REQUIREMENTS.device_features.contains(&"shaderFloat64"));

        let mut scene = paint::Scene { r#type: 1.0, weights_last: 3.0, light_count: 4, ..Default::default() };
        scene.weights[1].value = 2.0;
        scene.offsets[1].value = [5.0, 6.0];
        let floats: &[f32] = bytemuck::cast_slice(bytemuck::bytes_of(&scene));
        assert_eq!([0, 8, 12, 20, 21].map(|i| floats[i]), [1.0, 2.0, 3.0, 5.0, 6.0]);
        assert_eq!(offset_of!(paint::Scene, light_count), 52);
        assert_eq!(paint::PushConstants::ZERO, paint::Option { field0: 0.0, field1: [0.0; 2], field2: 0 });

        let kinds: Vec<_> = kernel::ENTRY_POINTS[0].arguments.iter().map(|argument| argument.kind).collect();
        assert_eq!(kinds, [ArgumentKind::Global, ArgumentKind::Local, ArgumentKind::Value { size: 7 }]);
        assert_eq!(offset_of!(kernel::FillOdd, field2), 5);

        let lights = paint::descriptors::LIGHTS;
        println!("{} {} {}", lights.binding, offset_of!(paint::Light, field4), size_of::<paint::LightsElement>());"#;
    project.write_main(&(names + checks));
    assert_eq!(project.run(), "3 32 40\n");
    assert!(!log(&mut project.cargo(&["build"])).contains("Compiling"));

    project.replace("shaders/paint.ll", "i32 0, i32 3,", "i32 0, i32 5,");
    project.replace("shaders/paint.ll", "[2 x i32]", "[5 x i32]");
    assert_eq!(project.run(), "5 44 48\n");
}

#[test]
fn a_texture_and_a_sampler_on_one_binding_are_one_descriptor() {
    let project = Project::new("combined", r#"spirv_build::compile_dir("shaders")"#);
    project.write("shaders/paint.ll", combined_interface());
    project.write_main(
        r#"use shaders::paint::{DESCRIPTORS, descriptors::LINEAR};
        assert_eq!(DESCRIPTORS[2..], [LINEAR]);
        println!("{:?} {:?}", LINEAR.kind, LINEAR.count);"#,
    );
    assert_eq!(project.run(), "CombinedImageSampler Some(4)\n");

    let flags = ["-filetype=obj", "-o", "out.spv", "--reflect", "-", "shaders/paint.ll"];
    let json: Value = serde_json::from_str(&run(project.command(program("spirv-llc")).args(flags))).unwrap();
    let described: Vec<_> = items(&json["descriptors"])[2..].iter().map(|it| pick(it, &["kind", "samplers"])).collect();
    assert_eq!(described, [json!(["CombinedImageSampler", ["linear"]])]);
}

#[test]
fn a_stored_reflection_is_read_back_whole_or_not_at_all() {
    for ir in [&combined_interface(), KERNEL] {
        let reflection = spirv_build::compile_str("a.ll", ir, &Default::default()).unwrap().reflection;
        let text = reflection.to_stored();
        assert_eq!(Reflection::from_stored(&text), Some(reflection));
        assert!(text.char_indices().all(|(end, _)| Reflection::from_stored(&text[..end]).is_none()));
    }
}

#[test]
fn the_code_is_pedantic_without_std_in_both_editions_and_can_do_without_unsafe() {
    let project = project("pedantic", ".forbid_unsafe(false)");
    project.remove("src/main.rs");
    let clippy = || project.cargo(&["clippy", "--", "-Dwarnings", "-Dclippy::pedantic", "-Dmissing_docs"]);
    let library = |lint: &str, visibility: &str| {
        let module = r#"mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }"#;
        project.write(
            "src/lib.rs",
            format!("//! Shaders.\n#![no_std]\n#![{lint}(unsafe_code)]\n/// All.\n{visibility} {module}"),
        );
    };
    for visibility in ["pub", ""] {
        library("deny", visibility);
        run(&mut clippy());
    }
    library("forbid", "pub");
    assert_mentions(fail(&mut clippy()), &["unsafe_code"]);
    project.replace("build.rs", "false", "true");
    project.replace("Cargo.toml", "2024", "2021");
    run(&mut clippy());

    project.remove("src/lib.rs");
    project.write_main(r#"println!("{:?}", shaders::_2d::SPIRV);"#);
    assert_eq!(project.run(), format!("{:?}\n", ir::words(&ir::storing(1))));
}

#[test]
fn reflection_agrees_with_spirv_cross() {
    let sandbox = Sandbox::new("spirv-cross");
    sandbox.write(
        "paint.ll",
        INTERFACE.replace(r#"a\22; } /* \5C\0A`\C3\A9"#, "plain_textures").replace(r#"@"paint \22it\22""#, "@main"),
    );
    sandbox.copy("examples/compute/shaders", ".");
    sandbox.copy("examples/window/shaders", ".");
    for source in ["paint.ll", "step.comp.ll", "aurora.frag.ll", "screen.vert.ll"] {
        let flags = ["-filetype=obj", "--spirv-val", "-o", "out.spv", "--reflect", "-", source];
        let ours: Value = serde_json::from_str(&run(sandbox.command(program("spirv-llc")).args(flags))).unwrap();
        let theirs: Value =
            serde_json::from_str(&run(sandbox.command("spirv-cross").args(["out.spv", "--reflect"]))).unwrap();
        let entry = &ours["entry_points"][0];
        assert_eq!(
            pick(entry, &["name", "workgroup_size"]),
            pick(&theirs["entryPoints"][0], &["name", "workgroup_size"])
        );
        for side in ["inputs", "outputs"] {
            assert_eq!(
                sorted(&entry[side], &["location", "name"]),
                sorted(&theirs[side], &["location", "name"]),
                "{source}"
            );
        }
        assert_eq!(sorted(&ours["spec_constants"], &["id"]), sorted(&theirs["specialization_constants"], &["id"]));

        let kinds = [
            ("UniformBuffer", "ubos"),
            ("StorageBuffer", "ssbos"),
            ("SampledImage", "separate_images"),
            ("Sampler", "separate_samplers"),
        ];
        assert_eq!(
            items(&ours["descriptors"]).len(),
            kinds.iter().map(|(_, key)| items(&theirs[key]).len()).sum::<usize>()
        );
        for descriptor in items(&ours["descriptors"]) {
            let (_, key) = kinds.iter().find(|(kind, _)| descriptor["kind"] == *kind).unwrap();
            let same_place = |other: &&Value| pick(other, &["set", "binding"]) == pick(descriptor, &["set", "binding"]);
            let other = items(&theirs[key]).iter().find(same_place).unwrap_or_else(|| panic!("{descriptor}"));
            assert_eq!(descriptor["count"].as_u64(), other["array"][0].as_u64().or(Some(1)));
            if !descriptor["type"].is_null() {
                assert_eq!(our_offsets(&descriptor["type"], 0), their_offsets(&theirs, other, 0), "{descriptor}");
            }
        }
        assert_eq!(ours["push_constants"].is_null(), theirs["push_constants"].is_null());
        for block in items(&theirs["push_constants"]) {
            assert_eq!(our_offsets(&ours["push_constants"]["type"], 0), their_offsets(&theirs, block, 0), "{source}");
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn pick(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| object[key].clone()).collect()
}

fn sorted(list: &Value, keys: &[&str]) -> Vec<String> {
    let mut picked: Vec<_> = items(list).iter().map(|item| pick(item, keys).to_string()).collect();
    picked.sort();
    picked
}

/// The offset of each scalar, vector and array, and each array's stride, whatever structs wrap them.
fn our_offsets(data: &Value, base: u64) -> Vec<Value> {
    if let Some(members) = data["members"].as_array() {
        return members.iter().flat_map(|it| our_offsets(&it["type"], base + it["offset"].as_u64().unwrap())).collect();
    }
    match data.get("element") {
        Some(element) => [vec![json!([base, data["stride"]])], our_offsets(element, base)].concat(),
        None => vec![json!(base)],
    }
}

fn their_offsets(root: &Value, member: &Value, base: u64) -> Vec<Value> {
    let mut offsets = Vec::from_iter(member.get("array_stride").map(|stride| json!([base, stride])));
    match root["types"][member["type"].as_str().unwrap()]["members"].as_array() {
        Some(members) => {
            offsets.extend(members.iter().flat_map(|it| their_offsets(root, it, base + it["offset"].as_u64().unwrap())))
        }
        None => offsets.push(json!(base)),
    }
    offsets
}

#[test]
fn each_of_hundreds_of_shaders_has_its_words_and_its_interface() {
    let project = Project::new("hundreds", r#"spirv_build::compile_dir("shaders")"#);
    let source = |index: u32| ir::storing(index).replace("(i32 0, i32 0,", &format!("(i32 0, i32 {},", index % 3));
    let mut sources: Vec<_> = (0..301).map(source).collect();
    let path = |index: usize| format!("shaders/f{}/s{index:03}.ll", index / 100);
    sources.iter().enumerate().for_each(|(index, text)| project.write(&path(index), text));
    project.write_main(
        r#"assert_eq!(shaders::f1::s104::descriptors::OUT.binding, 2);
        for (shader, (name, words, _)) in shaders::ALL.iter().zip(shaders::RELOAD.1) {
            assert_eq!((shader.name, shader.spirv), (*name, *words));
            println!("{} {words:?}", shader.descriptors[0].binding);
        }"#,
    );
    let expected = |sources: &[String]| -> String {
        sources.iter().enumerate().map(|(index, text)| format!("{} {:?}\n", index % 3, ir::words(text))).collect()
    };
    assert_eq!(project.run(), expected(&sources));

    sources[0] = ir::compute("%id = call i32 @llvm.spv.thread.id.i32(i32 0)", "%id");
    project.write(&path(0), &sources[0]);
    assert_eq!(project.run(), expected(&sources));

    project.remove("shaders/f2");
    project.remove("shaders/f3");
    assert_eq!(project.run(), expected(&sources[..200]));
    assert_eq!(outputs(&project.out_dir().join("shaders.spirv")).len(), 200);
}

#[test]
fn a_struct_of_thousands_of_members_compiles() {
    let project = Project::new("wide", r#"spirv_build::compile_dir("shaders")"#);
    let buffer = format!(r#"target("spirv.VulkanBuffer", [0 x {{ {} }}], 12, 1)"#, ["float"; 8000].join(", "));
    let store = format!(
        "%wide = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @wide)
        %first = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %wide, i32 0)
        store float 1.0, ptr addrspace(11) %first"
    );
    project.write("shaders/a.ll", ir::compute(&store, "1") + r#"@wide = private constant [4 x i8] c"\C2\B5s\00""#);
    project.write_main(
        r#"use shaders::a::{Ub5sElement as Wide, descriptors::UB5S};
        let other = Wide { field7999: 1.0, ..Wide::ZERO };
        println!("{} {} {}", UB5S.name, Wide::default() == Wide::ZERO, other == Wide::ZERO);"#,
    );
    let printed = log(&mut project.cargo(&["build"]));
    assert!(!printed.contains("shaders.rs"), "{printed}");
    assert_eq!(project.run(), "µs true false\n");
}
