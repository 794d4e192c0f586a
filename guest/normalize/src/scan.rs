//! The one pass over a note that lists its edits.

use crate::shorthand::Shorthand;
use crate::{chinese, scripts};
use psynote_guest::{Edit, Range, Unread, UnreadReason};

const DAMAGED: char = '\u{fffd}';
const SHORTEST_ENCODED: usize = 40;
/// No word, or list of words with slashes, is this long.
const SURELY_ENCODED: usize = 200;

/// The edits and the unread text, given the stretches in another language that uses Latin letters.
pub fn scan(text: &str, foreign: &[Range], shorthand: &Shorthand) -> (Vec<Edit>, Vec<Unread>) {
    let mut scanner = Scanner { text: "", at: 0, shorthand, edits: Vec::new(), unread: Vec::new() };
    for range in foreign {
        scanner.read(&text[..range.start as usize]);
        scanner.take_out(range.indices().len(), " ".into(), UnreadReason::OtherLanguage);
    }
    scanner.read(text);
    (scanner.edits, scanner.unread)
}

struct Scanner<'a> {
    /// The note, up to where this stretch of it ends.
    text: &'a str,
    at: usize,
    shorthand: &'a Shorthand<'a>,
    edits: Vec<Edit>,
    unread: Vec<Unread>,
}

impl<'a> Scanner<'a> {
    fn read(&mut self, text: &'a str) {
        self.text = text;
        while let Some(first) = self.rest().chars().next() {
            match first {
                '!'..='~' => self.token(),
                _ if first.is_ascii() => self.at += 1,
                DAMAGED => self.damaged(),
                _ if scripts::is_foreign(first) => self.other_script(),
                _ => self.symbol(first),
            }
        }
    }

    fn before(&self) -> &'a str {
        &self.text[..self.at]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// A run of printable ASCII.
    fn token(&mut self) {
        let token = &self.rest()[..self.rest().bytes().take_while(u8::is_ascii_graphic).count()];
        let end = self.at + token.len();
        let is_address = token.len() > 6 && (token.contains("://") || token.contains("www.") || is_email(token));
        let mut plain_until = self.at;
        while self.at < end {
            let rest = self.rest();
            if end - self.at >= SHORTEST_ENCODED && self.at >= plain_until && !is_address {
                let run = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte)).count();
                plain_until = self.at + run;
                if is_encoded(&rest.as_bytes()[..run]) {
                    self.take_out(run, " ".into(), UnreadReason::NotText);
                    continue;
                }
            }
            match if is_address { None } else { self.shorthand.expand(self.before(), rest) } {
                Some((length, long)) => self.replace_with_words(length, long),
                None if rest.starts_with(|first: char| first.is_ascii_digit()) => {
                    self.at += rest.bytes().take_while(u8::is_ascii_digit).count();
                }
                None => self.lower_case(rest.bytes().take_while(u8::is_ascii_alphanumeric).count().max(1)),
            }
        }
    }

    /// One edit for each run of capitals, which the host can map back byte for byte.
    fn lower_case(&mut self, length: usize) {
        let end = self.at + length;
        while self.at < end {
            match self.text.as_bytes()[self.at..end].iter().take_while(|byte| byte.is_ascii_uppercase()).count() {
                0 => self.at += 1,
                capitals => self.replace(capitals, self.rest()[..capitals].to_ascii_lowercase()),
            }
        }
    }

    fn symbol(&mut self, symbol: char) {
        let length = symbol.len_utf8();
        match symbol {
            '☐' | '□' => self.replace_with_words(length, "[ ]"),
            '☑' | '☒' | '✓' | '✔' | '✅' => self.replace_with_words(length, "[x]"),
            '↑' | '⬆' => self.replace_with_words(length, "increased"),
            '↓' | '⬇' => self.replace_with_words(length, "decreased"),
            '。' => self.replace(length, ". ".into()),
            '、' => self.replace(length, ", ".into()),
            '【' | '〔' => self.replace(length, "[".into()),
            '】' | '〕' => self.replace(length, "]".into()),
            '「' | '」' | '『' | '』' => self.replace(length, "\"".into()),
            _ if symbol.is_uppercase() => self.replace(length, symbol.to_lowercase().collect()),
            _ => self.at += length,
        }
    }

    fn damaged(&mut self) {
        let after = self.rest().trim_start_matches(DAMAGED);
        // A lost apostrophe must not cost "doesn't" its negation.
        let is_apostrophe = self.before().ends_with(['n', 'N']) && after.starts_with(['t', 'T']);
        let replacement = if is_apostrophe { "'" } else { " " };
        self.take_out(self.rest().len() - after.len(), replacement.into(), UnreadReason::NotText);
    }

    fn other_script(&mut self) {
        let (run, after) = self.rest().split_at(scripts::run_length(self.rest()));
        let gloss = chinese::gloss(self.before(), run, after);
        match (gloss.english.as_str(), gloss.is_complete) {
            ("", _) => self.take_out(run.len(), " ".into(), UnreadReason::OtherLanguage),
            (english, true) => self.replace_with_words(run.len(), english),
            (english, false) => self.take_out(run.len(), self.spaced(run.len(), english), UnreadReason::OtherLanguage),
        }
    }

    /// `words`, with a space on each side where they would touch a neighbour of the next `length` bytes.
    fn spaced(&self, length: usize, words: &str) -> String {
        let touches = |neighbour: char| neighbour.is_ascii_alphanumeric() || !neighbour.is_ascii();
        let is_spaced =
            self.edits.last().is_some_and(|last| last.range.end as usize == self.at && last.replacement.ends_with(' '));
        let left = if self.before().ends_with(touches) && !is_spaced { " " } else { "" };
        let right = if self.rest()[length..].starts_with(touches) { " " } else { "" };
        [left, words, right].concat()
    }

    fn replace_with_words(&mut self, length: usize, words: &str) {
        self.replace(length, self.spaced(length, words).to_ascii_lowercase());
    }

    fn take_out(&mut self, length: usize, replacement: String, reason: UnreadReason) {
        self.unread.push(Unread { range: Range::new(self.at, self.at + length), reason });
        self.replace(length, replacement);
    }

    fn replace(&mut self, length: usize, replacement: String) {
        self.edits.push(Edit { range: Range::new(self.at, self.at + length), replacement });
        self.at += length;
    }
}

fn is_email(token: &str) -> bool {
    token.split_once('@').is_some_and(|(_, domain)| domain.trim_end_matches('.').contains('.'))
}

/// Base64 and hex keep switching between digits, capitals and small letters, as words do not.
fn is_encoded(run: &[u8]) -> bool {
    let switches = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    let separators = run.iter().filter(|byte| !byte.is_ascii_alphanumeric()).count();
    run.len() >= SHORTEST_ENCODED
        && separators * 8 < run.len()
        && (run.windows(2).filter(switches).count() * 4 >= run.len()
            || run.iter().all(u8::is_ascii_hexdigit)
            || run.len() >= SURELY_ENCODED && separators * 30 < run.len())
}
