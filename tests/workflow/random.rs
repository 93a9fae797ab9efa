//! Random sequences of operations on a project. After each one, a cached build and a running watcher must both agree
//! with a clean build. `SEED=n` tries another sequence.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use serde_json::Value;

use crate::support::watcher::{Watcher, command};
use crate::support::{Sandbox, Tree, eventually, ir, outputs};

const STEPS: usize = 120;

const SHADER_FOLDERS: [&str; 3] = ["shaders", "shaders/sub", "spare"];
const HEADER_FOLDERS: [&str; 6] = ["shaders", "shaders/sub", "shaders/include", "first", "second", "environment"];
const HEADERS: [&str; 3] = ["value.h", "optional.h", "deep/nested.h"];

/// clang's preprocessor serves as a front end that has a real search for headers.
fn settings(random: &mut Rng) -> String {
    let depfile = if random.u8(..4) == 0 { "" } else { "'-MD', '-MF', '{depfile}'," };
    format!(
        "link = '/lib.ll'\ndebug-names = {}\nexclude = [{}]\n[[front-end]]\nfiles = '*.c'\n\
        command = ['clang', '--no-default-config', '-E', '-P', '@flags.txt', {depfile} '{{input}}']",
        random.bool(),
        pick(random, &["", "", "'sub/'"]),
    )
}

fn flags(random: &mut Rng) -> String {
    let mut folders = ["-Iinclude", "-I../first", "-I ../second", "-I../linked"];
    random.shuffle(&mut folders);
    format!("{} -idirafter ../last -DFLAG={}", folders.join(" "), number(random))
}

/// Always of one length, so that a file's size gives no edit away.
fn number(random: &mut Rng) -> u32 {
    random.u32(1000..10_000)
}

fn pick<'a>(random: &mut Rng, items: &[&'a str]) -> &'a str {
    items[random.usize(..items.len())]
}

fn preprocessed(random: &mut Rng) -> String {
    let include = pick(random, &["\"value.h\"", "<value.h>", "\"deep/nested.h\""]);
    let optional = "#if __has_include(\"optional.h\")\n#include \"optional.h\"\n#endif";
    format!("#include {include}\n{optional}\n{}", ir::compute("%sum = add i32 VALUE, FLAG", "%sum"))
}

fn header(random: &mut Rng) -> String {
    format!("#undef VALUE\n#define VALUE {}\n", number(random))
}

/// Does one random thing, and says what. Many are impossible at the moment, and fail harmlessly.
fn disturb(sandbox: &Sandbox, random: &mut Rng) -> String {
    let shader =
        |random: &mut Rng, extension| format!("{}/s{}.{extension}", pick(random, &SHADER_FOLDERS), random.u8(..3));
    let header_path = |random: &mut Rng| format!("{}/{}", pick(random, &HEADER_FOLDERS), pick(random, &HEADERS));
    let write = |path: String, text: String| {
        let _ = fs::create_dir_all(sandbox.path(&path).parent().unwrap());
        let _ = fs::write(sandbox.path(&path), text);
        format!("write {path}")
    };
    let rename = |from: &str, to: &str| {
        let _ = fs::rename(sandbox.path(from), sandbox.path(to));
        format!("rename {from} to {to}")
    };
    let swap = |one: &str, other: &str| [rename(one, "aside"), rename(other, one), rename("aside", other)].join(", ");
    let remove = |path: String| {
        let _ = fs::remove_file(sandbox.path(&path)).or_else(|_| fs::remove_dir_all(sandbox.path(&path)));
        format!("remove {path}")
    };
    let link = |path: String, target: String| {
        sandbox.link("link", sandbox.path(&target).to_str().unwrap());
        rename("link", &path) + &format!(", which leads to {target}")
    };
    let extension = pick(random, &["ll", "c"]);
    match random.u8(..22) {
        0 => write(shader(random, "ll"), ir::storing(number(random))),
        1 => write(shader(random, "ll"), pick(random, &[ir::BROKEN, &ir::calling("f")]).to_owned()),
        2..4 => write(shader(random, "c"), preprocessed(random)),
        4..9 => write(header_path(random), header(random)),
        9..11 => remove(header_path(random)),
        11 => remove(shader(random, extension)),
        12 => rename(&shader(random, extension), &shader(random, extension)),
        13 => swap("shaders/sub", "spare"),
        14 => swap("first", "second"),
        15 => link(shader(random, extension), shader(random, extension)),
        16 => link(header_path(random), header_path(random)),
        17 => link("linked".into(), pick(random, &["first", "second", "environment"]).into()),
        18 => write("shaders/flags.txt".into(), flags(random)),
        19 => write("shaders/spirv.toml".into(), settings(random)),
        20 => write("shaders/lib.ll".into(), ir::library("f", number(random))),
        _ => remove(pick(random, &["first", "shaders/include", "spare"]).into()),
    }
}

/// The modules, and the sources that failed.
fn build(sandbox: &Sandbox, output: &str, search_path: &str) -> (Tree, BTreeSet<String>) {
    let mut once = command(sandbox, &["--once", "--message-format=json", "--out-dir", output]);
    let printed = String::from_utf8(once.env("CPATH", search_path).output().unwrap().stdout).unwrap();
    let events: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(events.last().unwrap()["event"], "finished");
    let failures = events.iter().filter(|event| event["event"] == "failed");
    (outputs(&sandbox.path(output)), failures.map(|event| event["source"].as_str().unwrap().to_owned()).collect())
}

fn clean_build(sandbox: &Sandbox, search_path: &str) -> (Tree, BTreeSet<String>) {
    let _ = fs::remove_dir_all(sandbox.path("clean"));
    build(sandbox, "clean", search_path)
}

/// A shader that fails rightly keeps its last good module, which a clean build does not have.
fn agrees(mut modules: Tree, (clean, failed): &(Tree, BTreeSet<String>)) -> bool {
    let kept = failed.iter().filter_map(|source| Some(format!("{}.spv", source.rsplit_once('.')?.0)));
    kept.filter(|path| !clean.contains_key(path)).for_each(|path| drop(modules.remove(&path)));
    modules == *clean
}

#[test]
fn every_step_of_a_random_sequence_equals_a_clean_build() {
    let sandbox = Sandbox::new("random-steps");
    let mut random = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    sandbox.write("shaders/spirv.toml", settings(&mut random));
    sandbox.write("shaders/flags.txt", flags(&mut random));
    sandbox.write("shaders/lib.ll", ir::library("f", 0));
    sandbox.write("shaders/main.c", preprocessed(&mut random));
    sandbox.write("last/value.h", header(&mut random));
    let _watcher = Watcher::start(&sandbox, &["--out-dir=watched"]);

    let mut search_path = "";
    let mut seen = BTreeSet::new();
    for step in 0..STEPS {
        let operation = disturb(&sandbox, &mut random);
        println!("{step}: {operation}");
        let clean = clean_build(&sandbox, "");
        eventually("the watcher agrees", || agrees(outputs(&sandbox.path("watched")), &clean));

        if random.u8(..10) == 0 {
            search_path = pick(&mut random, &["", "../environment"]);
        }
        let clean = if search_path.is_empty() { clean } else { clean_build(&sandbox, search_path) };
        let (modules, failed) = build(&sandbox, "cached", search_path);
        assert_eq!(failed, clean.1, "after {operation}");
        assert!(agrees(modules, &clean), "after {operation}");
        seen.extend(clean.0.into_values());
    }
    assert!(seen.len() > STEPS / 8, "only {} modules were compared", seen.len());
}
