//! Carries a site's settings from `prepare` to each call, as rows that are read without copying.

use crate::{BadSetting, Setting, SettingProblem};

const ROW_END: char = '\u{1e}';
const FIELD_END: char = '\u{1f}';

/// Checks each setting's key and values with `check`, and packs them all for [`values`].
pub fn pack(
    settings: &[Setting],
    check: impl Fn(&str, &[&str]) -> Result<(), SettingProblem>,
) -> Result<Vec<u8>, BadSetting> {
    let mut packed = String::new();
    for (index, setting) in (0..).zip(settings) {
        let values: Vec<&str> = setting.values.iter().map(String::as_str).collect();
        check(&setting.key, &values).map_err(|problem| BadSetting { index, problem })?;
        if values.iter().any(|value| value.contains([ROW_END, FIELD_END])) {
            return Err(BadSetting { index, problem: SettingProblem::BadValue });
        }
        for field in [setting.key.as_str()].into_iter().chain(values) {
            packed.push_str(field);
            packed.push(FIELD_END);
        }
        packed.push(ROW_END);
    }
    Ok(packed.into_bytes())
}

/// The values of each setting with this key, in the order given.
pub fn values<'a>(prepared: &'a [u8], key: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let packed = std::str::from_utf8(prepared).expect("the host hands back what `pack` returned");
    packed.split_terminator(ROW_END).filter_map(move |row| {
        let mut fields = row.split_terminator(FIELD_END);
        (fields.next() == Some(key)).then(|| fields.collect())
    })
}
