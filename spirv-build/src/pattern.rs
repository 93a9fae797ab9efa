//! File patterns, with the meaning that they have in `.gitignore`.

/// Matches paths that are relative to the shader folder and separated by `/`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub text: String,
    glob: glob::Pattern,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        // Refusing these now leaves later releases free to give them their usual meaning.
        if text.starts_with('!') || text.contains(['[', '{']) {
            return Err("patterns have `*`, `**` and `?`, but no `[…]`, `{…}` or `!`".into());
        }
        if text.contains('\\') {
            return Err("patterns separate folders with `/` on every system".into());
        }
        let names: Vec<&str> = text.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        if names.is_empty() {
            return Err("this pattern is empty".into());
        }
        if names.contains(&"..") {
            return Err("a pattern cannot leave the shader folder, but a symbolic link in the folder can".into());
        }
        let anchored = text.trim_end_matches('/').contains('/');
        let before = (!anchored).then_some("**");
        let glob = before.into_iter().chain(names).map(single_stars).collect::<Vec<_>>().join("/");
        let glob = glob::Pattern::new(&glob).map_err(|error| error.msg)?;
        Ok(Self { text: text.to_owned(), glob })
    }

    /// What matches a folder matches everything in it.
    pub fn matches(&self, path: &str) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.any(|end| self.glob.matches_with(&path[..end], options))
    }
}

/// Within a name `**` means `*`, which the glob crate would refuse.
fn single_stars(name: &str) -> String {
    let mut chars: Vec<char> = name.chars().collect();
    chars.dedup_by(|next, last| name != "**" && *next == '*' && *last == '*');
    chars.into_iter().collect()
}

pub(crate) fn any_matches(patterns: &[Pattern], path: &str) -> bool {
    patterns.iter().any(|pattern| pattern.matches(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_gitignore() {
        for (pattern, path, expected) in [
            ("*.hlsl", "a.hlsl", true),
            ("*.hlsl", "deep/er/a.b.hlsl", true),
            ("*.hlsl", "a.hlsli", false),
            ("lib/*.ll", "lib/a.ll", true),
            ("lib/*.ll", "x/lib/a.ll", false),
            ("lib/*.ll", "lib/x/a.ll", false),
            ("lib/**/*.ll", "lib/a.ll", true),
            ("lib/**/*.ll", "lib/x/y/a.ll", true),
            ("old", "x/old/a.ll", true),
            ("old/", "old/a.ll", true),
            ("old", "older/a.ll", false),
            ("./a.ll", "a.ll", true),
            ("/a.ll", "x/a.ll", false),
            ("a**.ll", "ab.ll", true),
            ("lib/**", "lib/x/a.ll", true),
            ("*a*a*a*a*a*a*a*a*b", &format!("{}/b", "a".repeat(200)), false),
            ("?.ll", "ü.ll", true),
            ("*a*a*a*a*a*a*a*a*b", &"a".repeat(200), false),
        ] {
            assert_eq!(Pattern::new(pattern).unwrap().matches(path), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn syntax_that_would_be_misread_is_refused() {
        for pattern in ["", "*.{a,b}", "[ab].ll", "!a.ll", r"lib\a.ll", "../a.ll"] {
            assert!(Pattern::new(pattern).is_err(), "{pattern}");
        }
    }
}
