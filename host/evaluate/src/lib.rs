//! Scores predictions against a labelled corpus, and annotators against each other.
//!
//! ```
//! use psynote_record::Record;
//!
//! let note = |labels: &[&str]| Record {
//!     id: "n1".into(),
//!     labels: Some(labels.iter().map(|label| label.to_string()).collect()),
//!     ..Record::default()
//! };
//! let evaluation = psynote_evaluate::evaluate(&[note(&["bipolar"])], &[note(&["bipolar", "dementia"])])?;
//! assert_eq!(evaluation.f1("screening.macro"), Some(0.5));
//! # Ok::<(), psynote_evaluate::EvaluateError>(())
//! ```

mod agreement;
mod calibration;
mod comparison;
mod evaluation;
mod grid;
mod matching;
mod measure;
mod mistakes;
mod page;
mod pairing;
mod score;
mod table;
mod tally;

pub use agreement::{Agreement, Figures, PairAgreement, agreement};
pub use calibration::{Bin, Calibration};
pub use evaluation::{Evaluation, evaluate};
pub use matching::{EvaluateError, Side};
pub use page::errors_page;
pub use score::{Counts, Interval, Score};
pub use tally::{Categories, SpanCategories, WronglyAffirmed};
