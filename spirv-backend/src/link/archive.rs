//! Chooses the libraries that a shader needs, as a linker chooses the members of an archive.
//!
//! A member is taken for a symbol that is declared, and that nothing taken so far defines, not even weakly.

use rustc_hash::FxHashSet;

use super::Library;
use crate::diagnostic::{Fallible, Position, fault};
use crate::ir::Module;
use crate::parse::Strength;

pub struct Selection<'a> {
    pub members: Vec<&'a Library>,
    /// The names that were looked up, sorted.
    pub imports: Vec<String>,
}

/// The module holds the shader alone.
pub fn select<'a>(module: &Module, libraries: &'a [Library]) -> Fallible<Selection<'a>> {
    let external = || module.symbols.iter().filter(|symbol| symbol.external);
    let defined: FxHashSet<&str> =
        external().filter(|symbol| symbol.is_defined()).map(|symbol| &*symbol.name).collect();
    let undefined = external().filter(|symbol| !symbol.is_defined());
    let mut wanted: Vec<(&str, Position)> = undefined.map(|symbol| (&*symbol.name, symbol.at)).collect();
    let mut members: Vec<&Library> = Vec::new();
    let mut imports = Vec::new();
    let mut next = 0;
    while let Some(&(name, at)) = wanted.get(next) {
        next += 1;
        if name.starts_with("llvm.") || defined.contains(name) {
            continue;
        }
        imports.push(name.to_owned());
        let mut strong = libraries.iter().filter(|library| library.offer(name) == Some(Strength::Strong));
        let first_strong = strong.next();
        if let Some((first, second)) = first_strong.zip(strong.next()) {
            let twice = fault!("both {} and {} define `@{name}`", first.source.name, second.source.name);
            return Err(twice.help("keep one definition, or make the other `internal`").at(at));
        }
        let offers = |library: &&Library| library.offer(name).is_some();
        let chosen = first_strong.or_else(|| libraries.iter().find(offers));
        if let Some(member) = chosen.filter(|_| !members.iter().any(offers)) {
            members.push(member);
            wanted.extend(declarations(member).into_iter().map(|name| (name, at)));
        }
    }
    imports.sort_unstable();
    imports.dedup();
    check_unique(module, &members)?;
    Ok(Selection { members, imports })
}

/// In the order of the file.
fn declarations(library: &Library) -> Vec<&str> {
    let declared = library.index.symbols.iter().filter(|(_, entry)| entry.strength == Strength::Declared);
    let mut declared: Vec<_> = declared.map(|(name, entry)| (entry.offset, &**name)).collect();
    declared.sort_unstable();
    declared.into_iter().map(|(_, name)| name).collect()
}

fn check_unique(module: &Module, members: &[&Library]) -> Fallible {
    let is_strong = |library: &&&Library, name: &str| library.offer(name) == Some(Strength::Strong);
    for symbol in module.symbols.iter().filter(|symbol| symbol.external && symbol.is_defined() && !symbol.weak) {
        if let Some(member) = members.iter().find(|member| is_strong(member, &symbol.name)) {
            let twice =
                fault!("`@{}` is defined in two linked files: here, and in {}", symbol.name, member.source.name);
            return Err(twice.at(symbol.at));
        }
    }
    for (place, member) in members.iter().enumerate().skip(1) {
        for name in member.definitions().iter().filter(|name| is_strong(&member, name)) {
            if let Some(earlier) = members[..place].iter().find(|earlier| is_strong(earlier, name)) {
                let files = format!("{} and {}", earlier.source.name, member.source.name);
                return Err(fault!("`@{name}` is defined in two linked files: {files}"));
            }
        }
    }
    Ok(())
}
