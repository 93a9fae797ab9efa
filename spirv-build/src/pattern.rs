//! File patterns, with the meaning that they have in `.gitignore`.

/// Matches paths that are relative to the shader folder and separated by `/`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub text: String,
    parts: Vec<Part>,
}

/// What stands between two slashes. Given a whole path, the glob crate takes time exponential in the number of stars.
#[derive(Clone, Debug)]
enum Part {
    AnyNames,
    Name(glob::Pattern),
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
        let parts = before.into_iter().chain(names).map(Part::new).collect::<Result<_, _>>()?;
        Ok(Self { text: text.to_owned(), parts })
    }

    /// What matches a folder matches everything in it.
    pub fn matches(&self, path: &str) -> bool {
        let names: Vec<_> = path.split('/').collect();
        // Each number of names that the parts so far can match, in rising order.
        let mut counts = vec![0];
        for part in &self.parts {
            let Some(&fewest) = counts.first() else { return false };
            counts = match part {
                Part::AnyNames => (fewest..=names.len()).collect(),
                Part::Name(glob) => {
                    let goes_on = |&count: &usize| names.get(count).is_some_and(|name| glob.matches(name));
                    counts.into_iter().filter(goes_on).map(|count| count + 1).collect()
                }
            };
        }
        !counts.is_empty()
    }
}

impl Part {
    fn new(text: &str) -> Result<Self, &'static str> {
        if text == "**" {
            return Ok(Self::AnyNames);
        }
        // Within a name `**` means `*`, which the glob crate would refuse.
        let mut chars: Vec<char> = text.chars().collect();
        chars.dedup_by(|next, last| *next == '*' && *last == '*');
        glob::Pattern::new(&String::from_iter(chars)).map(Self::Name).map_err(|error| error.msg)
    }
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
