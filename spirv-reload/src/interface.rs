//! Decides whether a new module can take the place of the one that an app was compiled against.
//!
//! `spirv-build` describes an interface as facts, one a line: a rule, a subject and a value, between tabs.
//!
//! | rule | a new module may |
//! |---|---|
//! | `exact` | not add, drop or change the fact |
//! | `needs` | drop it |
//! | `stable` | add or drop it, but not change it |
//! | `group` | as `exact`; and the modules with one subject are handed over together or not at all |

use std::collections::HashMap;

use crate::{Problem, ProblemKind};

/// Differences beyond this many are counted, since one shifted member moves all that follow.
const MOST_LISTED: usize = 8;

struct Fact<'a> {
    rule: &'a str,
    subject: &'a str,
    value: &'a str,
}

fn parse(text: &str) -> Vec<Fact<'_>> {
    let facts = text.lines().map(|line| {
        let mut fields = line.splitn(3, '\t');
        let mut field = || fields.next().unwrap_or_default();
        Fact { rule: field(), subject: field(), value: field() }
    });
    facts.collect()
}

/// The subjects of the groups that a module is in.
pub(crate) fn groups(interface: &str) -> Vec<&str> {
    interface.lines().filter_map(|line| line.strip_prefix("group\t")?.split('\t').next()).collect()
}

/// The values that `facts` give each subject. A heap's binding has several.
fn by_subject<'a>(facts: &[Fact<'a>]) -> HashMap<&'a str, Vec<&'a str>> {
    let mut values: HashMap<_, Vec<_>> = HashMap::new();
    for fact in facts {
        values.entry(fact.subject).or_default().push(fact.value);
    }
    values
}

/// Fails, and says what changed, unless the `new` interface of the shader `name` fits where the `old` one did.
pub fn check(name: &str, old: &str, new: &str) -> Result<(), Problem> {
    if old == new {
        return Ok(());
    }
    let old = parse(old);
    let new = parse(new);
    let old_values = by_subject(&old);
    let new_values = by_subject(&new);
    let mut changes = Vec::new();
    for Fact { rule, subject, value } in &new {
        match old_values.get(subject) {
            Some(before) if before.contains(value) => {}
            Some(before) => changes.push(format!("{subject}: was {}, is {value}", before.join(" or "))),
            None if *rule == "stable" => {}
            None => changes.push(format!("{subject}: new ({value})")),
        }
    }
    let dropped =
        old.iter().filter(|fact| matches!(fact.rule, "exact" | "group") && !new_values.contains_key(fact.subject));
    changes.extend(dropped.map(|fact| format!("{}: gone (was {})", fact.subject, fact.value)));
    if changes.is_empty() {
        return Ok(());
    }
    if changes.len() > MOST_LISTED + 1 {
        let more = changes.drain(MOST_LISTED..).count();
        changes.push(format!("and {more} more"));
    }
    let message = format!("`{name}` no longer fits the app; rebuild the app to use it\n  {}", changes.join("\n  "));
    Err(Problem { kind: ProblemKind::NeedsRebuild, subject: name.to_owned(), message })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_allows_what_it_says() {
        for (rule, may_add, may_drop) in
            [("exact", false, false), ("group", false, false), ("needs", false, true), ("stable", true, true)]
        {
            let fact = format!("{rule}\tsize\t1\n");
            let changed = format!("{rule}\tsize\t2\n");
            assert_eq!(check("a", "", &fact).is_ok(), may_add, "{rule}");
            assert_eq!(check("a", &fact, "").is_ok(), may_drop, "{rule}");
            assert!(check("a", &fact, &changed).unwrap_err().message.ends_with("size: was 1, is 2"));
        }
    }

    #[test]
    fn a_subject_may_have_several_values() {
        let heap = "needs\tbinding\timage\nneeds\tbinding\tbuffer\n";
        assert!(check("a", heap, "needs\tbinding\tbuffer\n").is_ok());
        assert!(check("a", "needs\tbinding\tbuffer\n", heap).is_err());
    }
}
