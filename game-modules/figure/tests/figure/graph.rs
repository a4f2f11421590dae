//! The figure under an automatic animation graph.

use bunraku::anim::graph::{Animator, Graph, Movement, Scratch};
use bunraku::anim::{Clip, Pose};
use bunraku_figure::{RUN_SPEED, WALK_SPEED};

use crate::{FIGURE, place_of};

#[test]
fn auto_measures_the_gaits_and_keeps_planted_toes_still() {
    let graph = Graph::auto(FIGURE.clips().iter().map(Clip::name)).unwrap();
    let graph = graph.bind(FIGURE.skeleton(), FIGURE.clips()).unwrap();
    assert_eq!(graph.warnings(), []);
    for (clip, speed) in [("walk", WALK_SPEED), ("run", RUN_SPEED)] {
        let measured = graph.gait_speed(clip).unwrap();
        assert!((measured / speed - 1.0).abs() < 0.01, "{clip}: {measured}");
    }
    let (mut scratch, mut pose) = (Scratch::new(FIGURE.skeleton()), Pose::rest(FIGURE.skeleton()));
    let ground = place_of("toes.l", &pose).y + 0.002;
    for speed in [WALK_SPEED, RUN_SPEED, 1.25 * RUN_SPEED] {
        let (mut animator, step) = (Animator::new(graph.clone(), 1), 1.0 / 240.0);
        animator.set_movement(&Movement::default().velocity_forward(speed));
        animator.advance(2.0);
        let (mut planted, mut contacts) = (None, 0);
        for frame in 0..480 {
            animator.advance(step);
            animator.sample(1.0, &mut scratch, &mut pose);
            let toes = place_of("toes.l", &pose);
            let along = toes.z + speed * step * frame as f32;
            planted = (toes.y < ground).then(|| planted.unwrap_or(along));
            contacts += usize::from(planted.is_some());
            assert!(planted.is_none_or(|start| (along - start).abs() < 0.02), "at {speed}");
        }
        assert!(contacts > 20, "{contacts} at {speed}");
    }
}
