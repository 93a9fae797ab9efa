//! The reloader against a stand-in for the watcher, which can misbehave on demand.

use std::fs;
use std::time::{Duration, Instant};

use spirv_reload::manifest::{Entry, Manifest, Publisher, checksum};
use spirv_reload::{Embedded, Problem, ProblemKind, Reloader};
use tempfile::TempDir;

const INTERFACE: &str = "needs\tbinding\t0\n";
const EMBEDDED: Embedded = (None, &[("a", &[1], INTERFACE), ("b", &[2], INTERFACE)]);

fn stage(folder: &TempDir, name: &str, word: u32, interface: &str) -> Entry {
    fs::write(folder.path().join(format!("{name}.spv")), word.to_le_bytes()).unwrap();
    fs::write(folder.path().join(name), interface).unwrap();
    Entry { name: name.into(), interface: name.into(), checksum: checksum(&word.to_le_bytes(), interface) }
}

fn publish(publisher: &Publisher, entries: &[Entry]) {
    publisher.publish(&Manifest { entries: entries.to_vec(), problems: Vec::new() }).unwrap();
}

fn start() -> (TempDir, Publisher, Reloader) {
    let folder = TempDir::new().unwrap();
    let publisher = Publisher::new(folder.path()).unwrap();
    let reloader = Reloader::with_dir(EMBEDDED, folder.path());
    (folder, publisher, reloader)
}

fn polled(reloader: &mut Reloader) -> Vec<(&'static str, u32)> {
    reloader.poll().shaders().map(|(name, words)| (name, words[0])).collect()
}

#[test]
fn only_changes_are_handed_over_and_only_once() {
    let (folder, publisher, mut reloader) = start();
    assert_eq!(polled(&mut reloader), []);
    publish(&publisher, &[stage(&folder, "a", 1, INTERFACE), stage(&folder, "b", 5, ""), stage(&folder, "new", 9, "")]);
    assert_eq!(polled(&mut reloader), [("b", 5)]);
    assert_eq!(polled(&mut reloader), []);
    assert_eq!([reloader.words("a"), reloader.words("b"), reloader.words("new")], [Some(&[1][..]), Some(&[5]), None]);
    publish(&publisher, &[stage(&folder, "b", 2, INTERFACE)]);
    assert_eq!(polled(&mut reloader), [("b", 2)]);
}

#[test]
fn output_of_a_watcher_that_has_gone_is_ignored() {
    let (folder, publisher, _) = start();
    let entry = stage(&folder, "a", 7, INTERFACE);
    publish(&publisher, std::slice::from_ref(&entry));
    assert_eq!(polled(&mut Reloader::with_dir(EMBEDDED, folder.path())), [("a", 7)]);

    drop(publisher);
    let mut reloader = Reloader::with_dir(EMBEDDED, folder.path());
    assert_eq!(polled(&mut reloader), []);

    let publisher = Publisher::new(folder.path()).unwrap();
    assert_eq!(polled(&mut Reloader::with_dir(EMBEDDED, folder.path())), [], "it has not checked the sources yet");
    publish(&publisher, &[entry]);
    assert_eq!(polled(&mut reloader), [("a", 7)]);
    assert_eq!(Publisher::new(folder.path()).unwrap_err().kind(), std::io::ErrorKind::ResourceBusy);
}

#[test]
fn a_batch_waits_for_a_torn_file_and_then_reports_it() {
    let (folder, publisher, mut reloader) = start();
    let entries = [stage(&folder, "a", 7, INTERFACE), stage(&folder, "b", 8, INTERFACE)];
    fs::write(folder.path().join("b.spv"), [8, 0]).unwrap();
    publish(&publisher, &entries);
    assert_eq!(polled(&mut reloader), []);
    stage(&folder, "b", 8, INTERFACE);
    assert_eq!(polled(&mut reloader), [("a", 7), ("b", 8)]);

    let entry = stage(&folder, "a", 9, INTERFACE);
    fs::write(folder.path().join("a.spv"), [9, 0, 0, 1]).unwrap();
    publish(&publisher, &[entry]);
    let started = Instant::now();
    while reloader.problems().is_empty() {
        assert_eq!(polled(&mut reloader), []);
        assert!(started.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!((reloader.problems()[0].kind, reloader.words("a")), (ProblemKind::Unreadable, Some(&[7][..])));
}

#[test]
fn a_truncated_manifest_is_reported() {
    let (folder, publisher, mut reloader) = start();
    publish(&publisher, &[stage(&folder, "a", 7, INTERFACE)]);
    let path = folder.path().join(".spirv-cache/manifest");
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 3]).unwrap();
    let update = reloader.poll();
    assert_eq!((update.shaders().len(), update.problems()[0].kind), (0, ProblemKind::Unreadable));
}

#[test]
fn problems_are_reported_once_and_stand_until_mended() {
    let (folder, publisher, mut reloader) = start();
    let manifest = Manifest {
        entries: vec![stage(&folder, "a", 7, "needs\tbinding\t1\n")],
        problems: vec![Problem::compile("b.ll".into(), "two\nlines".into())],
    };
    publisher.publish(&manifest).unwrap();
    let update = reloader.poll();
    assert!(!update.changed("a"));
    assert_eq!(update.problems()[0].to_string(), "two\nlines");
    assert_eq!(update.problems()[1].kind, ProblemKind::NeedsRebuild);

    publisher.publish(&manifest).unwrap();
    assert_eq!((reloader.poll().problems().len(), reloader.problems().len()), (0, 2));
    publish(&publisher, &[stage(&folder, "a", 7, INTERFACE)]);
    assert!(reloader.poll().changed("a") && reloader.problems().is_empty());
}
