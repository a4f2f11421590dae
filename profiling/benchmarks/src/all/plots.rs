//! The figures as SVG. All scales are logarithmic.

use super::{
    cases::{AIMS, Aim, Bound, GROWTHS, PEER},
    figures::{Figures, number},
};

const COLORS: [&str; 5] = ["#1f6fb2", "#d9730d", "#2e8b57", "#b23a48", "#7a52b3"];
const GRID: &str = "#ddd";

/// A bar for each case that is timed against the peer, and a tick at its aim.
pub(super) fn against_the_peer(figures: &Figures) -> String {
    let bar = |aim: &Aim| match aim.bound {
        Bound::TimesAsFastAs(least, run) if run.starts_with(PEER) => {
            Some((aim.case, figures.judge(aim)?.0, least))
        }
        _ => None,
    };
    let bars: Vec<_> = AIMS.iter().filter_map(bar).collect();
    let decades = bars.iter().map(|it| it.1.max(it.2)).fold(10.0, f64::max).log10().ceil();
    let x = |ratio: f64| 240.0 + 420.0 * ratio.max(1.0).log10() / decades;
    let bottom = 44 + 32 * bars.len();
    let mut body = text(20.0, 24.0, "start", "Times as fast as Bevy; a tick marks the aim");
    for ratio in (0..=decades as i32).map(|power| 10_f64.powi(power)) {
        body += &format!("<path d=\"M{:.0} 40V{bottom}\" stroke=\"{GRID}\"/>\n", x(ratio));
        body += &text(x(ratio), bottom as f64 + 16.0, "middle", &number(ratio));
    }
    for ((case, ratio, aim), y) in bars.into_iter().zip((58..).step_by(32)) {
        let ([start, end, tick], color) = ([1.0, ratio, aim].map(x), COLORS[0]);
        body += &format!(
            "<path d=\"M{start:.0} {y}H{end:.0}\" stroke=\"{color}\" stroke-width=\"18\"/>\
             <path d=\"M{tick:.0} {}v26\" stroke=\"#222\" stroke-width=\"2\"/>\n",
            y - 13
        );
        body += &text(start - 8.0, f64::from(y + 4), "end", case);
        body += &text(end.max(tick) + 8.0, f64::from(y + 4), "start", &number(ratio));
    }
    picture(bottom + 28, &body)
}

/// How many times its first value each cost is, at 1, 10 and 100 times the count.
pub(super) fn growth(figures: &Figures) -> String {
    let y = |times: f64| 290.0 - 100.0 * times.clamp(0.5, 250.0).log10();
    let mut body = String::new();
    for (left, title, is_cpu) in
        [(60.0, "The frame", false), (330.0, "The engine's own time", true)]
    {
        let x = |step: usize| left + 100.0 * step as f64;
        body += &text(x(1), 24.0, "middle", title);
        body += &text(x(1), 356.0, "middle", "Times the count");
        for (step, times) in [1.0, 10.0, 100.0].into_iter().enumerate() {
            body += &format!("<path d=\"M{left} {:.0}h200\" stroke=\"{GRID}\"/>\n", y(times));
            body += &text(left - 8.0, y(times) + 4.0, "end", &format!("{times}x"));
            body += &text(x(step), 336.0, "middle", &number(times));
        }
        body +=
            &format!("<path d=\"M{left} 290l200 -200\" stroke=\"#999\" stroke-dasharray=\"4\"/>\n");
        for (growth, color) in GROWTHS.iter().zip(COLORS) {
            let key = if is_cpu { growth.cpu_key } else { "median_ms" };
            let runs = growth.runs();
            let costs = Vec::from_iter(runs.iter().map_while(|(_, run)| figures.of(run, key)));
            let point = |step: usize| {
                format!("{:.0},{:.0} ", x(step), y(costs[step].median / costs[0].median))
            };
            let points: String = (0..costs.len()).map(point).collect();
            body += &format!(
                "<polyline points=\"{points}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"2\"/>\n"
            );
        }
    }
    for ((growth, color), y) in GROWTHS.iter().zip(COLORS).zip((100..).step_by(24)) {
        body += &format!("<path d=\"M560 {y}h24\" stroke=\"{color}\" stroke-width=\"2\"/>");
        body += &text(592.0, f64::from(y + 4), "start", growth.things);
    }
    picture(370, &body)
}

/// `words` are our own, and hold no markup.
fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\" text-anchor=\"{anchor}\">{words}</text>\n")
}

fn picture(height: usize, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 720 {height}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n\
         <rect width=\"720\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}
