//! Picks out of commands, scripts and messages the words that may name a file or a variable.

const SEPARATORS: [char; 10] = [' ', '\t', '\r', ';', '|', '&', '<', '>', '(', ')'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Longer than any path that a system opens.
const LONGEST_WORD: usize = 4096;

/// The words of `text`, as a shell or a response file would split them. A quotation gives its own words as well, since
/// it may be a command.
pub(super) fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.lines() {
        let mut word = String::new();
        let mut open_quote = None;
        for c in line.chars() {
            match open_quote {
                Some(quote) if quote == c => open_quote = None,
                None if QUOTES.contains(&c) => open_quote = Some(c),
                None if c == ' ' && word.ends_with('\\') => word.replace_range(word.len() - 1.., " "),
                None if SEPARATORS.contains(&c) => push(&mut words, std::mem::take(&mut word)),
                _ => word.push(c),
            }
        }
        push(&mut words, word);
    }
    words.retain(|word| !word.is_empty() && word.len() <= LONGEST_WORD && !word.contains('\0'));
    words
}

fn push(words: &mut Vec<String>, word: String) {
    let inner = word.split(|c| SEPARATORS.contains(&c) || QUOTES.contains(&c));
    let inner: Vec<_> = inner.filter(|part| part.len() < word.len()).map(str::to_owned).collect();
    words.push(word);
    words.extend(inner);
}

pub(super) fn is_option(word: &str) -> bool {
    word.starts_with(['-', '@'])
}

pub(super) fn is_like_a_path(word: &str) -> bool {
    word.contains(['.', '/', '\\']) && word.contains(char::is_alphanumeric)
}

/// The parts of a word that may be a path. Nothing says where an option's name ends, so `-Iinc` gives `inc`, `nc` and
/// `c`. Also `@flags` gives `flags`, and `--config=a,b` gives `a,b`, `a` and `b`.
pub(super) fn possible_paths(word: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    if word.starts_with('-') {
        let name_end = word.find(|c: char| c != '-' && !c.is_ascii_alphabetic()).unwrap_or(word.len());
        paths.extend((2..=name_end).map(|start| &word[start..]));
    } else {
        paths.push(word);
    }
    if let Some((_, value)) = word.split_once(['=', '@', ',']) {
        paths.push(value);
        paths.extend(value.split(['=', '@', ',']));
    }
    paths.retain(|path| !path.is_empty());
    paths
}

/// The names in `$NAME` and `${NAME}`.
pub(super) fn variables(text: &str) -> impl Iterator<Item = &str> {
    let names = text
        .split('$')
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches('{').split(|c: char| c != '_' && !c.is_ascii_alphanumeric()).next());
    names.filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// The files whose presence C's preprocessor tests in `text`, and which a depfile leaves out when they are absent.
/// Gives nothing if the text depends on what cannot be read from it: a name that a macro makes, or the clock.
pub(super) fn tested_files(text: &str) -> Option<Vec<&str>> {
    if ["__TIME", "__DATE__"].iter().any(|clock| text.contains(clock)) {
        return None;
    }
    let mut names = Vec::new();
    for rest in ["__has_include", "__has_embed"].iter().flat_map(|test| text.split(test).skip(1)) {
        let Some(operand) = rest.trim_start_matches("_next").trim_start().strip_prefix('(') else { continue };
        names.push(operand.trim_start().strip_prefix(['"', '<'])?.split_once(['"', '>'])?.0);
    }
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotations_count_whole_and_in_parts() {
        assert_eq!(split("-I\"a b\" c\\ d>e\n'f"), ["-Ia b", "-Ia", "b", "c d", "c", "d", "e", "f"]);
    }

    #[test]
    fn a_path_is_found_inside_an_option() {
        for word in ["../é", "@../é", "-I../é", "-idirafter../é", "--config=../é", "-Wp,-include,../é", "V=../é"]
        {
            assert!(possible_paths(word).contains(&"../é"), "{word}");
        }
    }

    #[test]
    fn only_literal_names_can_be_followed() {
        let text = "#if defined(__has_include) && __has_include (<a/b.h>) || __has_include_next(\"c.h\")";
        assert_eq!(tested_files(text), Some(vec!["a/b.h", "c.h"]));
        assert_eq!(tested_files("#if __has_include(NAME)"), None);
    }
}
