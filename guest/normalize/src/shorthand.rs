//! Shorthand that has one meaning in a note. OD, SI, MS and d/c have several, and are left to the models.

use psynote_guest::settings;

const LONGEST_BUILT_IN: usize = 6;
/// An edit may grow by 256 bytes, and a space may be added on each side.
const LONGEST_EXPANSION: usize = 254;

/// The built-in shorthand and a site's own.
pub struct Shorthand<'a> {
    /// Short and long forms, sorted by the short form's first byte, and then from the shortest.
    own: Vec<(&'a str, &'a str)>,
}

/// Whether a site's abbreviation can be matched, and its expansion given to the host.
pub fn is_usable(short: &str, long: &str) -> bool {
    short.starts_with(|first: char| first.is_ascii_graphic())
        && !short.contains(char::is_whitespace)
        && !long.trim().is_empty()
        && long.len() <= LONGEST_EXPANSION
        && !long.contains(char::is_control)
}

fn initial(text: &str) -> Option<u8> {
    text.bytes().next().map(|first| first.to_ascii_lowercase())
}

impl<'a> Shorthand<'a> {
    pub fn new(prepared: &'a [u8]) -> Self {
        let mut own: Vec<_> = settings::values(prepared, "abbreviation").map(|values| (values[0], values[1])).collect();
        own.sort_by_key(|(short, _)| (initial(short), short.len()));
        Self { own }
    }

    /// The length and the long form of the shorthand that opens `rest`, if there is any.
    pub fn expand(&self, before: &str, rest: &str) -> Option<(usize, &'a str)> {
        if !self.own.is_empty()
            && let Some(found) = self.expand_own(before, rest)
        {
            return Some(found);
        }
        match rest.as_bytes().first()? {
            b'&' => ampersand(before, &rest[1..]),
            b'y' | b'Y' if before.ends_with(char::is_numeric) && rest[1..].starts_with('/') => built_in(before, rest),
            first if first.is_ascii_alphabetic() && !before.ends_with(is_word_letter) => built_in(before, rest),
            _ => None,
        }
    }

    /// A short form in lower case matches any case, and one with capitals only itself.
    fn expand_own(&self, before: &str, rest: &str) -> Option<(usize, &'a str)> {
        let own = &self.own[self.own.partition_point(|(short, _)| initial(short) < initial(rest))..];
        let own = &own[..own.partition_point(|(short, _)| initial(short) == initial(rest))];
        let (short, long) = own.iter().rfind(|(short, _)| {
            rest.split_at_checked(short.len()).is_some_and(|(written, after)| {
                let any_case = !short.contains(char::is_uppercase);
                (written == *short || any_case && written.eq_ignore_ascii_case(short))
                    && !after.starts_with(is_word_letter)
            })
        })?;
        (!before.ends_with(is_word_letter)).then_some((short.len(), long))
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii() && letter.is_lowercase()
}

/// "A&E", "D&C" and "&amp;" are single words.
fn ampersand(before: &str, after: &str) -> Option<(usize, &'static str)> {
    let left = before.bytes().rev().take(3).take_while(u8::is_ascii_alphanumeric).count();
    let right = after.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let is_entity = right > 0 && after[right..].starts_with(';') || after.starts_with('#');
    (!is_entity && !(1..3).contains(&left)).then_some((1, "and"))
}

fn built_in(before: &str, rest: &str) -> Option<(usize, &'static str)> {
    let letters = |text: &str| text.bytes().take(LONGEST_BUILT_IN + 1).take_while(u8::is_ascii_alphanumeric).count();
    let first = letters(rest);
    if first > LONGEST_BUILT_IN {
        return None;
    }
    if first > 1 || !rest[1..].starts_with('/') {
        let (word, after) = rest.split_at(first);
        let long = long_form(word)?;
        // "PT" is physiotherapy or a clotting time, and "2 pt" pints or points.
        let follows_number = before.strip_suffix([' ', '-']).is_some_and(|before| before.ends_with(char::is_numeric));
        let is_other =
            long.starts_with("patient") && (word.starts_with("PT") || follows_number && word.starts_with('p'));
        return (!is_other && !after.starts_with(is_word_letter)).then_some((first, long));
    }
    // The letters of "n/v/d/c" and "mg/d/t" are not a pair.
    let second = letters(&rest[2..]);
    let (pair, after) = rest.split_at(2 + second);
    if before.ends_with('/') || after.starts_with('/') && second <= 1 {
        return None;
    }
    let is_with = pair.starts_with(['w', 'W']) && (second == 0 || second > 2 || pair.ends_with(char::is_numeric));
    long_form(pair).map(|long| (pair.len(), long)).or(is_with.then_some((2, "with")))
}

fn long_form(short: &str) -> Option<&'static str> {
    let mut buffer = [0; LONGEST_BUILT_IN];
    let lower = buffer.get_mut(..short.len())?;
    lower.copy_from_slice(short.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"w/o" | b"w/out" => "without",
        b"w/in" => "within",
        b"w/u" => "workup",
        b"c/o" => "complains of",
        b"h/o" => "history of",
        b"s/p" => "status post",
        b"r/o" => "rule out",
        b"d/t" => "due to",
        b"d/o" => "disorder",
        b"d/w" => "discussed with",
        b"b/c" => "because",
        b"y/o" => "year old",
        b"f/u" => "follow up",
        b"r/v" => "review",
        b"o/e" => "on examination",
        b"n/v" => "nausea and vomiting",
        b"hx" => "history",
        b"fhx" => "family history",
        b"pmh" | b"pmhx" => "past medical history",
        b"pt" => "patient",
        b"pts" => "patients",
        b"sx" | b"sxs" => "symptoms",
        b"dx" => "diagnosis",
        b"ddx" => "differential diagnosis",
        b"wt" => "weight",
        b"appt" => "appointment",
        b"meds" => "medications",
        b"etoh" => "alcohol",
        b"wk" => "week",
        b"wks" => "weeks",
        b"mth" => "month",
        b"mths" => "months",
        b"yr" => "year",
        b"yrs" => "years",
        b"hrs" => "hours",
        _ => return None,
    })
}
