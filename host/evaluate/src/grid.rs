//! Rows and columns, as aligned text or as HTML.

use std::fmt;

use html_escape::encode_text;

/// A row of headings, then rows that each start with a name.
pub(crate) struct Grid(Vec<Vec<String>>);

impl Grid {
    pub fn new(title: &str, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut grid = Self(Vec::new());
        grid.push(title, columns.into_iter().map(Into::into));
        grid
    }

    pub fn push(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        // Names come from files, and must not steer a terminal.
        let printable = |cell: String| cell.replace(char::is_control, "\u{fffd}");
        self.0.push(std::iter::once(name.to_owned()).chain(cells).map(printable).collect());
    }

    pub fn has_rows(&self) -> bool {
        self.0.len() > 1
    }

    pub fn html(&self) -> String {
        let mut html = String::from("<table>\n");
        for (position, row) in self.0.iter().enumerate() {
            let tag = if position == 0 { "th" } else { "td" };
            html += "<tr>";
            html.extend(row.iter().map(|cell| format!("<{tag}>{}</{tag}>", encode_text(cell))));
            html += "</tr>\n";
        }
        html + "</table>\n"
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = |cell: &String| cell.chars().count();
        let widest = |column| self.0.iter().filter_map(|row| row.get(column)).map(length).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.0[0].len()).map(widest).collect();
        for row in &self.0 {
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - length(cell));
                match column {
                    0 => write!(formatter, "{cell}{padding}")?,
                    _ => write!(formatter, "  {padding}{cell}")?,
                }
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

/// A cell for a figure that may be undefined.
pub(crate) fn figure(value: Option<f64>) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.3}"))
}
