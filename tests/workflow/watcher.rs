//! `spirv-watch` under real editing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use spirv_backend::validate::{self, Environment};

use crate::support::watcher::{Watcher, command};
use crate::support::{Sandbox, assert_mentions, eventually, fail, ir, log, outputs, program, run};

const WATCH: &[&str] = &["--out-dir=out"];

#[track_caller]
fn assert_converges(sandbox: &Sandbox) {
    let _ = fs::remove_dir_all(sandbox.path("clean"));
    run(&mut command(sandbox, &["--once", "--out-dir=clean"]));
    let clean = outputs(&sandbox.path("clean"));
    eventually("the output is a clean build's", || outputs(&sandbox.path("out")) == clean);
}

fn pause() {
    thread::sleep(Duration::from_millis(30));
}

fn edit_as_people_do(name: &str, flags: &[&str]) {
    let sandbox = Sandbox::new(name);
    sandbox.write("shaders/a.ll", ir::storing(0));
    let _watcher = Watcher::start(&sandbox, &[WATCH, flags].concat());
    let edits: [&dyn Fn(); 16] = [
        // vim
        &|| {
            sandbox.write("shaders/.a.ll.swp", "swap");
            sandbox.rename("shaders/a.ll", "shaders/a.ll~");
            sandbox.write("shaders/a.ll", ir::storing(1));
            sandbox.remove("shaders/a.ll~");
        },
        // JetBrains
        &|| {
            sandbox.write("shaders/a.ll___jb_tmp___", ir::storing(2));
            sandbox.rename("shaders/a.ll", "shaders/a.ll___jb_old___");
            sandbox.rename("shaders/a.ll___jb_tmp___", "shaders/a.ll");
        },
        &|| {
            let mut file = File::create(sandbox.path("shaders/a.ll")).unwrap();
            for part in ir::storing(3).as_bytes().chunks(150) {
                pause();
                file.write_all(part).unwrap();
            }
        },
        &|| sandbox.write("shaders/new/deep/b.ll", ir::storing(4)),
        &|| sandbox.rename("shaders/new", "shaders/renamed"),
        &|| sandbox.write("shaders/renamed/deep/b.ll", ir::storing(5)),
        &|| {
            sandbox.remove("shaders/renamed");
            sandbox.write("shaders/renamed/deep/b.ll", ir::storing(6));
        },
        &|| sandbox.write("shaders/renamed/deep/b.ll", ir::storing(7)),
        // A checkout of a branch without the folder, and then of one with it.
        &|| {
            sandbox.remove("shaders");
            thread::sleep(Duration::from_millis(400));
            sandbox.write("shaders/c.ll", ir::storing(8));
        },
        &|| {
            sandbox.write("next/c.ll", ir::calling("f"));
            sandbox.write("next/lib.ll", ir::library("f", 9));
            sandbox.write("next/spirv.toml", "link = 'lib.ll'");
            sandbox.rename("shaders", "previous");
            sandbox.rename("next", "shaders");
        },
        &|| sandbox.write("shaders/lib.ll", ir::library("f", 10)),
        &|| {
            sandbox.write("shaders/spirv.toml", "link = 'lib.ll'\ntarget = ");
            thread::sleep(Duration::from_millis(400));
            sandbox.write("shaders/spirv.toml", "link = 'lib.ll'\ntarget = 'vulkan1.1'");
        },
        &|| std::os::unix::fs::symlink("../previous/c.ll", sandbox.path("shaders/link.ll")).unwrap(),
        &|| sandbox.write("previous/c.ll", ir::storing(11)),
        // Damaged outputs are repaired with the next change.
        &|| {
            sandbox.write("out/c.spv", &ir::module(&ir::storing(0))[..50]);
            sandbox.remove("out/link.spv");
            sandbox.write("shaders/d.ll", ir::storing(13));
        },
        // cargo clean
        &|| {
            sandbox.rename("out", "cleaned");
            sandbox.write("shaders/d.ll", ir::storing(12));
        },
    ];
    for edit in edits {
        edit();
        assert_converges(&sandbox);
    }
}

#[test]
fn it_survives_real_editing() {
    edit_as_people_do("editing", &[]);
}

#[test]
fn it_survives_real_editing_when_polling() {
    edit_as_people_do("polling", &["--poll"]);
}

#[test]
fn it_survives_a_burst_that_overflows_the_event_queue() {
    let sandbox = Sandbox::new("burst");
    sandbox.write("shaders/a.ll", ir::storing(0));
    let watcher = Watcher::start(&sandbox, WATCH);
    watcher.process.signal("STOP");
    let capacity: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    // Each write is at least two events, all about files that the watcher ignores.
    (0..capacity).for_each(|i| fs::write(sandbox.path(&format!("shaders/.noise{}", i % 2)), "").unwrap());
    sandbox.write("shaders/lost/b.ll", ir::storing(1));
    watcher.process.signal("CONT");
    assert_converges(&sandbox);

    (0..1000).for_each(|i| sandbox.write(&format!("shaders/lost/s{}.ll", i % 200), ir::storing(i)));
    assert_converges(&sandbox);
}

#[test]
fn a_failing_shader_keeps_its_module_and_each_step_is_an_event() {
    let sandbox = Sandbox::new("events");
    sandbox.write("shaders/sub/a \"b\".ll", ir::storing(1));
    sandbox.write("shaders/other.ll", ir::storing(1));
    let watcher = Watcher::start(&sandbox, WATCH);
    assert_mentions(fail(&mut command(&sandbox, WATCH)), &["another spirv-watch"]);

    sandbox.write("shaders/sub/a \"b\".ll", ir::BROKEN);
    eventually("the error is reported", || watcher.next("failed")["diagnostics"][0]["line"] == 2);
    assert_eq!(outputs(&sandbox.path("out"))["sub/a \"b\".spv"], ir::module(&ir::storing(1)));
    sandbox.write("shaders/sub/a \"b\".ll", ir::storing(2));
    let event = watcher.next("compiled");
    assert!(event["module"] == "out/sub/a \"b\".spv" && event["ms"].as_f64() > Some(0.0), "{event}");
    sandbox.remove("shaders/other.ll");
    assert_eq!(watcher.next("removed")["source"], "other.ll");
}

#[test]
fn idle_it_never_wakes_and_ctrl_c_ends_it_cleanly() {
    let sandbox = Sandbox::new("idle");
    sandbox.write("shaders/a.ll", ir::storing(1));
    let mut watcher = Watcher::start(&sandbox, WATCH);
    let wakings = || {
        let threads = fs::read_dir(format!("/proc/{}/task", watcher.process.0.id())).unwrap();
        let statuses: String =
            threads.flat_map(|thread| fs::read_to_string(thread.unwrap().path().join("status"))).collect();
        statuses.lines().filter(|line| line.contains("ctxt_switches")).collect::<String>()
    };
    eventually("a second passes with no thread running", || {
        let before = wakings();
        thread::sleep(Duration::from_secs(1));
        before == wakings()
    });
    watcher.process.signal("INT");
    assert!(watcher.process.0.wait().unwrap().success());
}

#[test]
fn once_reports_for_people_with_colour_only_on_a_terminal() {
    let sandbox = Sandbox::new("once");
    assert_mentions(fail(&mut command(&sandbox, &["--once"])), &[sandbox.path("shaders").to_str().unwrap()]);
    sandbox.write("shaders/a.ll", ir::storing(1));
    let printed = log(&mut command(&sandbox, &["--once"]));
    assert_mentions(&printed, &["Compiled a.ll in ", " ms\n", "Finished 1 shader up to date"]);
    assert!(!printed.contains('\x1b') && sandbox.path("target/spirv-watch/shaders/a.spv").exists());

    let on_terminal = |no_color: &str| {
        let line = format!("'{}' --once", program("spirv-watch").display());
        let variables = [("TERM", "xterm"), ("NO_COLOR", no_color)];
        run(sandbox.command("script").args(["-qec", &line, "/dev/null"]).envs(variables))
    };
    assert!(on_terminal("").contains('\x1b') && !on_terminal("1").contains('\x1b'));
    sandbox.write(
        "shaders/spirv.toml",
        "[[front-end]]\nfiles = '*.ll'\ncommand = ['sh', '-c', 'sleep 0.5; cat $0', '{input}']",
    );
    assert_mentions(on_terminal("1"), &["Compiling [====", "] 1/1"]);

    sandbox.write("shaders/b.ll", ir::BROKEN);
    assert_mentions(fail(&mut command(&sandbox, &["--once"])), &["b.ll.ll:2:3", "1 file with errors"]);
    assert_eq!(command(&sandbox, &["--once"]).output().unwrap().status.code(), Some(1));
}

/// Does one random thing to the folder. Many are impossible at the moment, and fail harmlessly.
fn disturb(sandbox: &Sandbox, random: &mut fastrand::Rng) {
    let folder = |random: &mut fastrand::Rng| format!("shaders/{}", ["", "x/", "x/y/", "z/"][random.usize(..4)]);
    let file = |random: &mut fastrand::Rng| format!("{}s{}.ll", folder(random), random.u8(..6));
    let path = file(random);
    let text = ir::storing(random.u32(..));
    let rename = |from: &str, to: &str| drop(fs::rename(sandbox.path(from), sandbox.path(to)));
    match random.u8(..20) {
        0..6 => sandbox.write(&path, text),
        6..9 => {
            sandbox.write(&format!("{path}.tmp"), text);
            rename(&format!("{path}.tmp"), &path);
        }
        9 => sandbox.write(&path, &text[..random.usize(..text.len() - 3)]),
        10 => sandbox.write(&path, ir::calling("f")),
        11 => sandbox.write("shaders/lib.ll", ir::library("f", random.u32(..))),
        12 => sandbox.write("shaders/spirv.toml", format!("link = '/lib.ll'\ndebug-names = {}", random.bool())),
        13..15 => rename(&path, &file(random)),
        15..18 => drop(fs::remove_file(sandbox.path(&path))),
        18 => rename("shaders/x", "shaders/z"),
        _ => drop(fs::remove_dir_all(sandbox.path(["shaders/x/y", "shaders/z"][random.usize(..2)]))),
    }
}

#[test]
fn a_thousand_random_operations_with_kills_converge_and_never_show_a_bad_module() {
    let sandbox = Sandbox::new("random");
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    sandbox.write("shaders/spirv.toml", "link = '/lib.ll'");
    sandbox.write("shaders/lib.ll", ir::library("f", 0));
    sandbox.write("shaders/s0.ll", ir::storing(0));
    let mut watcher = Watcher::start(&sandbox, WATCH);
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let mut seen = HashSet::new();
            while !is_done.load(Ordering::Relaxed) {
                for (path, bytes) in outputs(&sandbox.path("out")).into_iter().filter(|it| seen.insert(it.1.clone())) {
                    let verdict = validate::words_from_bytes(&bytes)
                        .and_then(|words| validate::validate(&words, Environment::Vulkan(3)));
                    verdict.unwrap_or_else(|invalid| panic!("{path}: {invalid}"));
                }
                thread::sleep(Duration::from_millis(1));
            }
            seen.len()
        });
        for _ in 0..1000 {
            disturb(&sandbox, &mut random);
            thread::sleep(Duration::from_millis(random.u64(..6).pow(2)));
            if random.u8(..30) == 0 {
                drop(watcher);
                watcher = Watcher::spawn(&mut command(&sandbox, WATCH));
            }
        }
        is_done.store(true, Ordering::Relaxed);
        assert!(reader.join().unwrap() > 20, "the reader saw too little to judge");

        // A half-written shader rightly keeps its last module, which a clean build would not have.
        for (path, bytes) in outputs(&sandbox.path("shaders")) {
            if path.ends_with(".ll") && !bytes.ends_with(b"}\n") && !bytes.ends_with(b"@f()\n") {
                sandbox.write(&format!("shaders/{path}"), ir::storing(1));
            }
        }
        assert_converges(&sandbox);
    });
}
