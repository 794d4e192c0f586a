//! The rules for `verdict`.

use super::{Checked, is_name, require};
use crate::wit::{Criterion, Facts, Verdict};

const MOST_CRITERIA: usize = 64;

pub(crate) fn verdict(verdict: &Verdict, facts: &Facts) -> Checked {
    criteria(&verdict.criteria, facts)?;
    require(verdict.entries.is_empty() || facts.entries.len() > 1, "a note of one entry has verdicts by entry")?;
    let in_order = verdict.entries.is_sorted_by(|earlier, later| earlier.entry < later.entry);
    require(in_order, "verdicts by entry are out of order or repeated")?;
    for entry in &verdict.entries {
        require((entry.entry as usize) < facts.entries.len(), "a verdict's entry does not exist")?;
        criteria(&entry.criteria, facts)?;
    }
    Ok(())
}

fn criteria(criteria: &[Criterion], facts: &Facts) -> Checked {
    require(criteria.len() <= MOST_CRITERIA, "there are too many criteria")?;
    for criterion in criteria {
        require(is_name(&criterion.name), "a criterion's name is not a name")?;
        let exist = criterion.findings.iter().all(|&position| (position as usize) < facts.findings.len());
        require(exist, "a criterion cites a finding that does not exist")?;
    }
    Ok(())
}
