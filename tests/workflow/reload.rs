//! `spirv-reload` behind the real watcher: which edits reach the app.

use std::fs;
use std::ops::ControlFlow;

use spirv_build::engine::Engine;
use spirv_reload::{Embedded, ProblemKind, Reloader, Update};

use crate::generated::{INTERFACE, combined_interface};
use crate::pipelines::symbolic;
use crate::support::watcher::{Watcher, command};
use crate::support::{Sandbox, assert_mentions, eventually, ir, run};

/// What a build would embed now.
pub fn embed(sandbox: &Sandbox) -> Embedded {
    let output = sandbox.path("embedded");
    let report = Engine::new(&sandbox.path("shaders"), &output).update(&|_| ControlFlow::Continue(()));
    assert!(report.failures.is_empty(), "{}", report.failures[0].error);
    let shaders = report.built.iter().map(|built| {
        let words = spirv_backend::validate::words_from_bytes(&fs::read(output.join(&built.module().path)).unwrap());
        let interface = fs::read_to_string(output.join(&built.interface().path)).unwrap();
        (&*built.shader.name.clone().leak(), &*words.unwrap().leak(), &*interface.leak())
    });
    (None, shaders.collect::<Vec<_>>().leak())
}

pub fn next_update(reloader: &mut Reloader) -> Update {
    let mut update = Update::default();
    eventually("there is an update", || {
        update = reloader.poll();
        update.shaders().len() + update.problems().len() > 0
    });
    update
}

/// Saves atomically, so that no half-written file is an error of its own.
pub fn save(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write("saving", text);
    sandbox.rename("saving", &format!("shaders/{name}.ll"));
}

/// Writes to two buffers with implicit bindings.
const IMPLICIT: &str = r#"@a = private constant [2 x i8] c"a\00"
@b = private constant [2 x i8] c"b\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %a = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %b = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @b)
  %a.at = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %a, i32 0)
  %b.at = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %b, i32 0)
  store i32 1, ptr addrspace(11) %a.at
  store i32 2, ptr addrspace(11) %b.at
  ret void
}"#;

#[test]
fn a_module_is_handed_over_only_if_it_fits() {
    let sandbox = Sandbox::new("fit");
    let plain = ir::storing(1);
    let doubles = ir::using_doubles();
    let combined = combined_interface();
    let miss = symbolic("MissKHR", &["IncomingRayPayloadKHR: { i32, float }", "ShaderRecordBufferKHR: { i64 }"]);
    let originals =
        [("miss", &*miss), ("paint", INTERFACE), ("combined", &combined), ("implicit", IMPLICIT), ("plain", &plain)];
    originals.iter().for_each(|(name, text)| sandbox.write(&format!("shaders/{name}.ll"), text));
    let mut reloader = Reloader::with_dir(embed(&sandbox), sandbox.path("out"));
    let watcher = Watcher::start(&sandbox, &["--out-dir=out"]);

    // The shader, an edit, and what the refusal must say. With nothing to say, the edit fits.
    for (name, old, new, refusal) in [
        ("paint", "fmul float", "fsub float", ""),
        ("paint", "float 1.5", "float 2.5", ""),
        ("paint", "c\"lights", "c\"lamps2", ""),
        ("paint", "<4 x float> %texel,", "<4 x float> zeroinitializer,", ""),
        ("paint", "i32 0, i32 3,", "i32 0, i32 4,", "resource \"lights\": was set 0 binding 3, is set 0 binding 4"),
        ("paint", "i32 4, i32 2,", "i32 8, i32 2,", "is SampledImage[8]"),
        ("paint", "[2 x i32], float", "[2 x i32], i32", "[]+32 of set 0 binding 3: was f32, is u32"),
        ("paint", "<2 x float>, i32 }", "<2 x float>, i32, i32 }", "the push constants: was 16 bytes, is 20 bytes"),
        ("paint", "(i32 7, float", "(i32 8, float", "specialisation constant 8: new"),
        ("paint", "i32 30, i32 2", "i32 30, i32 0", "input \"uv\""),
        ("paint", "i32 30, i32 1", "i32 30, i32 0", "output \"colour\""),
        ("paint", "i32 1, i32 1, i32 1,", "i32 1, i32 0, i32 1,", "is CombinedImageSampler[4]"),
        ("combined", "fmul float", "fsub float", ""),
        ("combined", "i32 1, i32 0, i32 1,", "i32 1, i32 1, i32 1,", "resource \"linear\": was set 1 binding 0"),
        (
            "paint",
            "%bias = load float,",
            "store double 1.0, ptr addrspace(11) %power.at\n%bias = load float,",
            "binding 3: new (writing)",
        ),
        ("miss", "%v1 = ", "; ", ""),
        ("miss", "{ i64 }", "{ double }", "the member at +0 of the ShaderRecord of \"main\": was u64, is f64"),
        ("miss", "%v0 = ", "; ", "the IncomingRayPayload of \"main\": gone"),
        ("plain", "@main", "@other", "entry point \"main\": gone"),
        ("plain", "1,1,1", "8,1,1", "workgroup size of \"main\": was [1, 1, 1], is [8, 1, 1]"),
        ("plain", &plain, &doubles, "device feature shaderFloat64"),
        ("implicit", "store i32 2,", ";", ""),
        ("implicit", "store i32 1,", ";", "resource \"b\": was set 0 binding 1, is set 0 binding 0"),
    ] {
        let (_, original) = originals.iter().find(|(other, _)| *other == name).unwrap();
        assert_mentions(original, &[old]);
        let edited = original.replace(old, new);
        let before = reloader.words(name).unwrap().to_vec();
        save(&sandbox, name, &edited);
        let update = next_update(&mut reloader);
        if refusal.is_empty() {
            assert_eq!(update.problems(), [], "{new}");
            assert_eq!(Vec::from_iter(update.shaders()), [(name, &*ir::words(&edited))]);
        } else {
            assert_eq!((update.shaders().len(), reloader.words(name)), (0, Some(&*before)), "{new}");
            assert_eq!(update.problems()[0].kind, ProblemKind::NeedsRebuild, "{}", update.problems()[0]);
            assert_mentions(&update.problems()[0], &[refusal, "rebuild"]);
            assert_eq!(watcher.next("needs-rebuild")["message"], update.problems()[0].message);
        }
    }
}

#[test]
fn shaders_that_share_an_edit_arrive_together_and_errors_reach_the_app() {
    let sandbox = Sandbox::new("batch");
    sandbox.write("shaders/spirv.toml", "link = 'lib.ll'");
    sandbox.write("shaders/lib.ll", ir::library("f", 1));
    (0..20).for_each(|i| sandbox.write(&format!("shaders/s{i}.ll"), ir::calling("f")));
    let mut reloader = Reloader::with_dir(embed(&sandbox), sandbox.path("out"));
    let watcher = Watcher::start(&sandbox, &["--out-dir=out"]);
    save(&sandbox, "lib", &ir::library("f", 2));
    assert_eq!(next_update(&mut reloader).shaders().len(), 20);

    // Stopping the watcher makes these one save however busy the machine is.
    watcher.process.signal("STOP");
    save(&sandbox, "s1", &ir::storing(3));
    save(&sandbox, "s2", &ir::storing(4));
    save(&sandbox, "s3", ir::BROKEN);
    watcher.process.signal("CONT");
    let update = next_update(&mut reloader);
    assert_eq!(Vec::from_iter(update.shaders().map(|(name, _)| name)), ["s1", "s2"]);
    assert_mentions(&update.problems()[0], &["s3.ll:2:3"]);
}

#[test]
fn output_of_an_earlier_run_never_replaces_a_newer_embedded_shader() {
    let sandbox = Sandbox::new("stale");
    sandbox.write("shaders/a.ll", ir::storing(1));
    run(&mut command(&sandbox, &["--once", "--out-dir=out"]));
    sandbox.write("shaders/a.ll", ir::storing(2));
    let mut reloader = Reloader::with_dir(embed(&sandbox), sandbox.path("out"));
    assert_eq!(reloader.poll().shaders().len(), 0);

    // The watcher's last good module is now older than the app's.
    sandbox.write("shaders/a.ll", ir::BROKEN);
    let _watcher = Watcher::start(&sandbox, &["--out-dir=out"]);
    assert_eq!(next_update(&mut reloader).problems()[0].kind, ProblemKind::Compile);
    assert_eq!(reloader.words("a").unwrap(), ir::words(&ir::storing(2)));
}
