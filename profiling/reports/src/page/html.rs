//! Text, numbers and tables as HTML.

use std::fmt::{self, Write};

/// Shows as itself, in an element or in a quoted attribute.
pub(super) struct Text<'a>(pub(super) &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            _ => f.write_char(letter),
        })
    }
}

pub(super) fn ms(value: f64) -> String {
    format!("{value:.*}", if value < 10.0 { 3 } else { 1 })
}

/// A whole number with its thousands apart, or else three decimals.
pub(super) fn count(value: f64) -> String {
    if value.fract() != 0.0 || value < 0.0 {
        return format!("{value:.3}");
    }
    let digits = format!("{value:.0}");
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// The cells are HTML already.
pub(super) fn row(cells: &[String]) -> String {
    format!("<tr><td>{}</tr>\n", cells.join("<td>"))
}

pub(super) fn table(headings: &[&str], rows: &[String]) -> String {
    format!("<table><tr><th>{}</tr>\n{}</table>", headings.join("<th>"), rows.concat())
}

/// A name, with a faint word on what it is.
pub(super) fn named(name: &str, kind: &str) -> String {
    format!("{} <small>{}</small>", Text(name), Text(kind))
}
