//! Runs of text in scripts other than Latin.

/// More punctuation and spaces than this end a run.
const LONGEST_GAP: usize = 8;

/// Whether a character belongs to a script that the models cannot read. Greek is left to [`crate::languages`], since
/// English notes use its letters as symbols.
pub fn is_foreign(letter: char) -> bool {
    matches!(letter,
        '\u{400}'..='\u{1aaf}' // Cyrillic, Hebrew, Arabic, and the scripts of South and South-East Asia
        | '\u{2d00}'..='\u{2dff}' // Georgian, Tifinagh, Ethiopic
        | '\u{2e80}'..='\u{2fdf}' // Chinese radicals
        | '\u{3005}'..='\u{3007}'
        | '\u{3040}'..='\u{31ff}' // Japanese kana, Bopomofo, Korean letters
        | '\u{3400}'..='\u{d7ff}' // Chinese characters, Korean syllables
        | '\u{f900}'..='\u{faff}'
        | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' // Hebrew and Arabic presentation forms
        | '\u{ff66}'..='\u{ffdc}' // half-width kana
        | '\u{20000}'..='\u{323af}')
}

fn is_east_asian_punctuation(mark: char) -> bool {
    matches!(mark, '\u{3001}'..='\u{301f}')
}

/// The length of the run that opens `text`, with the spaces and punctuation inside it and its own closing marks.
pub fn run_length(text: &str) -> usize {
    let (mut end, mut gap) = (0, 0);
    for (at, letter) in text.char_indices() {
        if is_foreign(letter) || gap == 0 && is_east_asian_punctuation(letter) && !matches!(letter, '】' | '〕') {
            (end, gap) = (at + letter.len_utf8(), 0);
        } else if gap < LONGEST_GAP
            && (letter == ' ' || letter.is_ascii_punctuation() || is_east_asian_punctuation(letter))
        {
            gap += 1;
        } else {
            break;
        }
    }
    end
}
