//! The samurai's sword and clips.

use std::sync::LazyLock;

use bunraku::anim::graph::Animator;
use bunraku::anim::{Aabb, Clip};
use bunraku::assets::Model;
use bunraku::math::Vec3;
use bunraku_figure::{KATANA_BLADE, Prop, SAMURAI_RUN_SPEED, Socket, WALK_SPEED, samurai_graph};

use crate::deformed;
use crate::repertoire::{at, frames, gap, held, place, rods, slide};

static SAMURAI: LazyLock<Model> = LazyLock::new(|| bunraku_figure::samurai().expect("it builds"));

fn clip(name: &str) -> &'static Clip {
    &SAMURAI.clips()[SAMURAI.clip_index(name).expect("the clip exists")]
}

#[test]
fn the_blade_box_holds_the_blade_alone_and_the_scabbard_covers_it() {
    let [katana, scabbard] = [Prop::Katana, Prop::Scabbard].map(|it| it.model().unwrap());
    let (steel, sheath) = (katana.meshes()[0].positions(), scabbard.meshes()[0].positions());
    let blade = Aabb::from_points(steel.iter().copied().filter(|it| it.y > 0.1));
    assert!(KATANA_BLADE.min.cmple(blade.min).all() && KATANA_BLADE.max.cmpge(blade.max).all());
    assert!((KATANA_BLADE.size() - blade.size()).max_element() < 0.04);
    let guard = steel.iter().filter(|it| it.x.abs() > 0.012);
    assert!(guard.clone().count() > 50 && guard.into_iter().all(|it| it.y < KATANA_BLADE.min.y));
    for point in steel.iter().filter(|it| it.y > 0.1) {
        let near =
            Aabb::from_points(sheath.iter().copied().filter(|it| (it.y - point.y).abs() < 0.09));
        assert!(
            near.min.z < point.z && point.z < near.max.z && point.x.abs() < near.max.x,
            "{point}"
        );
    }
}

#[test]
fn planted_feet_stand_still() {
    for clip in SAMURAI.clips().iter().filter(|it| !["slide_cut", "hop"].contains(&it.name())) {
        let speed = match clip.name() {
            "walk" => WALK_SPEED,
            "run" => SAMURAI_RUN_SPEED,
            _ => 0.0,
        };
        let slid = slide(clip, [0.0, speed, 0.0]);
        assert!(slid < 0.025, "{} slides {slid} m", clip.name());
    }
}

#[test]
fn the_sword_clears_the_body_and_nothing_enters_the_ground() {
    let mut faults = Vec::new();
    for clip in SAMURAI.clips() {
        for (frame, pose) in frames(clip).iter().enumerate() {
            let sword = [-0.2, 0.86].map(|along| held(pose, Socket::RightHand, along));
            let mut cut = rods(pose).into_iter().filter(|it| !it.0.starts_with("forearm"));
            let cut = cut.find(|(_, rod, radius)| gap(*rod, sword) < radius + 0.02);
            faults.extend(cut.map(|it| (clip.name(), frame, it.0)));
            let parts = (0..SAMURAI.parts().len()).filter(|_| frame % 12 == 0);
            let mut buried =
                parts.filter(|it| deformed(&SAMURAI, *it, pose).iter().any(|it| it.y < -0.02));
            faults.extend(buried.next().map(|it| (clip.name(), frame, &*SAMURAI.parts()[it].name)));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn both_hands_hold_the_sword_through_a_slash() {
    for (frame, pose) in frames(clip("slash")).iter().enumerate() {
        let grip = [-0.2, 0.0].map(|along| held(pose, Socket::RightHand, along));
        let off = gap([held(pose, Socket::LeftHand, 0.0); 2], grip);
        assert!(off < 0.03, "it lets go by {off} m at {frame}");
    }
}

#[test]
fn each_attack_swings_and_then_hits_a_waist_straight_ahead() {
    let graph =
        samurai_graph(SAMURAI.skeleton()).bind(SAMURAI.skeleton(), SAMURAI.clips()).unwrap();
    assert!(graph.warnings().is_empty(), "{:?}", graph.warnings());
    for (name, standoff) in [("slash", 1.2), ("slide_cut", 1.1), ("kick", 1.16)] {
        let (mut animator, mut heard) = (Animator::new(graph.clone(), 0), Vec::new());
        animator.trigger(graph.trigger(name).unwrap());
        for step in 1..60_u8 {
            animator.advance(1.0 / 60.0);
            let events = animator.events().filter(|it| ["swing", "hit"].contains(&it.name));
            heard.extend(events.map(|it| (it.name == "hit", (f32::from(step - 1) + it.at) / 60.0)));
        }
        let [(false, _), (true, time)] = heard[..] else { panic!("{name}: {heard:?}") };
        let pose = at(clip(name), time);
        let weapon = match name {
            "kick" => ["foot.r", "toes.r"].map(|it| place(&pose, it)),
            _ => [0.1, 0.86].map(|along| held(&pose, Socket::RightHand, along)),
        };
        let waist = [1.0, 1.25].map(|height| Vec3::new(0.0, height, standoff));
        assert!(gap(weapon, waist) < 0.17, "{name} misses: {weapon:?}");
    }
}
