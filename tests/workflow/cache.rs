//! What is recompiled, and what happens to a cache that is damaged or shared.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime};
use std::{slice, thread};

use crate::support::{Sandbox, assert_mentions, fail, ir, outputs, program, run, tree, watcher};

const NONE: [&str; 0] = [];

fn modified(sandbox: &Sandbox, path: &str) -> SystemTime {
    fs::metadata(sandbox.path(path)).unwrap().modified().unwrap()
}

/// Lets files grow old enough for their metadata to be trusted.
fn settle() {
    thread::sleep(Duration::from_millis(60));
}

#[test]
fn of_a_thousand_shaders_only_the_edited_one_is_compiled() {
    let sandbox = Sandbox::new("thousand");
    (0..1000).for_each(|i| sandbox.write(&format!("shaders/d{}/s{i}.ll", i % 10), ir::storing(i)));
    let compile = || sandbox.build().try_compile().unwrap().compiled;
    assert_eq!(compile().len(), 1000);
    assert_eq!(compile(), NONE);
    sandbox.write("shaders/d7/s517.ll", ir::storing(5170));
    assert_eq!(compile(), ["d7/s517"]);
    assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/d7/s517.spv"], ir::module(&ir::storing(5170)));
}

#[test]
fn outputs_that_stay_the_same_are_not_written() {
    let sandbox = Sandbox::new("unchanged");
    sandbox.write("shaders/a.ll", ir::storing(1));
    sandbox.compile();
    let times = || ["out/shaders.rs", "out/shaders.spirv/a.spv"].map(|path| modified(&sandbox, path));
    let before = times();
    settle();
    sandbox.write("shaders/a.ll", ir::storing(1));
    assert_eq!(sandbox.compile(), NONE);
    sandbox.write("shaders/a.ll", ir::storing(1) + "; a comment\n");
    assert_eq!(sandbox.compile(), ["a"]);
    assert_eq!(times(), before);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_noticed() {
    let sandbox = Sandbox::new("same-stamp");
    sandbox.write("shaders/a.ll", ir::storing(1));
    settle();
    sandbox.compile();
    let time = modified(&sandbox, "shaders/a.ll");
    sandbox.write("shaders/a.ll", ir::storing(2));
    File::open(sandbox.path("shaders/a.ll")).unwrap().set_modified(time).unwrap();
    assert_eq!(sandbox.compile(), ["a"]);
}

#[test]
fn a_linked_file_recompiles_just_its_users() {
    let sandbox = Sandbox::new("linked");
    sandbox.write("shaders/spirv.toml", "link = ['lib/']");
    sandbox.write("shaders/lib/one.ll", ir::library("one", 1));
    sandbox.write("shaders/lib/two.ll", ir::library("two", 2));
    sandbox.write(
        "shaders/lib/outer.ll",
        "define i32 @outer() {\n %v = call i32 @two()\n ret i32 %v\n}\ndeclare i32 @two()",
    );
    for name in ["one", "two", "outer"] {
        sandbox.write(&format!("shaders/{name}.ll"), ir::calling(name));
    }
    sandbox.write("shaders/plain.ll", ir::storing(0));
    assert_eq!(sandbox.compile(), ["one", "outer", "plain", "two"]);

    sandbox.write("shaders/lib/two.ll", ir::library("two", 22));
    assert_eq!(sandbox.compile(), ["outer", "two"]);
    assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/outer.spv"], ir::module(&ir::storing(22)));
    sandbox.write("shaders/lib/three.ll", ir::library("three", 3));
    assert_eq!(sandbox.compile(), NONE);

    sandbox.write("shaders/lib/three.ll", ir::library("one", 3));
    assert_mentions(sandbox.error(), &["lib/one.ll", "lib/three.ll"]);
    sandbox.remove("shaders/lib/three.ll");
    sandbox.remove("shaders/lib/one.ll");
    assert_mentions(sandbox.error(), &["shaders/one.ll", "@one"]);
}

#[test]
fn damage_to_any_file_is_repaired() {
    let sandbox = Sandbox::new("damage");
    sandbox.write("shaders/a.ll", ir::storing(1));
    sandbox.write("shaders/sub/b.ll", ir::storing(2));
    let compile = || sandbox.build().try_compile().unwrap();
    compile();
    let clean = outputs(&sandbox.path("out"));
    let mut random = fastrand::Rng::with_seed(1);
    for path in tree(&sandbox.path("out")).keys().map(|path| format!("out/{path}")) {
        for round in 0..if path.ends_with("journal") { 200 } else { 6 } {
            // Now and then, let the cache come to trust the metadata.
            if round < 3 {
                settle();
                compile();
            }
            let mut bytes = fs::read(sandbox.path(&path)).unwrap();
            // Outside the cache, a file that no longer begins as ours do is taken for the user's.
            let signature = if path.contains(".spirv-cache") || round % 3 == 0 { 0 } else { 32 };
            let at = random.usize(signature..=bytes.len());
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
                _ => bytes.iter_mut().skip(at).take(8).for_each(|byte| *byte = 0),
            }
            sandbox.write(&path, bytes);
            compile();
            assert!(outputs(&sandbox.path("out")) == clean, "after damage to {path} at {at}");
        }
        sandbox.remove(&path);
        compile();
        assert!(outputs(&sandbox.path("out")) == clean, "after removing {path}");
    }
}

#[test]
fn pruning_deletes_only_what_we_wrote() {
    let sandbox = Sandbox::new("pruning");
    for name in ["kept", "replaced", "gone/a", "shared/a"] {
        sandbox.write(&format!("shaders/{name}.ll"), ir::storing(1));
    }
    let build = || run(&mut watcher::command(&sandbox, &["--once", "--out-dir=out"]));
    build();
    for foreign in ["out/replaced.spv", "out/theirs.spv", "out/shared/notes.txt"] {
        sandbox.write(foreign, "not ours");
    }
    ["shaders/replaced.ll", "shaders/gone", "shaders/shared"].iter().for_each(|path| sandbox.remove(path));
    build();
    let left: Vec<_> = outputs(&sandbox.path("out")).into_keys().collect();
    assert_eq!(left, ["kept.spv", "replaced.spv", "shared/notes.txt", "theirs.spv"]);
    assert!(!sandbox.path("out/gone").exists());
}

#[test]
fn output_is_the_same_in_any_folder_with_any_threads_and_beside_other_builds() {
    let sandboxes = [Sandbox::new("here"), Sandbox::new("somewhere-else")];
    for (sandbox, builds) in sandboxes.iter().zip([&[1][..], &[2, 3, 8, 8]]) {
        (0..40).for_each(|i| sandbox.write(&format!("shaders/d{}/s{i}.ll", i % 3), ir::storing(i)));
        thread::scope(|scope| {
            for &threads in builds {
                scope.spawn(move || sandbox.build().threads(threads).try_compile().unwrap());
            }
        });
    }
    let [first, second] = sandboxes.each_ref().map(|sandbox| outputs(&sandbox.path("out")));
    assert_eq!(first.len(), 41);
    assert!(first == second);
    assert!(!sandboxes[0].read("out/shaders.rs").contains("spirv-workflow"));
}

#[test]
fn a_full_disk_leaves_no_partial_module() {
    let sandbox = Sandbox::new("full-disk");
    sandbox.write("shaders/a.ll", ir::storing(1));
    let arguments = ["--once", "--out-dir=out"];
    run(&mut watcher::command(&sandbox, &arguments));

    let steps: String = (1..2000).map(|i| format!("%v{i} = mul i32 %v{}, %v0\n", i - 1)).collect();
    let large = ir::compute(&format!("%v0 = call i32 @llvm.spv.thread.id.i32(i32 0)\n{steps}"), "%v1999");
    sandbox.write("shaders/a.ll", &large);
    // Writes fail once a file has 8 KiB.
    let mut limited = sandbox.command("bash");
    limited.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$@""#, "-"]).arg(program("spirv-watch")).args(arguments);
    assert_mentions(fail(&mut limited), &["cannot write `out/a.spv`"]);
    let modules = || outputs(&sandbox.path("out")).into_values().collect::<Vec<_>>();
    assert_eq!(modules(), slice::from_ref(&ir::module(&ir::storing(1))));

    run(&mut watcher::command(&sandbox, &arguments));
    assert_eq!(modules(), [ir::module(&large)]);
}

#[test]
fn files_of_one_size_and_time_do_not_pass_for_each_other() {
    let sandbox = Sandbox::new("twins");
    let times =
        |path| fs::metadata(sandbox.path(path)).map(|it| (it.created().ok(), it.ctime(), it.ctime_nsec())).unwrap();
    let texts = [ir::storing(1), ir::storing(2)];
    // Where the clock is too fine for twins, the last pair has to do.
    for _ in 0..200 {
        let _ = fs::remove_dir_all(sandbox.path("twins"));
        sandbox.write("twins/one", &texts[0]);
        sandbox.write("twins/two", &texts[1]);
        if times("twins/one") == times("twins/two") {
            break;
        }
    }
    settle();
    fs::create_dir(sandbox.path("shaders")).unwrap();
    for (twin, text) in ["../twins/one", "../twins/two"].into_iter().zip(&texts) {
        sandbox.link("shaders/a.ll", twin);
        sandbox.compile();
        assert_eq!(outputs(&sandbox.path("out"))["shaders.spirv/a.spv"], ir::module(text));
    }
}
