//! Front ends that hang, print without end, or write files of their own.

use std::time::Duration;
use std::{fs, thread};

use crate::support::watcher::{Watcher, command};
use crate::support::{Sandbox, assert_mentions, eventually, ir, outputs, run};

const WATCH: &[&str] = &["--out-dir=out"];

/// Starts a process of its own, and says which.
const HANG: &str = "sleep 600 & echo $! > ../pid.new; mv ../pid.new ../pid; wait";

fn scripts(name: &str) -> Sandbox {
    let sandbox = Sandbox::new(name);
    sandbox.write("shaders/spirv.toml", "[[front-end]]\nfiles = '*.sh'\ncommand = ['sh', '{input}']");
    sandbox
}

fn printing(value: u32) -> String {
    format!("cat <<'END'\n{}END\n", ir::storing(value))
}

fn hung_process(sandbox: &Sandbox) -> String {
    eventually("the front end hangs", || sandbox.path("pid").exists());
    let status = format!("/proc/{}/status", sandbox.read("pid").trim());
    sandbox.remove("pid");
    status
}

#[track_caller]
fn assert_ends(status: &str) {
    eventually("the process ends", || fs::read_to_string(status).map_or(true, |text| text.contains("zombie")));
}

#[track_caller]
fn assert_arrives(sandbox: &Sandbox, path: &str, value: u32) {
    let module = ir::module(&ir::storing(value));
    eventually("the module arrives", || outputs(&sandbox.path("out")).get(path) == Some(&module));
}

#[test]
fn one_that_hangs_is_named_holds_up_no_other_and_gives_way_to_a_save() {
    let sandbox = scripts("hang");
    sandbox.write("shaders/a.sh", HANG);
    let watcher = Watcher::spawn(&mut command(&sandbox, WATCH));
    let process = hung_process(&sandbox);
    assert_mentions(&watcher.next("warning")["message"], &["a.sh", "has been running"]);
    sandbox.write("shaders/b.sh", printing(1));
    assert_arrives(&sandbox, "b.spv", 1);
    assert!(!sandbox.path("pid").exists(), "another shader's save restarted it");

    sandbox.write("shaders/a.sh", format!("sleep 3; {}", printing(2)));
    assert_ends(&process);
    assert_eq!(watcher.next("finished")["shaders"], 2);
    assert_arrives(&sandbox, "a.spv", 2);

    sandbox.write("shaders/body.inc", HANG);
    sandbox.write("shaders/a.sh", ". ./body.inc");
    let process = hung_process(&sandbox);
    sandbox.write("shaders/body.inc", printing(3));
    assert_ends(&process);
    assert_arrives(&sandbox, "a.spv", 3);
}

#[test]
fn its_processes_end_with_the_watcher() {
    for signal in ["INT", "TERM", "KILL"] {
        let sandbox = scripts("orphans");
        sandbox.write("shaders/a.sh", HANG);
        let watcher = Watcher::spawn(&mut command(&sandbox, WATCH));
        let process = hung_process(&sandbox);
        watcher.process.signal(signal);
        assert_ends(&process);
    }
}

#[test]
fn endless_output_is_an_error() {
    let sandbox = scripts("endless");
    for script in ["yes", "yes >&2"] {
        sandbox.write("shaders/a.sh", script);
        assert_mentions(sandbox.error(), &["a.sh", "printed more than the limit"]);
    }
}

#[test]
fn what_it_writes_in_the_folder_does_not_run_it_again() {
    for log in ["log.txt", "log.$$"] {
        let sandbox = scripts("logs");
        let script = |value| format!("echo >> {log}; echo >> ../runs; {}", printing(value));
        sandbox.write("shaders/a.sh", script(1));
        sandbox.write("shaders/b.sh", script(2));
        let _watcher = Watcher::start(&sandbox, WATCH);
        sandbox.write("shaders/a.sh", script(3));
        assert_arrives(&sandbox, "a.spv", 3);
        thread::sleep(Duration::from_secs(1));
        assert!(sandbox.read("runs").len() < 16, "{log}: {} runs", sandbox.read("runs").len());
    }
}

#[test]
fn without_a_depfile_every_build_runs_it() {
    let sandbox = scripts("no-depfile");
    sandbox.write("shaders/a.sh", "cd ..; cat i*");
    for value in [1, 2] {
        sandbox.write("ir", ir::storing(value));
        run(&mut command(&sandbox, &["--once", "--out-dir=out"]));
        assert_arrives(&sandbox, "a.spv", value);
    }
}
