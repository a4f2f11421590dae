//! Comparisons of made-up profiles, whose true changes are known.

use super::*;
use crate::profile::{Tables, synthetic::Run};

const TRIES: u64 = 100;

fn compare(before: Run, after: Run, edit: impl Fn(&mut Tables)) -> Comparison {
    let mut after = after.profile();
    edit(&mut after.0);
    after.add_up();
    Comparison::new(&before.profile(), &after, &CompareOptions::default())
}

fn quietly(edit: impl Fn(&mut Tables)) -> Comparison {
    compare(Run::quiet(1), Run::quiet(2), edit)
}

fn noisily(edit: impl Fn(&mut Tables)) -> impl Iterator<Item = Comparison> {
    (0..TRIES).map(move |seed| compare(Run::noisy(2 * seed), Run::noisy(2 * seed + 1), &edit))
}

fn scale(times: &mut [f64], factor: f64) {
    times.iter_mut().for_each(|time| *time *= factor);
}

fn slower(comparison: &Comparison) -> Vec<String> {
    comparison.slowdowns().map(|it| format!("{} {}", it.name, it.measure)).collect()
}

fn row<'a>(comparison: &'a Comparison, name: &str) -> &'a Change {
    comparison.changes.iter().find(|change| change.name == name).unwrap()
}

#[test]
fn noise_alone_is_rarely_a_slowdown() {
    assert!(noisily(|_| {}).filter(Comparison::has_slowdown).count() <= 3);
}

#[test]
fn a_slower_system_is_named_through_noise_and_its_interval_holds_the_truth() {
    let comparisons: Vec<_> = noisily(|it| scale(&mut it.zones[6].cpu_ms, 1.3)).collect();
    let named = comparisons.iter().filter(|it| slower(it) == ["zone 6 CPU"]).count();
    let intervals = comparisons.iter().map(|it| row(it, "zone 6").interval.unwrap());
    let holding = intervals.filter(|[least, most]| (*least..*most).contains(&0.3)).count();
    assert!(named >= 90 && holding >= 98, "{named} {holding}");
}

#[test]
fn a_slower_pass_is_named() {
    let comparison = quietly(|it| scale(&mut it.passes[5].gpu_ms, 1.3));
    assert_eq!(slower(&comparison), ["pass 5 GPU"]);
    assert!(comparison.to_string().contains("Slower: pass 5 (pass) GPU +"), "{comparison}");
}

#[test]
fn a_slowdown_of_everything_counts_unless_the_machine_slowed_too() {
    let all_zones = quietly(|it| it.zones.iter_mut().for_each(|it| scale(&mut it.cpu_ms, 1.7)));
    assert!(slower(&all_zones).contains(&"all zones CPU".into()));
    let all_passes = quietly(|it| it.passes.iter_mut().for_each(|it| scale(&mut it.gpu_ms, 1.7)));
    assert!(slower(&all_passes).contains(&"all passes GPU".into()));

    let slow_machine = compare(Run::quiet(1), Run { slowness: 1.7, ..Run::quiet(2) }, |_| {});
    assert!(!slow_machine.has_slowdown() && (slow_machine.cpu_drift - 0.7).abs() < 0.02);
}

#[test]
fn a_quiet_machine_can_be_held_to_less_drift() {
    let mut after = Run::quiet(2).profile();
    after.0.zones.iter_mut().for_each(|it| scale(&mut it.cpu_ms, 1.2));
    after.add_up();
    let with = |options| Comparison::new(&Run::quiet(1).profile(), &after, &options).has_slowdown();
    assert!(!with(CompareOptions::default()) && with(CompareOptions::default().drift(0.0)));
}

#[test]
fn small_changes_and_speedups_are_no_slowdown() {
    let comparison = quietly(|it| {
        scale(&mut it.zones[0].cpu_ms, 1.08);
        scale(&mut it.zones[23].cpu_ms, 1.3);
        scale(&mut it.zones[1].cpu_ms, 0.5);
        scale(&mut it.zones[1].wall_ms, 0.5);
    });
    assert!(!comparison.has_slowdown(), "{comparison}");
    assert_eq!(row(&comparison, "zone 1").verdict, Verdict::Faster);
}

#[test]
fn speeding_up_most_zones_does_not_make_the_rest_slower() {
    for factor in [0.8, 0.3] {
        let comparison = quietly(|it| {
            for zone in &mut it.zones[2..] {
                scale(&mut zone.cpu_ms, factor);
                scale(&mut zone.wall_ms, factor);
            }
        });
        assert!(!comparison.has_slowdown(), "{comparison}");
    }
}

#[test]
fn work_in_a_few_frames_a_sleep_and_a_new_system_all_count() {
    let now_and_then =
        quietly(|it| it.zones[9].cpu_ms.iter_mut().step_by(10).for_each(|it| *it += 1.0));
    assert_eq!(slower(&now_and_then), ["zone 9 CPU"]);
    let sleep = quietly(|it| it.zones[9].wall_ms.iter_mut().for_each(|it| *it += 0.2));
    assert_eq!(slower(&sleep), ["zone 9 elapsed"]);
    let renamed = quietly(|it| it.zones[0].name = "new".into());
    let verdicts = ["zone 0", "new"].map(|name| row(&renamed, name).verdict);
    assert_eq!((verdicts, renamed.has_slowdown()), ([Verdict::Removed, Verdict::Added], false));
    let added = quietly(|it| {
        it.zones.push(crate::ZoneTimes { name: "new".into(), ..it.zones[0].clone() });
        scale(&mut it.zones.last_mut().unwrap().cpu_ms, 2.0);
    });
    assert_eq!(slower(&added), ["all zones CPU"]);
}

#[test]
fn a_slowdown_in_one_stretch_counts_and_a_single_stall_does_not() {
    let slowed = |frames: std::ops::Range<usize>, factor| {
        slower(&quietly(|it| scale(&mut it.zones[6].cpu_ms[frames.clone()], factor)))
    };
    for (frames, factor) in [(80..120, 500.0), (80..120, 10.0), (80..160, 5.0)] {
        assert!(slowed(frames, factor).contains(&"zone 6 CPU".into()), "{factor}");
    }
    assert_eq!(slowed(85..86, 300.0), [""; 0]);
}

#[test]
fn unlike_captures_are_compared_with_a_warning() {
    let short = Run { frames: 3, ..Run::quiet(2) };
    let comparison = compare(Run::quiet(1), short, |it| {
        it.setup.device = "other".into();
        it.setup.commit = Some("a later one".into());
        it.setup.settings.insert("shadows.far".into(), "9".into());
        scale(&mut it.zones[0].cpu_ms, 5.0);
    });
    let wanted =
        ["device differs", "setting shadows.far", "200 frames, then 3", "3 frames are too few"];
    assert_eq!(comparison.warnings.len(), wanted.len());
    assert!(comparison.warnings.iter().zip(wanted).all(|(it, wanted)| it.starts_with(wanted)));
    assert!(!comparison.has_slowdown() && row(&comparison, "zone 0").change.is_none());
    assert!(comparison.to_string().ends_with("Too few frames to judge."), "{comparison}");
}
