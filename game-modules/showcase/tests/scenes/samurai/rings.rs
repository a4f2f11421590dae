//! Rings against presses, under seeded keys.

use super::hold;
use bunraku::{Random, prelude::*};
use bunraku_combat::{Corpse, Fighter, FoeRing};
use bunraku_particles::Decal;

pub(super) fn a_ring_shows_under_exactly_those_whom_a_press_would_hit(app: &mut App) {
    app.advance(0.1).unwrap();
    app.context.single_mut::<FoeRing>().unwrap().leash = 7.0;
    let attacks = [("kick", Button::E), ("slash", Button::R), ("slide_cut", Button::T)];
    let (mut random, mut counts) = (Random::new(1), [0; 2]);
    for round in 0..24 {
        hold(app, [Button::W, Button::A, Button::S, Button::D][random.below(4)], 0.3);
        let (game, (name, button)) = (&app.context, attacks[round % 3]);
        let targets = attacks.map(|it| game.single::<Fighter>().unwrap().target(it.0));
        let mut wanted: Vec<_> = targets.into_iter().flatten().collect();
        wanted.sort();
        wanted.dedup();
        let mut rings = game.world.query::<&Parent>().with::<&Decal>();
        let mut ringed: Vec<_> = rings.iter().map(|it| it.entity).collect();
        drop(rings);
        ringed.sort();
        assert_eq!(ringed, wanted);

        let pressed_at = game.clocks.steps();
        hold(app, button, 1.2);
        let corpses = app.context.world.query_mut::<(Entity, &Corpse)>().into_iter();
        let fallen: Vec<_> =
            corpses.filter(|it| it.1.fell_at() > pressed_at).map(|it| it.0).collect();
        assert_eq!(fallen, Vec::from_iter(targets[round % 3]), "{name} in round {round}");
        counts[fallen.len()] += 1;
    }
    assert!(counts.iter().all(|count| *count >= 2), "{counts:?}");
}
