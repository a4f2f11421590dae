//! Events fire once for each crossing.

use super::rig::*;
use crate::random::Random;
use bunraku_anim::graph::*;

const MARKS: [(&str, f32); 3] = [("start", 0.0), ("middle", 0.5), ("end", 2.0)];

fn marked(graph: Graph) -> Animator {
    start(&MARKS.iter().fold(graph, |graph, (name, time)| graph.event(*name, "slow", *time)))
}

fn step(animator: &mut Animator, seconds: f32) -> String {
    animator.advance(seconds);
    animator.events().map(|event| event.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn both_ends_fire_once_in_either_direction() {
    for (rate, expected) in
        [(1.0, ["start middle", "", "end", ""]), (-1.0, ["end", "middle", "start", ""])]
    {
        let mut animator = marked(Graph::single(looped("slow").once(true).rate(rate)));
        assert_eq!([0.5, 1.0, 0.5, 1.0].map(|seconds| step(&mut animator, seconds)), expected);
        let mut animator = marked(Graph::single(looped("slow").once(true).rate(rate)));
        let all = step(&mut animator, 50.0);
        assert_eq!(all, if rate > 0.0 { "start middle end" } else { "end middle start" });
    }
}

#[test]
fn a_loop_fires_its_end_before_its_next_start() {
    let mut animator = marked(Graph::single(looped("slow")));
    assert_eq!(
        [1.0, 2.0].map(|seconds| step(&mut animator, seconds)),
        ["start middle", "end start middle"]
    );
}

#[test]
fn crossings_match_a_walk_tick_by_tick() {
    for seed in 0..200 {
        let (mut random, once) = (Random::new(seed), seed % 4 == 0);
        let graph = Graph::single(looped("slow").once(once).start(0.125).rate_parameter("pace"));
        let (mut animator, mut tick) = (marked(graph.parameter("pace", 1.0)), 2_i32);
        for _ in 0..40 {
            // A tick is an eighth of a second, so that steps often land exactly on events.
            let (direction, reach) = ([1, 1, -1][random.below(3)], [3, 50][random.below(2)]);
            let (ticks, mut expected) = (random.below(reach), [0; 3]);
            for _ in 0..ticks {
                if !once || (0..=16).contains(&(tick + direction)) {
                    tick += direction;
                    for (count, mark) in expected.iter_mut().zip([0, 4, 16]) {
                        *count +=
                            u32::from(if once { tick == mark } else { (tick - mark) % 16 == 0 });
                    }
                }
            }
            animator.put("pace", direction as f32);
            animator.advance(ticks as f32 / 8.0);
            let count = |name| {
                animator.events().filter(|it| it.name == name).map(|it| it.count).sum::<u32>()
            };
            assert_eq!(MARKS.map(|(name, _)| count(name)), expected, "seed {seed}");
            assert!(animator.events().is_sorted_by_key(|event| event.at));
        }
    }
}

#[test]
fn seeking_is_silent_and_a_held_pose_fires_nothing() {
    let mut animator = marked(Graph::single(looped("slow")));
    animator.seek(animator.state(0), 0.75);
    assert_near(animator.value(), 0.75, 1e-6);
    assert_eq!(step(&mut animator, 0.25), "");
    animator.seek(animator.state(0), 0.125);
    assert_eq!(step(&mut animator, 0.25), "middle");
    assert_eq!(step(&mut marked(Graph::single(looped("slow").rate(0.0))), 9.0), "");
}

#[test]
fn a_state_that_fades_out_still_fires_and_says_so() {
    let layer = switchboard([looped("slow"), looped("one")], 1.0, Blend::Crossfade);
    let mut animator = marked(Graph::new().layer(layer));
    animator.fire("one");
    animator.run(0.5);
    let event = animator.events().next().unwrap();
    assert!(event.name == "middle" && event.outgoing);
    assert_near(event.weight, 0.5, 0.02);
}

#[test]
fn blended_gaits_give_one_footstep_a_cycle() {
    let points = ["walk", "run"].map(Point::new);
    let graph = Graph::single(State::blend("move", ["speed"], points).gait(true));
    // A little apart in the shared cycle: at 0.75 and 0.7.
    let mut animator =
        start(&graph.event("step", "walk", 0.75).event("step", "run", 0.075 * 0.625));
    let (mut random, mut steps) = (Random::new(5), 0);
    while animator.cycles_played(0) < 100.0 {
        animator.put("speed", random.range(1.6, 3.9));
        animator.advance(STEP);
        steps += animator.events().len();
    }
    assert_eq!(steps, 100);
}
