//! Whatever the text and the candidates, the result keeps the promises of `wit/findings.wit`.

mod support;

use psynote_findings::Findings;
use psynote_guest::{Attributes, Draft, Finder, Finding, Range, Setting, Value, dates, is_name};

const LABELS: [&str; 14] = [
    "symptom",
    "diagnosis",
    "history",
    "assessment",
    "medication",
    "response",
    "adverse_effect",
    "target",
    "dosage",
    "route",
    "frequency",
    "duration",
    "form",
    "time",
];
const WITHOUT_ATTRIBUTES: usize = 8;
const PIECES: &str = "no|denies|not|SI|low mood|sleeping well|no appetite|mother|has|if|?|:|,|.|;|(|)|[ ]|[x]|-|/|#|\n|\n\n|\
    sertraline|sertaline|lithium|level|50|0|0.5|1,000|99999999999999999999|mg|from|to|every|hours|OD|b.i.d.|1-0-1|PHQ-9|\
    HAM-D|17|on|the|MMSE|31/02/26|29|February|2011|in|last|years|ago|for|6/52|caused|nausea|no response|stopped|否認|不|無|\
    Family history:\n|İ|ß|é|😢|\u{0}|\u{a0}|'|and|or|history of|Serta";

/// xorshift64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }
}

fn random_text(random: &mut Random) -> String {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut text = String::new();
    for _ in 0..random.below(30) {
        match random.below(12) {
            0 => text.extend(char::from_u32(random.below(0x11000) as u32)),
            _ => text.push_str(pieces[random.below(pieces.len())]),
        }
        text.push_str(["", " ", " "][random.below(3)]);
    }
    text
}

/// The model's spans are in order and apart. A caller's may also be empty, overlap or come in any order.
fn random_draft(random: &mut Random) -> Draft {
    let text = random_text(random);
    let mut draft = support::draft(&text);
    draft.given = random.below(3) == 0;
    let bounds: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let mut end = 0;
    for _ in 0..random.below(8) {
        let start = if draft.given { random.below(bounds.len()) } else { end + random.below(12) };
        end = start + random.below(14) + usize::from(!draft.given);
        if end < bounds.len() {
            let mut candidate =
                Finding::new(Range::new(bounds[start], bounds[end]), LABELS[random.below(LABELS.len())], None);
            candidate.attributes.negated = random.below(2) == 0;
            draft.candidates.push(candidate);
        }
    }
    if random.below(2) == 0 {
        draft.readings = support::readings(&text, |_| random.below(101) as f32 / 100.0);
    }
    draft
}

fn is_sound(value: &Value) -> bool {
    let finite = |numbers: &[Option<f64>]| numbers.iter().flatten().all(|number| number.is_finite());
    match value {
        Value::Score(score) => finite(&[Some(score.value), score.maximum]),
        Value::Quantity(amount) => {
            finite(&[Some(amount.value), amount.upper]) && amount.unit.iter().all(|unit| unit.len() <= 32)
        }
        Value::Frequency(frequency) => finite(&[frequency.per_day]),
        Value::Date(date) => date.day.is_none() || dates::to_days(*date).is_some(),
        Value::Name(name) => is_name(name),
    }
}

fn check(draft: &Draft, found: &[Finding]) {
    let text = &draft.text;
    if draft.given {
        let spans =
            |findings: &[Finding]| findings.iter().map(|one| (one.range, one.label.clone())).collect::<Vec<_>>();
        assert_eq!(spans(found), spans(&draft.candidates), "{text:?}");
    } else {
        assert!(found.iter().all(|finding| finding.range.start < finding.range.end), "{text:?}");
        assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start), "{text:?}");
    }
    for (at, finding) in (0..).zip(found) {
        let mut ranges = finding.cues.iter().map(|cue| cue.range).chain([finding.range]);
        assert!(ranges.all(|range| text.get(range.indices()).is_some()), "{text:?}");
        let label = LABELS.iter().position(|label| *label == finding.label).expect("the label is the schema's");
        let is_bare = finding.attributes == Attributes::default() && finding.concept.is_none();
        assert!(label < WITHOUT_ATTRIBUTES || is_bare, "{text:?}");
        let is_plain =
            |concept: &String| (1..=128).contains(&concept.chars().count()) && !concept.contains(char::is_control);
        assert!(finding.concept.iter().all(is_plain), "{text:?}");
        assert!((0.0..=1.0).contains(&finding.confidence), "{text:?}");
        assert!(finding.value.iter().all(is_sound), "{text:?}");
        assert!(finding.categories.iter().all(|category| is_name(category)), "{text:?}");
        assert!(finding.links.iter().all(|link| link.target != at && (link.target as usize) < found.len()), "{text:?}");
    }
}

#[test]
fn arbitrary_notes_give_valid_findings() {
    let brand = Setting { key: "brand".into(), values: vec!["Serta".into(), "sertraline".into()] };
    let prepared = Findings::prepare(vec![brand]).unwrap();
    let mut random = Random(0x5eed);
    for _ in 0..5000 {
        let draft = random_draft(&mut random);
        check(&draft, &Findings::find(prepared.clone(), draft.clone()));
    }
}

#[test]
fn a_note_that_is_one_long_sentence_is_read_to_its_end() {
    let draft = support::draft(&("insomnia, sertraline 50 mg, ".repeat(2000) + "denies SI"));
    let found = Findings::find(Vec::new(), draft.clone());
    check(&draft, &found);
    assert_eq!(found.len(), 6001);
    assert!(found[6000].attributes.negated);
}
