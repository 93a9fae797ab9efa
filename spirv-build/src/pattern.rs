//! File patterns, with the meaning that they have in `.gitignore`.

/// Matches paths that are relative to the shader folder and separated by `/`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub text: String,
    components: Vec<Vec<char>>,
}

const ANY_DEPTH: [char; 2] = ['*', '*'];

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
        // What matches a folder matches everything in it.
        let components = before.into_iter().chain(names).chain(["**"]);
        Ok(Self { text: text.to_owned(), components: components.map(|name| name.chars().collect()).collect() })
    }

    pub fn matches(&self, path: &str) -> bool {
        let path: Vec<Vec<char>> = path.split('/').map(|name| name.chars().collect()).collect();
        let name_matches = |pattern: &Vec<char>, name: &Vec<char>| {
            wildcard(pattern, name, |&c| c == '*', |&expected, &c| expected == '?' || expected == c)
        };
        wildcard(&self.components, &path, |component| *component == ANY_DEPTH, name_matches)
    }
}

pub(crate) fn any_matches(patterns: &[Pattern], path: &str) -> bool {
    patterns.iter().any(|pattern| pattern.matches(path))
}

/// Matches a sequence against items of which some stand for any run. Only the latest of those ever has to grow.
fn wildcard<T>(pattern: &[T], items: &[T], is_run: impl Fn(&T) -> bool, fits: impl Fn(&T, &T) -> bool) -> bool {
    let (mut at, mut item) = (0, 0);
    let mut retry = None;
    while item < items.len() {
        if at < pattern.len() && is_run(&pattern[at]) {
            at += 1;
            retry = Some((at, item));
        } else if at < pattern.len() && fits(&pattern[at], &items[item]) {
            (at, item) = (at + 1, item + 1);
        } else if let Some((after_run, run_end)) = retry {
            (at, item) = (after_run, run_end + 1);
            retry = Some((at, item));
        } else {
            return false;
        }
    }
    pattern[at..].iter().all(is_run)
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
