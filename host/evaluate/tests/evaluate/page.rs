use psynote_evaluate::{errors_page, evaluate};
use psynote_record::Record;

use crate::{fixture, note};

fn page(gold: &[Record], predicted: &[Record]) -> String {
    errors_page(gold, predicted, &evaluate(gold, predicted).unwrap())
}

#[test]
fn mistakes_are_grouped_by_kind_and_shown_in_context() {
    let (gold, predicted) = fixture();
    let page = page(&gold, &predicted);
    let expected = [
        ("Missed suicidality (1)", r#"has a <mark class="gold">plan to end his life</mark>."#),
        ("Wrongly affirmed symptoms (2)", "<td>symptom, guilt, negated</td><td>symptom, guilt</td>"),
        ("Missing (4)", r#"in <mark class="gold">2011</mark>"#),
        ("Spurious (1)", r#"Known <mark class="predicted">bipolar</mark> disorder"#),
        ("Wrong label (1)", "<td>adverse_effect, nausea</td><td>diagnosis, physical</td>"),
        ("Boundary (2)", r#"for <mark class="gold">six </mark><mark class="gold predicted">weeks</mark>,"#),
        ("Concept (2)", "<td>symptom, sleep_change</td><td>symptom, fatigue</td>"),
        ("Attribute: experiencer (1)", "experiencer family</td><td>diagnosis, dementia, experiencer other"),
        ("Attribute: negated (1)", ">guilt</mark>"),
        ("Attribute: prescriber (1)", "prescriber gp"),
        ("Attribute: temporality (1)", ">overdose</mark>"),
        ("Screening (2)", r#"<mark class="predicted">Her father had dementia.</mark>"#),
    ];
    let sections: Vec<&str> = page.split("<h2").skip(1).collect();
    assert_eq!(sections.len(), expected.len());
    for (section, (title, excerpt)) in sections.into_iter().zip(expected) {
        assert!(section.contains(title) && section.contains(excerpt), "{title}: {section}");
    }
}

#[test]
fn a_perfect_prediction_has_figures_and_no_errors() {
    let (gold, _) = fixture();
    let page = page(&gold, &gold);
    assert!(page.contains("<td>1.000</td>") && page.contains("No errors.") && !page.contains("<h2"));
}

#[test]
fn text_ids_labels_and_concepts_are_escaped() {
    let mut gold = note("<script><script><script>", &[(8, 16, "<script>")]);
    (gold.id, gold.annotated) = ("<script>".into(), vec!["<script>".into()]);
    gold.spans[0].concept = Some("<script>".into());
    let predicted = Record { spans: vec![], ..gold.clone() };
    let page = page(&[gold], &[predicted]);
    assert!(page.contains(r#"&lt;script&gt;<mark class="gold">&lt;script&gt;</mark>&lt;script&gt;"#));
    assert!(!page.contains("<script"));
}

#[test]
fn a_huge_note_makes_a_bounded_page() {
    let spans: Vec<_> = (0..2000).map(|at| (at, at + 1, "symptom")).collect();
    let page = page(&[note(&"é".repeat(1_000_000), &spans)], &[note("", &[(5000, 1_000_000, "diagnosis")])]);
    assert!(page.contains("Missing (the first 500 of 2000)") && page.contains("Spurious (1)"));
    assert!(page.len() < 400_000, "{}", page.len());
}
