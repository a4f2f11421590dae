//! Counts what the JSON holds before any of it is built: `{},` is three bytes, and a node hundreds.

use crate::error::{AssetError, Result};
use crate::limits;

/// Passes over faults of syntax, which the parser reports.
pub(super) fn check(json: &[u8]) -> Result<()> {
    let (mut depth, mut values, mut items) = (0_usize, 0, 0);
    let (mut rest, mut list) = (json, &json[..0]);
    while let Some((byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b'"' => {
                let text;
                (text, rest) = string(rest);
                if depth == 1 {
                    (list, items) = (text, 0);
                }
            }
            b'{' | b'[' => {
                items += usize::from(depth == 2);
                (depth, values) = (depth + 1, values + 1);
                limits::check(depth, limits::JSON_DEPTH, "levels of nesting in the JSON")?;
                check_list(list, items)?;
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => {
                values += 1;
                limits::check(values, limits::JSON_VALUES, "values in the JSON")?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_list(name: &[u8], items: usize) -> Result<()> {
    let (limit, what) = match name {
        b"nodes" => (limits::JOINTS, "nodes"),
        _ => (limits::JSON_LIST, "items"),
    };
    limits::check(items, limit, what)
        .map_err(|error: AssetError| error.at(format!("{:.40}", String::from_utf8_lossy(name))))
}

/// The text up to the closing quote, and what follows that.
fn string(rest: &[u8]) -> (&[u8], &[u8]) {
    let mut end = 0;
    while let Some(&byte) = rest.get(end) {
        match byte {
            b'"' => return (&rest[..end], &rest[end + 1..]),
            b'\\' => end += 2,
            _ => end += 1,
        }
    }
    (rest, &[])
}
