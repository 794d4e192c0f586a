//! The parts that a word can play: one for each list in `data/cues.txt`, and those of punctuation.

pub type Roles = u64;

include!(concat!(env!("OUT_DIR"), "/roles.rs"));

pub const COMMA: Roles = 1 << LISTED_ROLES;
/// A colon or an equals sign.
pub const COLON: Roles = COMMA << 1;
pub const QUESTION: Roles = COMMA << 2;
pub const OPEN: Roles = COMMA << 3;
pub const CLOSE: Roles = COMMA << 4;
/// A dash, a bullet or a table's bar.
pub const DASH: Roles = COMMA << 5;
/// A full stop or a semicolon.
pub const STOP: Roles = COMMA << 6;
pub const NUMBER: Roles = COMMA << 7;
const _: () = assert!(NUMBER != 0, "the roles must fit in one word");

pub fn of_mark(mark: &str) -> Roles {
    match mark {
        "," | "、" => COMMA,
        ":" | "=" => COLON,
        "?" => QUESTION,
        "(" | "[" => OPEN,
        ")" | "]" => CLOSE,
        "-" | "—" | "*" | "•" | "|" => DASH,
        ";" | "。" => STOP | TURNS,
        "." | "!" => STOP,
        _ => 0,
    }
}
