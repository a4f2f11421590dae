//! Figures as text.

pub(super) fn bytes(count: u64) -> String {
    let count = count as f64;
    match count.log2() {
        ..10.0 => format!("{count} B"),
        ..20.0 => format!("{:.1} KiB", count / 1024.0),
        _ => format!("{:.1} MiB", count / 1_048_576.0),
    }
}

pub(super) fn milliseconds(time: f64) -> String {
    format!("{time:.2} ms")
}

/// With commas.
pub(super) fn count(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// To four digits.
pub(super) fn number(value: f32) -> String {
    let text = format!("{value:.3e}");
    let is_plain = value == 0.0 || (1e-4..1e7).contains(&value.abs());
    text.parse::<f32>().ok().filter(|_| is_plain).map_or(text, |rounded| rounded.to_string())
}
