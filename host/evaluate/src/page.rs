//! The HTML page that shows each mistake in its context.

use std::collections::{BTreeMap, HashMap};

use html_escape::encode_text;
use psynote_record::{Quoter, Record};

use crate::Evaluation;
use crate::comparison::Comparison;
use crate::mistakes::{Kind, Marks, Mistake, mistakes};

const HEAD: &str = include_str!("page-head.html");
/// How many mistakes of one kind are shown, so that a browser can still open the page.
const MAX_SHOWN: usize = 500;
/// How many code points are shown on each side of a mistake.
const CONTEXT: usize = 100;
/// How many code points are kept at each end of a very long mark.
const MARK_END: usize = 250;

/// The mistakes of one kind.
#[derive(Default)]
struct Group {
    count: usize,
    rows: String,
}

/// A page with the figures of `evaluation`, then the mistakes by kind. It quotes the notes, and loads nothing.
pub fn errors_page(gold: &[Record], predicted: &[Record], evaluation: &Evaluation) -> String {
    let groups = groups(gold, predicted);
    let mut page = String::from(HEAD);
    page.extend(evaluation.summary().iter().map(|line| format!("<p>{}</p>\n", encode_text(line))));
    page += "<nav>\n";
    for (anchor, (kind, group)) in groups.iter().enumerate() {
        page += &format!("<a href=\"#errors-{anchor}\">{} ({})</a>\n", kind.title(), group.count);
    }
    page += "</nav>\n<div class=\"figures\">\n";
    page.extend(evaluation.grids().iter().map(|grid| grid.html()));
    page += "</div>\n";
    if groups.is_empty() {
        page += "<p>No errors.</p>\n";
    }
    for (anchor, (kind, Group { count, rows })) in groups.iter().enumerate() {
        let shown = if *count > MAX_SHOWN { format!("the first {MAX_SHOWN} of ") } else { String::new() };
        page += &format!(
            "<h2 id=\"errors-{anchor}\">{} ({shown}{count})</h2>\n<table class=\"errors\">\n<tr><th>note</th>\
             <th><mark class=\"gold\">gold</mark></th><th><mark class=\"predicted\">predicted</mark></th>\
             <th>context</th></tr>\n{rows}</table>\n",
            kind.title()
        );
    }
    page + "</body>\n</html>\n"
}

fn groups(gold: &[Record], predicted: &[Record]) -> BTreeMap<Kind, Group> {
    let by_id: HashMap<&str, &Record> = predicted.iter().map(|record| (record.id.as_str(), record)).collect();
    let mut groups = BTreeMap::<Kind, Group>::new();
    for record in gold {
        let quoter = Quoter::new(&record.text);
        for mistake in mistakes(&Comparison::new(record, by_id.get(record.id.as_str()).copied())) {
            let group = groups.entry(mistake.kind).or_default();
            group.count += 1;
            if group.count <= MAX_SHOWN {
                group.rows += &row(&record.id, &mistake, &quoter);
            }
        }
    }
    groups
}

fn row(id: &str, mistake: &Mistake, quoter: &Quoter) -> String {
    let [id, gold, predicted] = [id, &mistake.gold, &mistake.predicted].map(encode_text);
    let context: String = mistake.places.iter().map(|marks| format!("<p>{}</p>", excerpt(marks, quoter))).collect();
    format!("<tr><td>{id}</td><td>{gold}</td><td>{predicted}</td><td>{context}</td></tr>\n")
}

/// The marked text, with some of what is around it.
fn excerpt(Marks { gold, predicted }: &Marks, quoter: &Quoter) -> String {
    let quote = |start, end| encode_text(quoter.quote(start, end));
    let mut cuts = [gold.start, gold.end, predicted.start, predicted.end];
    cuts.sort_unstable();
    let (opening, closing) = (cuts[0].saturating_sub(CONTEXT), cuts[3].saturating_add(CONTEXT));

    let mut html = String::from(if opening > 0 { "…" } else { "" });
    html += &quote(opening, cuts[0]);
    for (&start, &end) in cuts.iter().zip(&cuts[1..]).filter(|(start, end)| start < end) {
        let classes = [("gold", gold), ("predicted", predicted)].into_iter();
        let classes: Vec<&str> = classes.filter(|(_, range)| range.contains(&start)).map(|(class, _)| class).collect();
        let text = if end - start > 2 * MARK_END {
            quote(start, start + MARK_END) + " … " + quote(end - MARK_END, end)
        } else {
            quote(start, end)
        };
        html += &format!("<mark class=\"{}\">{text}</mark>", classes.join(" "));
    }
    html += &quote(cuts[3], closing);
    html + if quoter.quote(closing, usize::MAX).is_empty() { "" } else { "…" }
}
