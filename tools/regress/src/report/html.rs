//! The report as one page that holds its own pictures, style and script.

use super::{CaseResult, Picture, Report, Status, markup::escape};
use crate::{Difference, Tolerance, difference::REGION_SIDE, png};
use base64::prelude::*;
use bunraku::{Result, assets::Image};
use image::codecs::png::CompressionType;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// The script gives it the two pictures, which are then stored only once.
const WIPE: &str = r#"<figure class="wipe"><div class="frame"><img alt=""><img alt="" class="over">
<input type="range" min="0" max="100" step="0.5" value="50" aria-label="Wipe from expected to actual">
</div><figcaption>Wipe: expected on the left, actual on the right</figcaption></figure>"#;

pub(super) fn page(report: &Report) -> Result<String> {
    let cases = report.cases.iter().map(case_section).collect::<Result<String>>()?;
    let (summary, device, driver) =
        (report.summary(), escape(&report.device), escape(&report.driver));
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Regression scenes: {summary}</title>
<style>{STYLE}</style>
</head>
<body>
<h1>Regression scenes: {summary}</h1>
<p class="quiet">{device} &middot; {driver}</p>
{cases}<script>{SCRIPT}</script>
</body>
</html>
"#
    ))
}

fn case_section(case: &CaseResult) -> Result<String> {
    let (status, name, about) = (case.status, escape(&case.name), escape(&case.about));
    let open = if matches!(status, Status::Failed | Status::Updated) { " open" } else { "" };
    let mut pictures: Vec<_> = case.pictures.iter().collect();
    pictures.sort_by_key(|picture| picture.matches);
    let rows = pictures.iter().map(|picture| picture_row(picture, case.tolerance));
    let (rows, findings, counts) =
        (rows.collect::<Result<String>>()?, findings(case), counts(case));
    let output = match escape(&case.output) {
        text if text.is_empty() => text,
        text => format!("<pre>{text}</pre>"),
    };
    Ok(format!(
        r#"<details class="{status}"{open}>
<summary><span class="status">{status}</span> <b>{name}</b> <span class="quiet">{about}</span></summary>
<ul>{findings}</ul>{output}{rows}
<p class="quiet">Scene {}{counts}</p>
</details>
"#,
        escape(&case.scene)
    ))
}

fn findings(case: &CaseResult) -> String {
    let failures = case.failures.iter().map(|it| format!("{}: {}", it.kind, it.message));
    let needs = case.needs.iter().map(|file| format!("needs {file} from an asset pack"));
    let lines = failures.chain(needs).chain(case.changes.iter().cloned());
    lines.map(|line| format!("<li>{}</li>", escape(&line))).collect()
}

fn counts(case: &CaseResult) -> String {
    let shown = case.counts.iter().map(|(count, value)| match case.budget.get(count) {
        Some(limit) => marked(value > limit, format!("{} {value} of {limit}", count.name())),
        None => format!("{} {value}", count.name()),
    });
    shown.map(|text| format!(" &middot; {text}")).collect()
}

fn marked(is_over: bool, text: String) -> String {
    if is_over { format!("<strong>{text}</strong>") } else { text }
}

fn picture_row(picture: &Picture, limit: Tolerance) -> Result<String> {
    let actual = |caption| figure("actual", caption, &picture.actual, "");
    let expected = |image| figure("expected", "Expected", image, "");
    let (verdict, figures) = match (&picture.expected, &picture.difference) {
        _ if picture.is_identical() => ("identical".into(), actual("Expected and actual")?),
        (Some(image), Some(difference)) => {
            let Difference { mean, region, heat_map, .. } = difference;
            let mean = marked(*mean > limit.mean, format!("mean {mean:.4} of {}", limit.mean));
            let worst = format!("worst region {region:.3} of {}", limit.region);
            let caption = "FLIP error, with the worst region marked";
            let heat = figure("heat", caption, heat_map, &region_mark(difference))?;
            (
                format!("{mean} &middot; {}", marked(*region > limit.region, worst)),
                expected(image)? + &actual("Actual")? + &heat + WIPE,
            )
        }
        (Some(image), None) => ("another size".into(), expected(image)? + &actual("Actual")?),
        (None, _) => ("no baseline".into(), actual("Actual")?),
    };
    Ok(format!(
        "<h2>{} <span>{verdict}</span></h2><div class=\"row\">{figures}</div>\n",
        picture.time
    ))
}

fn figure(class: &str, caption: &str, image: &Image, overlay: &str) -> Result<String> {
    let data = BASE64_STANDARD.encode(png::encode(image, CompressionType::Default)?);
    Ok(format!(
        r#"<figure class="{class}"><div class="frame"><img alt="{caption}" src="data:image/png;base64,{data}">{overlay}</div><figcaption>{caption}</figcaption></figure>"#
    ))
}

fn region_mark(difference: &Difference) -> String {
    let ([x, y], map) = (difference.region_at, &difference.heat_map);
    format!(
        r#"<svg viewBox="0 0 {} {}"><rect x="{x}" y="{y}" width="{REGION_SIDE}" height="{REGION_SIDE}"/></svg>"#,
        map.width(),
        map.height()
    )
}
