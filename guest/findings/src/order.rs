//! A caller's spans come in any order, and go back in the same one.

use psynote_guest::Finding;

/// The findings by their start, and the position that each came from.
pub fn sort(findings: Vec<Finding>) -> (Vec<Finding>, Vec<u32>) {
    let mut keys: Vec<(u32, u32)> = (0..).zip(&findings).map(|(at, finding)| (finding.range.start, at)).collect();
    keys.sort_unstable();
    let mut unsorted: Vec<Option<Finding>> = findings.into_iter().map(Some).collect();
    keys.into_iter().filter_map(|(_, at)| Some((unsorted[at as usize].take()?, at))).unzip()
}

/// Undoes [`sort`], links included.
pub fn restore(findings: Vec<Finding>, origins: &[u32]) -> Vec<Finding> {
    let mut restored = vec![None; findings.len()];
    for (mut finding, &origin) in findings.into_iter().zip(origins) {
        for link in &mut finding.links {
            link.target = origins[link.target as usize];
        }
        restored[origin as usize] = Some(finding);
    }
    restored.into_iter().flatten().collect()
}
