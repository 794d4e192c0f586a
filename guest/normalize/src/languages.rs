//! Finds sentences in other languages that use Latin or Greek letters, from their small words and accents.

use crate::vocabulary;
use psynote_guest::Range;

/// One sign in this many words makes a sentence foreign. Names and borrowed words are rarer than that.
const WORDS_PER_SIGN: usize = 5;
const LONGEST_WORD: usize = 32;

/// The evidence in one sentence, line or quotation.
#[derive(Default)]
struct Tally {
    words: usize,
    english: usize,
    foreign: usize,
}

impl Tally {
    fn is_foreign(&self, signs_needed: usize) -> bool {
        self.foreign >= signs_needed && self.foreign > 2 * self.english && self.foreign * WORDS_PER_SIGN >= self.words
    }
}

/// The foreign stretches, in order. None crosses a line.
pub fn foreign(text: &str) -> Vec<Range> {
    let (mut suspects, mut note, mut start) = (Vec::new(), Tally::default(), 0);
    for piece in text.split_inclusive(['\n', '.', '!', '?', '"']) {
        let tally = tally(piece);
        note.words += tally.words;
        note.english += tally.english;
        note.foreign += tally.foreign;
        if tally.foreign > tally.english {
            let words = piece.trim_end_matches(['\n', '"', ' ']);
            suspects.push((Range::new(start + words.len() - words.trim_start().len(), start + words.len()), tally));
        }
        start += piece.len();
    }
    // One sign is enough in a note that is foreign as a whole.
    let is_foreign_note =
        note.foreign >= 3 && note.foreign > 2 * note.english && note.foreign * 2 * WORDS_PER_SIGN >= note.words;
    let mut found: Vec<Range> = Vec::new();
    for (range, _) in suspects.into_iter().filter(|(_, tally)| is_foreign_note || tally.is_foreign(2)) {
        match found.last_mut() {
            Some(last) if text[last.end as usize..range.start as usize].bytes().all(|byte| byte == b' ') => {
                last.end = range.end
            }
            _ => found.push(range),
        }
    }
    found
}

fn tally(piece: &str) -> Tally {
    let mut tally = Tally::default();
    let is_letter =
        |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, 'À'..='ɏ' | 'Ά'..='ώ' | 'Ḁ'..='ỿ');
    let mut words =
        piece.split(|letter| !is_letter(letter)).filter(|word| word.starts_with(char::is_alphabetic)).peekable();
    let (mut lower, mut last_sign) = (String::new(), "");
    while let Some(word) = words.next() {
        tally.words += 1;
        if word.len() > LONGEST_WORD {
            continue;
        }
        lower.clear();
        if word.is_ascii() {
            lower.push_str(word);
            lower.make_ascii_lowercase();
        } else {
            lower.extend(word.chars().flat_map(char::to_lowercase));
        }
        if vocabulary::is_english(&lower) {
            tally.english += 1;
            continue;
        }
        let precedes_capital =
            words.peek().is_some_and(|next| next.starts_with(char::is_uppercase) || vocabulary::is_name_particle(next));
        let is_name_part = precedes_capital && vocabulary::is_name_particle(&lower);
        if !is_name_part && word != last_sign && is_sign(word, &lower, tally.words == 1) {
            tally.foreign += 1;
            last_sign = word;
        }
    }
    tally
}

/// Whether a word points to another language. With a capital it may be a name, and in capitals an acronym.
fn is_sign(word: &str, lower: &str, is_first: bool) -> bool {
    let is_lower_case = word == lower;
    let is_acronym = !word.contains(char::is_lowercase);
    let is_listed = (is_lower_case || word.len() >= 5 || is_first && !is_acronym) && vocabulary::is_foreign(lower);
    let is_accented = is_lower_case && !word.is_ascii() && !vocabulary::is_borrowed(lower);
    is_listed || is_accented || vocabulary::has_foreign_ending(lower)
}
