//! Reads the notation of the lists in `data/`.

/// Kinds whose lines are `name: other names`.
const NAMED_BY_LINE: [&str; 5] = ["medication", "number", "unit", "count", "period"];
/// Kinds whose heading goes on with a concept.
const NAMED_BY_HEADING: [&str; 8] =
    ["symptom", "diagnosis", "history", "response", "adverse_effect", "assessment", "route", "form"];

/// Phrases that mean the same.
pub struct Group {
    pub kind: String,
    pub concept: String,
    pub tags: String,
    pub phrases: Vec<String>,
}

/// Remembers the `$sets` from one file to the next.
#[derive(Default)]
pub struct Reader {
    sets: Vec<(String, String)>,
}

impl Reader {
    pub fn groups(&mut self, file: &str) -> Vec<Group> {
        let mut groups = Vec::new();
        let mut heading: Vec<&str> = Vec::new();
        for line in file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some((name, words)) = line.split_once(" = ").filter(|_| line.starts_with('$')) {
                self.sets.push((name.into(), words.into()));
                self.sets.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
            } else if line.starts_with('[') && line.ends_with(']') && !line.contains(';') {
                heading = line[1..line.len() - 1].split_whitespace().collect();
            } else {
                groups.push(self.group(&heading, line));
            }
        }
        groups
    }

    fn group(&self, heading: &[&str], line: &str) -> Group {
        let (&kind, rest) = heading.split_first().unwrap_or_else(|| panic!("no heading above: {line}"));
        let (concept, tags, written) = if NAMED_BY_LINE.contains(&kind) {
            let (name, others) = line.split_once(':').unwrap_or_else(|| panic!("no colon in: {line}"));
            (name, rest, format!("{};{others}", name.replace('/', " {/|+|} ")))
        } else if NAMED_BY_HEADING.contains(&kind) {
            (rest[0], &rest[1..], line.into())
        } else {
            ("", rest, line.into())
        };
        let written = self.sets.iter().fold(written, |written, (name, words)| written.replace(name, words));
        assert!(!written.contains('$'), "an unknown set in: {line}");
        let phrases = written.split(';').flat_map(|phrase| expand(&format!("{{{phrase}}}")));
        let phrases = phrases.filter(|phrase| !phrase.trim().is_empty()).collect();
        Group { kind: kind.into(), concept: concept.into(), tags: tags.join(" "), phrases }
    }
}

/// Every phrase that the `{a|b}` choices allow.
fn expand(pattern: &str) -> Vec<String> {
    let Some(open) = pattern.find('{') else { return vec![pattern.into()] };
    let (mut depth, mut from, mut choices) = (0, open + 1, Vec::new());
    for (at, mark) in pattern.char_indices().skip_while(|&(at, _)| at < open) {
        depth += i32::from(mark == '{') - i32::from(mark == '}');
        if depth == 0 || (depth == 1 && mark == '|') {
            choices.push(&pattern[from..at]);
            from = at + 1;
        }
        if depth == 0 {
            let (before, after) = (&pattern[..open], &pattern[from..]);
            return choices.iter().flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect();
        }
    }
    panic!("a brace is not closed in: {pattern}")
}
