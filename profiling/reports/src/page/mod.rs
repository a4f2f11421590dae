//! The report page. It has no script, and links only to the files beside it.

mod hitches;
mod html;
mod plot;
mod tables;

use crate::{
    Profile,
    statistics::{median, percentile},
};
use hitches::Hitch;
use html::{Text, ms};

pub(crate) const FILE_NAME: &str = "report.html";
pub(crate) const SCREENSHOT: &str = "screenshot.png";
pub(crate) const GRAPH: &str = "graph.svg";
pub(crate) const TRACE: &str = "trace.json";

pub(crate) fn write(profile: &Profile) -> String {
    let (setup, frames) = (profile.setup(), profile.frame_count());
    let hitches = Hitch::find_all(profile);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Profile of {scene}</title>
<style>{style}</style>
<header><div>
<h1>Profile of {scene}</h1>
<p class="note">{frames} frames at {width}×{height} on {device}</p>
<div class="cards">{cards}</div>
<p class="note">Here the GPU starts when the CPU is done. In a window they overlap.</p>
</div><a href="{SCREENSHOT}"><img src="{SCREENSHOT}" alt="The last frame"></a></header>
<section><h2>Frame times</h2>{plot}</section>
<div class="pair">
<section><h2>Costliest zones</h2>{zones}</section>
<section><h2>Costliest passes</h2>{passes}</section>
</div>
<section><h2>Hitches</h2>{hitches}</section>
<div class="pair">
<section><h2>Counters</h2>{counters}</section>
<section><h2>Setup</h2>{circumstances}</section>
</div>
<section><h2>Frame graph</h2><a href="{GRAPH}"><img src="{GRAPH}" alt="The last frame's passes"></a></section>
<p class="note">For the timeline, open <a href="{TRACE}">{TRACE}</a> in Perfetto.</p>
</html>
"#,
        scene = Text(&setup.scene),
        style = include_str!("style.css"),
        width = setup.size[0],
        height = setup.size[1],
        device = Text(&setup.device),
        cards = profile.frames().headlines().map(card).concat(),
        plot = plot::draw(profile, &hitches),
        zones = tables::zones(profile),
        passes = tables::passes(profile),
        hitches = hitches::describe(profile, &hitches),
        counters = tables::counters(profile),
        circumstances = tables::setup(setup),
    )
}

fn card((name, times): (&str, &[f64])) -> String {
    let [middle, p95, p99] = [median(times), percentile(times, 95), percentile(times, 99)].map(ms);
    format!(
        r#"<div class="card {name}"><span>{name}, median</span><b>{middle} ms</b><span>p95 {p95} · p99 {p99}</span></div>"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::synthetic::Run;

    #[test]
    fn every_name_stays_text() {
        let name = || String::from(r#"<q x='1'>"&lt;"#);
        let mut profile = Run::quiet(1).profile();
        let tables = &mut profile.0;
        (tables.setup.scene, tables.setup.device, tables.setup.driver) = (name(), name(), name());
        (tables.setup.commit, tables.setup.input) = (Some(name()), Some(name()));
        (tables.zones[0].name, tables.zones[0].kind, tables.passes[0].name) =
            (name(), name(), name());
        tables.setup.settings.insert(name(), name());
        tables.counters.insert(name(), vec![1.0; tables.frames.frame_ms.len()]);
        let counter = tables.counters.get_mut(&name()).unwrap();
        let (zone, pass) = (&mut tables.zones[0].wall_ms, &mut tables.passes[0].gpu_ms);
        for values in [&mut tables.frames.frame_ms, zone, pass, counter] {
            values[7] += 100.0;
        }

        let page = write(&profile);
        let escaped = "&lt;q x=&#39;1&#39;&gt;&quot;&amp;lt;";
        assert!(!page.contains("<q"));
        assert_eq!(page.matches("q x=").count(), page.matches(escaped).count());
        assert_eq!(page.matches(escaped).count(), 18);
    }

    #[test]
    fn the_shortest_and_idlest_capture_has_a_page() {
        let mut profile = Run { frames: 1, ..Run::quiet(1) }.profile();
        let frames = &mut profile.0.frames;
        (frames.frame_ms[0], frames.cpu_ms[0], frames.gpu_ms[0]) = (0.0, 0.0, 0.0);
        profile.0.passes.iter_mut().for_each(|pass| pass.gpu_ms[0] = 0.0);
        let page = write(&profile);
        assert!(page.contains("1 frames") && !page.contains("NaN"));
    }
}
