//! psynote's clinical logic: confirms, adds and corrects the model's spans, decides their attributes, parses their
//! values and links them. The words are in `data/`, and the thresholds in `policy.rs`.
//!
//! | setting | meaning |
//! | --- | --- |
//! | `date-order dmy\|mdy` | how to read 03/04/2026; without it such a date gets no value |
//! | `term TEXT LABEL [CONCEPT]` | a site's own term, which wins over a built-in one of the same length |
//! | `brand NAME GENERIC` | a site's own name for a drug |

mod candidates;
mod codes;
mod context;
mod diagnoses;
mod drugs;
mod effects;
mod lexicon;
mod links;
mod mentions;
mod merge;
mod note;
mod order;
mod policy;
mod prune;
mod site;
mod span;
mod tokens;
mod values;

use psynote_guest::{BadSetting, Draft, Finder, Finding, Setting};

use context::Context;
use note::Note;
use site::Site;
use span::Label;

pub struct Findings;

#[cfg(target_arch = "wasm32")]
psynote_guest::export_findings!(Findings);

impl Finder for Findings {
    fn prepare(settings: Vec<Setting>) -> Result<Vec<u8>, BadSetting> {
        site::prepare(&settings)
    }

    fn find(prepared: Vec<u8>, mut draft: Draft) -> Vec<Finding> {
        let site = Site::read(&prepared).unwrap_or_default();
        let (candidates, order) = order::sort(std::mem::take(&mut draft.candidates));
        let note = Note::new(&draft.text, &draft.layout.sentences);
        let mentions = mentions::scan(&note, &site);

        let mut spans = match draft.given {
            true => merge::given(&note, candidates, &mentions),
            false => merge::open(&note, candidates::repair(&note, candidates, &mentions), &mentions, &draft.readings),
        };
        if !draft.given {
            prune::prune(&note, &mut spans);
        }
        let mut context = Context::new(&note, &spans, &draft);
        let keep = effects::settle(&note, &context, &mut spans);
        context.retain(&mut spans, &keep);

        for span in &mut spans {
            if span.label == Label::Medication {
                drugs::identify(span, note.text);
            }
            if span.label == Label::Diagnosis {
                diagnoses::identify(&note, span);
            }
            span.finding.value = values::of(&note, span, &draft, site.day_order);
            let category = values::category(&note, span);
            span.finding.categories.extend(category.map(Into::into));
            codes::attach(span);
        }
        links::link(&note, &mut spans);
        context::decide(&note, &context, &mut spans);
        let findings = spans.into_iter().map(|span| span.finding).collect();
        if draft.given { order::restore(findings, &order) } else { findings }
    }
}
