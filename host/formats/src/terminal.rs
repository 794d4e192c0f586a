//! What a clinician wants of a report at a glance, with risk first.

use std::cmp::Reverse;
use std::fmt::{Display, Formatter, Result};

use anstyle::{AnsiColor, Style};
use psynote_record::{
    Analysis, Attributes, Basis, Certainty, CriterionStatus, Effect, Entry, Experiencer, Medication, MedicationStatus,
    Outcome, Parsed, Quoter, Report, RuleResult, Span, Status, Temporality, UnreadReason,
};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ALERT: Style = AnsiColor::Red.on_default().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const PLAIN: Style = Style::new();

const RISK_CONCEPTS: [&str; 5] =
    ["suicide_attempt", "suicide_plan", "suicidal_thoughts", "self_harm", "completed_suicide"];

/// Characters on each side of a mention of risk, so that its reader can check what was made of it.
const CONTEXT: usize = 32;
const MAX_QUOTATION: usize = 110;
/// Mentions that are quoted for one row; the rest are counted.
const MAX_QUOTATIONS: usize = 3;

/// Text as one line that cannot move the cursor, change colours or reorder what follows.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(|character: char| character.is_whitespace() || is_unsafe(character))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn words(name: &str) -> String {
    printable(&name.replace('_', " "))
}

/// Attributes that are not the default, in words.
fn qualifiers(attributes: Attributes) -> Vec<&'static str> {
    let all = [
        (attributes.experiencer == Experiencer::Family, "relative"),
        (attributes.experiencer == Experiencer::Other, "other person"),
        (attributes.negated, "denied"),
        (attributes.certainty == Certainty::Uncertain, "uncertain"),
        (attributes.certainty == Certainty::Proposed, "conditional"),
        (attributes.temporality == Temporality::Past, "past"),
    ];
    all.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect()
}

fn amount(parsed: &Parsed) -> String {
    let numbers: Vec<_> = [parsed.value, parsed.upper].into_iter().flatten().map(|number| number.to_string()).collect();
    printable(&format!("{} {}", numbers.join("-"), parsed.unit.as_deref().unwrap_or_default()))
}

fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Met => "met",
        Outcome::NotMet => "not met",
        Outcome::InsufficientEvidence => "insufficient evidence",
        Outcome::Failed => "FAILED",
    }
}

pub struct Summary<'a>(pub &'a Report);

impl Display for Summary<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Report { id, patient, date, text, status } = self.0;
        let patient = patient.as_ref().map(|patient| format!("patient {patient}"));
        let title: Vec<_> =
            [Some(id), patient.as_ref(), date.as_ref()].into_iter().flatten().map(|part| printable(part)).collect();
        writeln!(out, "{BOLD}== {}{BOLD:#}", title.join(" | "))?;
        match status {
            Status::Ok(analysis) => Page { analysis, quoter: Quoter::new(text) }.write(out)?,
            Status::Skipped(problem) => {
                writeln!(out, "{CAUTION}Skipped, not screened:{CAUTION:#} {}", printable(&problem.reason))?
            }
            Status::Failed(problem) => {
                writeln!(out, "{ALERT}FAILED, not screened:{ALERT:#} {}", printable(&problem.reason))?
            }
        }
        writeln!(out)
    }
}

struct Page<'a> {
    analysis: &'a Analysis,
    quoter: Quoter<'a>,
}

impl Page<'_> {
    fn write(&self, out: &mut Formatter) -> Result {
        self.risk(out)?;
        self.unread(out)?;
        self.screening(out)?;
        self.analysis.rules.iter().try_for_each(|rule| self.rule(out, rule))?;
        self.medications(out)?;
        self.scores(out)
    }

    fn quote(&self, start: usize, end: usize) -> String {
        let cut = end.min(start + MAX_QUOTATION);
        format!("\"{}{}\"", printable(self.quoter.quote(start, cut)), if cut < end { "..." } else { "" })
    }

    fn entry_name(&self, entry: usize) -> String {
        self.analysis.entries[entry].date.clone().unwrap_or_else(|| format!("entry {}", entry + 1))
    }

    /// A span with the whole words round it.
    fn quote_in_context(&self, span: &Span) -> String {
        let before = self.quoter.quote(span.start.saturating_sub(CONTEXT), span.start);
        let before =
            if span.start > CONTEXT { before.trim_start_matches(|it: char| !it.is_whitespace()) } else { before };
        let after = self.quoter.quote(span.end, span.end + CONTEXT);
        let after = if after.chars().count() == CONTEXT {
            after.trim_end_matches(|it: char| !it.is_whitespace())
        } else {
            after
        };
        format!("\"{}\"", printable(&format!("{before}[{}]{after}", self.quoter.quote(span.start, span.end))))
    }

    fn risk(&self, out: &mut Formatter) -> Result {
        writeln!(out, "{BOLD}Suicidality and self-harm{BOLD:#}")?;
        let concept = |span: &Span| RISK_CONCEPTS.iter().position(|&risk| span.concept.as_deref() == Some(risk));
        let mut mentions: Vec<&Span> =
            self.analysis.spans.iter().filter(|span| span.label == "symptom" && concept(span).is_some()).collect();
        let urgency = |span: &&Span| {
            let Attributes { negated, experiencer, certainty, temporality, .. } = span.attributes;
            (
                negated,
                experiencer as u8,
                certainty == Certainty::Proposed,
                temporality as u8,
                certainty as u8,
                concept(span),
            )
        };
        let chronology = Entry::chronology(&self.analysis.entries);
        mentions.sort_by_key(|span| (urgency(span), Reverse(span.entry.map(|entry| chronology[entry]))));
        if mentions.is_empty() {
            let looked = !self.analysis.annotated.is_empty();
            writeln!(out, "  {}", if looked { "No mention found. That is not a denial." } else { "Not looked for." })?;
        }
        for alike in mentions.chunk_by(|a, b| urgency(a) == urgency(b)) {
            let attributes = alike[0].attributes;
            let (style, mark, state) = match qualifiers(attributes).join(", ") {
                state if state.is_empty() => (ALERT, '!', "CURRENT".into()),
                state if !attributes.negated && attributes.experiencer == Experiencer::Patient => (CAUTION, '!', state),
                state => (PLAIN, ' ', state),
            };
            writeln!(
                out,
                "{style}{mark} {}: {state}{style:#}",
                words(alike[0].concept.as_deref().unwrap_or_default())
            )?;
            for span in alike.iter().take(MAX_QUOTATIONS) {
                let entry = span.entry.map(|entry| format!("{}: ", self.entry_name(entry))).unwrap_or_default();
                writeln!(out, "      {entry}{DIM}{}{DIM:#}", self.quote_in_context(span))?;
            }
            if alike.len() > MAX_QUOTATIONS {
                writeln!(out, "      {DIM}and {} more{DIM:#}", alike.len() - MAX_QUOTATIONS)?;
            }
        }
        Ok(())
    }

    fn unread(&self, out: &mut Formatter) -> Result {
        for (reason, title) in [(UnreadReason::OtherLanguage, "not in English"), (UnreadReason::NotText, "not text")] {
            let passages: Vec<_> = self.analysis.unread.iter().filter(|unread| unread.reason == reason).collect();
            if !passages.is_empty() {
                let quotations =
                    listed(passages.iter().map(|unread| self.quote(unread.start, unread.end)), passages.len());
                writeln!(out, "{CAUTION}Not read ({title}):{CAUTION:#} {quotations}")?;
            }
        }
        Ok(())
    }

    fn screening(&self, out: &mut Formatter) -> Result {
        writeln!(out, "{BOLD}Screening{BOLD:#} {DIM}(support for a clinician, not a diagnosis){DIM:#}")?;
        if let Some(reason) = &self.analysis.abstention {
            writeln!(out, "  {CAUTION}No result:{CAUTION:#} {reason}")?;
        }
        let mut screens: Vec<_> = self.analysis.screening.iter().flatten().collect();
        screens.sort_by(|a, b| b.1.probability.total_cmp(&a.1.probability));
        for (disorder, screen) in screens {
            let (style, verdict) = match screen.basis {
                Some(Basis::Documented) => (BOLD, " positive, documented"),
                Some(Basis::Inferred) => (BOLD, " positive, inferred"),
                None => (PLAIN, ""),
            };
            let bar = "#".repeat((screen.probability * 10.0).round() as usize);
            // Rounding to 0 or 1 would claim a certainty that no screen has.
            let probability = match screen.probability {
                ..0.01 => "<.01".into(),
                0.01..=0.99 => format!("{:.2}", screen.probability),
                _ => ">.99".into(),
            };
            writeln!(out, "  {style}{:<18}{probability} {bar:.<10}{verdict}{style:#}", words(disorder))?;
            for passage in screen.evidence.iter().filter(|_| screen.basis.is_some()) {
                writeln!(out, "      {DIM}{}{DIM:#}", self.quote(passage.start, passage.end))?;
            }
        }
        Ok(())
    }

    fn rule(&self, out: &mut Formatter, rule: &RuleResult) -> Result {
        let style = if rule.outcome == Outcome::Failed { ALERT } else { BOLD };
        writeln!(out, "{style}Rule {}: {}{style:#}", printable(&rule.id), outcome(rule.outcome))?;
        if let Some(reason) = &rule.reason {
            writeln!(out, "  {}", printable(reason))?;
        }
        let deciding = rule.entries.iter().rfind(|entry| entry.evidence == rule.evidence);
        if let Some(deciding) = deciding {
            let met = rule.entries.iter().filter(|entry| entry.outcome == Outcome::Met).count();
            writeln!(
                out,
                "  Met in {met} of {} entries. Shown for {}:",
                rule.entries.len(),
                self.entry_name(deciding.entry)
            )?;
        }
        for criterion in &rule.evidence {
            let (style, status) = match criterion.status {
                CriterionStatus::Present => (BOLD, "present"),
                CriterionStatus::Denied => (PLAIN, "denied "),
                CriterionStatus::NotMentioned => (DIM, "not mentioned"),
            };
            let spans = criterion.spans.iter().map(|&span| &self.analysis.spans[span]);
            let quotations = listed(spans.map(|span| self.quote(span.start, span.end)), criterion.spans.len());
            writeln!(
                out,
                "  {style}{:<18}{status}{style:#}{}",
                words(&criterion.name),
                format!(" {quotations}").trim_end()
            )?;
        }
        Ok(())
    }

    fn medications(&self, out: &mut Formatter) -> Result {
        let mut medications: Vec<_> = self.analysis.medications.iter().collect();
        medications.sort_by_key(|medication| medication.status);
        if !medications.is_empty() {
            writeln!(out, "{BOLD}Medications{BOLD:#}")?;
        }
        for medication in medications {
            let status = ["current", "uncertain", "proposed", "past", "not taken"][medication.status as usize];
            let style = if medication.status == MedicationStatus::Current { PLAIN } else { DIM };
            let line = format!("{:<17} {status:<10}{}", printable(&medication.name), self.details(medication));
            writeln!(out, "  {style}{}{style:#}", line.trim_end())?;
        }
        Ok(())
    }

    fn details(&self, medication: &Medication) -> String {
        let doses = |doses: &[Parsed]| doses.iter().map(amount).collect::<Vec<_>>().join(", ");
        let often = |per_day: f64| match per_day {
            1.0 => "once a day".into(),
            0.5..1.0 if per_day != 0.5 => format!("every {:.0} hours", 24.0 / per_day),
            0.001..1.0 => format!("every {} days", (10.0 / per_day).round() / 10.0),
            _ => format!("{} times a day", (per_day * 100.0).round() / 100.0),
        };
        let effect = |title: &str, effect: &Effect| {
            let span = &self.analysis.spans[effect.span];
            let current = Attributes { temporality: Temporality::Current, ..effect.attributes };
            let notes: String = qualifiers(current).iter().map(|word| format!(" ({word})")).collect();
            format!("{title} {}{notes}", self.quote(span.start, span.end))
        };
        let parts = [
            medication.dose.as_ref().map(amount),
            (!medication.further_doses.is_empty()).then(|| format!("and {}", doses(&medication.further_doses))),
            medication.count.as_ref().map(|count| format!("x {}", amount(count))),
            medication.route.as_deref().map(words),
            medication.times_a_day.map(often),
            medication.as_needed.then(|| "as needed".into()),
            medication.duration.as_ref().map(|duration| {
                format!(
                    "for {}{}",
                    amount(duration),
                    if duration.upper.or(duration.value) == Some(1.0) { "" } else { "s" }
                )
            }),
            (!medication.former_doses.is_empty()).then(|| format!("was {}", doses(&medication.former_doses))),
            medication.proposed_dose.as_ref().map(|dose| format!("planned {}", amount(dose))),
        ];
        let responses = medication.responses.iter().take(MAX_QUOTATIONS).map(|it| effect("response", it));
        let adverse = medication.adverse_effects.iter().take(2 * MAX_QUOTATIONS).map(|it| effect("adverse effect", it));
        parts.into_iter().flatten().chain(responses).chain(adverse).collect::<Vec<_>>().join(", ")
    }

    fn scores(&self, out: &mut Formatter) -> Result {
        let is_score = |span: &&Span| span.label == "assessment" && span.parsed.value.is_some();
        for (position, span) in self.analysis.spans.iter().filter(is_score).enumerate() {
            if position == 0 {
                writeln!(out, "{BOLD}Scores{BOLD:#}")?;
            }
            let maximum = span.parsed.maximum.map(|maximum| format!("/{maximum}")).unwrap_or_default();
            let notes = qualifiers(span.attributes)
                .into_iter()
                .chain(span.parsed.out_of_range.then_some("outside the scale's range"));
            let notes: String = notes.map(|note| format!(" ({note})")).collect();
            let (scale, score) = (words(span.concept.as_deref().unwrap_or("other")), amount(&span.parsed) + &maximum);
            writeln!(out, "  {scale:<18}{score:<10}{}{notes}", self.quote(span.start, span.end))?;
        }
        Ok(())
    }
}

/// The first few of `count` quotations, and how many more there are.
fn listed(quotations: impl Iterator<Item = String>, count: usize) -> String {
    let more = (count > MAX_QUOTATIONS).then(|| format!("and {} more", count - MAX_QUOTATIONS));
    quotations.take(MAX_QUOTATIONS).chain(more).collect::<Vec<_>>().join(", ")
}
