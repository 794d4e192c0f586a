//! Checks a corpus before any training starts, and takes out what must not be learned.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use psynote_record::Record;
use psynote_record::schema::{DISORDERS, Schema, TARGET};

use crate::Recipe;

/// The records to train on: checked, without repeats, and without the held-back folds.
pub fn training_records(records: Vec<Record>, recipe: &Recipe, schema: &Schema) -> Result<Vec<Record>> {
    let held_back = records.iter().filter(|record| recipe.held_back_folds.contains(&record.fold()));
    let held_back: HashSet<String> = held_back.map(|record| record.id.clone()).collect();
    let mut merged: Vec<Record> = Vec::new();
    let mut by_id = HashMap::new();
    for record in records {
        check(&record, schema)?;
        match by_id.entry(record.id.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(merged.len());
                merged.push(record);
            }
            // One file may hold a note's disorders, and another its spans.
            Entry::Occupied(entry) => {
                let first = &mut merged[*entry.get()];
                ensure!(first.text == record.text, "two different notes have the id {}", record.id);
                let conflicts = has_spans(first) && has_spans(&record) && first.spans != record.spans;
                ensure!(!conflicts, "{} is there twice, with different spans", record.id);
                first.labels = first.labels.take().or(record.labels);
                if !has_spans(first) {
                    (first.spans, first.annotated, first.attributes) =
                        (record.spans, record.annotated, record.attributes);
                }
            }
        }
    }
    merged.retain(|record| !held_back.contains(&record.id));
    for record in &mut merged {
        if let Some(source) = record.source.as_ref().and_then(|source| recipe.source.get(source)) {
            record.spans.retain(|span| source.labels.contains(&span.label));
            record.annotated.retain(|label| source.labels.contains(label));
            record.attributes =
                Some(source.attributes.iter().copied().filter(|&it| record.has_attribute(it)).collect());
        }
    }
    for disorder in DISORDERS {
        let has_it = |record: &Record| record.labels.iter().flatten().any(|label| label == disorder);
        ensure!(merged.iter().any(has_it), "no training note is labelled {disorder}");
    }
    Ok(merged)
}

/// Whether a record says anything about spans.
pub fn has_spans(record: &Record) -> bool {
    !record.spans.is_empty() || !record.annotated.is_empty()
}

fn check(record: &Record, schema: &Schema) -> Result<()> {
    let id = &record.id;
    ensure!(
        record.labels.iter().flatten().all(|label| DISORDERS.contains(&label.as_str())),
        "{id}: a disorder is not one of {}",
        DISORDERS.join(", ")
    );
    for (number, span) in (1..).zip(&record.spans) {
        let label = schema.label(&span.label);
        ensure!(label.is_some() || span.label == TARGET, "{id}: span {number} has an unknown label");
        let fits = label.zip(span.concept.as_ref()).is_none_or(|(label, concept)| label.concepts.allows(concept));
        ensure!(fits, "{id}: span {number} has a concept that {} does not have", span.label);
    }
    Ok(())
}
