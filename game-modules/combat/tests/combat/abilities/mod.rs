//! Shadows, judgement and flight, as a game uses them.

mod flight;
mod judgement;
mod shadows;

use crate::game::{Cast, SAMURAI, ahead, borrower, get, has, hills, run};
use bunraku::anim::ground::HeightField;
use bunraku::{InputEvent, Random, StateHash, prelude::*};
use bunraku_characters::Controller;
use bunraku_combat::{Abilities, Ability, Corpse, Cue, Fighter, Foe, Marker, Phase};
use bunraku_combat::{Readiness, Summon, Summoner};
use std::sync::{Arc, LazyLock};

static KATANA: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(bunraku_figure::Prop::Katana.model().unwrap()));

const ABILITIES: [Ability; 3] = [Ability::Shadows, Ability::Judgement, Ability::Flight];

/// A summoner at the origin, facing +Z.
struct Arena {
    app: App,
    hero: Entity,
    sword: Entity,
    foes: Vec<Entity>,
    /// With the steps in which they came.
    cues: Vec<(u64, Cue)>,
}

impl Arena {
    fn new(foes: &[[f32; 2]]) -> Self {
        Self::of(&SAMURAI, foes, |_, _| 0.0)
    }

    fn of(cast: &Cast, foes: &[[f32; 2]], ground: fn(f32, f32) -> f32) -> Self {
        let mut app = App::new();
        app.add_module(Abilities).unwrap();
        let game = &mut app.context;
        game.ground = Arc::new(HeightField(ground));
        game.settings.set("combat.spray", "false").unwrap();
        let hero = cast.hero(game, Vec3::Y * ground(0.0, 0.0), 0.0);
        let hand = Parent::joint(hero, cast.model.skeleton().joint_count() / 2);
        let katana = ModelInstance::new(Arc::clone(&KATANA));
        let sword = game.world.spawn((Transform::IDENTITY, hand, katana));
        game.world.insert(hero, Summoner::new(sword).bundle()).unwrap();
        let foes =
            foes.iter().map(|&[x, z]| cast.foe(game, Vec3::new(x, ground(x, z), z))).collect();
        let mut arena = Self { app, hero, sword, foes, cues: Vec::new() };
        arena.run(2);
        arena
    }

    fn set(&mut self, key: &str, value: &str) {
        self.app.context.settings.set(key, value).unwrap();
    }

    fn summoner(&mut self) -> &mut Summoner {
        get(&mut self.app, self.hero)
    }

    /// Presses an ability, and marks the foes with these indices.
    fn cast(&mut self, ability: Ability, foes: &[usize]) {
        self.summoner().press(ability);
        for foe in foes {
            let foe = self.foes[*foe];
            self.summoner().mark_foe(foe);
        }
    }

    fn tick(&mut self) {
        let before = self.app.context.clocks.steps();
        self.app.advance_to_tick(self.app.ticks() + 1).unwrap();
        let step = self.app.context.clocks.steps();
        if let Ok(summoner) = self.app.context.world.get::<&Summoner>(self.hero) {
            self.cues
                .extend(summoner.cues().iter().filter(|_| step > before).map(|it| (step, *it)));
        }
    }

    fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick());
        self.app.update_frame().unwrap();
    }

    /// Runs until a summon begins this phase, and gives it.
    fn until(&mut self, phase: Phase) -> Entity {
        let seen = self.began(phase).len();
        for _ in 0..600 {
            self.tick();
            if let Some((_, entity)) = self.began(phase).get(seen) {
                self.run(0);
                return *entity;
            }
        }
        panic!("no {phase:?} in {:?}", self.cues);
    }

    fn began(&self, phase: Phase) -> Vec<(u64, Entity)> {
        let began = |(step, cue): &(u64, Cue)| match cue {
            Cue::Began(entity, it) if *it == phase => Some((*step, *entity)),
            _ => None,
        };
        self.cues.iter().filter_map(began).collect()
    }

    fn life_of(&self, summon: Entity) -> Vec<Phase> {
        let phase = |(_, cue): &(u64, Cue)| match cue {
            Cue::Began(entity, phase) if *entity == summon => Some(*phase),
            _ => None,
        };
        self.cues.iter().filter_map(phase).collect()
    }

    fn victims(&self) -> Vec<Entity> {
        let victim = |(_, cue): &(u64, Cue)| {
            if let Cue::Hit(_, hit) = cue { Some(hit.victim) } else { None }
        };
        self.cues.iter().filter_map(victim).collect()
    }

    fn place(&mut self, entity: Entity) -> Vec3 {
        get::<Transform>(&mut self.app, entity).translation
    }

    fn children(&mut self, parent: Entity) -> Vec<Entity> {
        let all = self.app.context.world.query_mut::<(Entity, &Parent)>().into_iter();
        all.filter(|it| it.1.entity == parent).map(|it| it.0).collect()
    }

    /// The models that are neither a foe's, the hero's nor the sword's.
    fn strays(&mut self) -> usize {
        let drawn = self.app.context.world.query_mut::<Entity>().with::<&Transform>().into_iter();
        drawn.filter(|it| !self.foes.contains(it) && ![self.hero, self.sword].contains(it)).count()
    }
}

#[test]
fn a_click_marks_the_body_under_the_cursor_and_a_gamepad_the_one_in_the_middle() {
    let mut arena = Arena::new(&[[0.0, 8.0], [4.0, 8.0], [-4.0, 8.0]]);
    let eye = Transform::from_xyz(0.0, 1.0, -2.0).looking_at(Vec3::new(0.0, 1.0, 8.0), Vec3::Y);
    let lens = Camera::new(bunraku::render::Projection::Orthographic { height: 20.0, far: 50.0 });
    arena.app.context.world.spawn((eye, lens));
    let [middle, left, right] = arena.foes[..] else { unreachable!() };
    let size = arena.app.context.input.picture_size().as_vec2();
    let click = |arena: &mut Arena, x: f32| {
        arena.app.send_input(InputEvent::Cursor(Vec2::new(0.5 - x / 20.0 * size.y / size.x, 0.5)));
        arena.run(1);
        arena.summoner().mark();
        arena.run(1);
        arena.summoner().marks().map(|it| it.0).collect::<Vec<_>>()
    };
    assert_eq!(click(&mut arena, 4.0), [], "no aim is up");
    arena.summoner().press(Ability::Flight);
    assert_eq!(click(&mut arena, 9.0), []);
    assert_eq!(click(&mut arena, 4.5), [left]);
    assert_eq!(click(&mut arena, 4.0), [left], "no foe has two marks");
    arena.app.send_input(InputEvent::Press(Button::PadSouth));
    assert_eq!(click(&mut arena, -4.0), [left, middle]);
    arena.run(1);
    assert_eq!(
        get::<Marker>(&mut arena.app, arena.hero).candidate(),
        Some(right),
        "a gamepad reaches farther"
    );
}

#[test]
fn one_aim_is_up_at_a_time_and_flight_rules_out_the_rest() {
    use Readiness::*;
    let mut arena = Arena::new(&[[0.0, 8.0], [4.0, 8.0]]);
    let mut after = |ability, foes: &[usize]| {
        arena.cast(ability, foes);
        arena.run(1);
        (ABILITIES.map(|it| arena.summoner().readiness(it)), arena.summoner().marks().count())
    };
    assert_eq!(after(Ability::Shadows, &[0]), ([Aiming, Ready, Ready], 1));
    assert_eq!(after(Ability::Judgement, &[]), ([Ready, Aiming, Ready], 0));
    assert_eq!(after(Ability::Judgement, &[]), ([Ready, Ready, Ready], 0));
    assert_eq!(after(Ability::Judgement, &[0, 1]), ([Ready, Active, Ready], 1));
    assert_eq!(after(Ability::Judgement, &[1]), ([Ready, Active, Ready], 1));
    assert_eq!(after(Ability::Shadows, &[0, 1]), ([Aiming, Active, Ready], 2));
    assert_eq!(after(Ability::Flight, &[]), ([Locked, Locked, Active], 1));
    assert_eq!(after(Ability::Shadows, &[]), ([Locked, Locked, Active], 1));
    let refusals = arena.cues.iter().filter(|it| matches!(it.1, Cue::Refused(_)));
    assert_eq!(refusals.count(), 2);
}

/// Sets all three going at once.
fn use_all(arena: &mut Arena) {
    arena.cast(Ability::Shadows, &[0, 1]);
    arena.cast(Ability::Judgement, &[2]);
    arena.cast(Ability::Flight, &[3]);
    arena.summoner().loose();
}

const FOUR: [[f32; 2]; 4] = [[6.0, 6.0], [-6.0, 6.0], [6.0, -6.0], [-6.0, -6.0]];

#[test]
fn a_pause_freezes_them_and_a_summoner_that_vanishes_leaves_nothing() {
    for ticks in [10, 70] {
        let mut arena = Arena::new(&FOUR);
        use_all(&mut arena);
        arena.run(ticks);
        arena.app.context.clocks.set_paused(true);
        let mut picture = |ticks| {
            arena.run(ticks);
            let drawn = arena.app.context.world.query_mut::<(&GlobalTransform, &MaterialHooks)>();
            drawn
                .into_iter()
                .map(|(place, hooks)| (place.affine(), hooks.parameters))
                .collect::<Vec<_>>()
        };
        let frozen = picture(1);
        assert!(frozen.len() >= 7 && frozen == picture(20));
        arena.app.context.clocks.set_paused(false);
        arena.app.context.world.despawn(arena.hero).unwrap();
        run(&mut arena.app, 260);
        assert_eq!(arena.strays(), 0, "after {ticks} ticks");
    }
}

#[test]
fn a_summoner_that_is_no_fighter_is_an_error() {
    let mut arena = Arena::new(&[]);
    arena.app.context.world.remove_one::<Fighter>(arena.hero).unwrap();
    assert!(arena.app.advance(0.1).unwrap_err().to_string().contains("a `Fighter`"));
}

#[test]
#[ignore = "slow"]
fn a_knight_uses_all_three() {
    let Some(knight) = borrower("a_knight_uses_all_three", "kaykit/adventurers/Knight.glb") else {
        return;
    };
    let mut arena = Arena::of(&knight, &FOUR, hills);
    use_all(&mut arena);
    arena.run(200);
    assert!(arena.foes.iter().all(|foe| has::<Corpse>(&arena.app, *foe)));
}

/// Seeded orders among foes that come and go, with any number at either end of its range.
fn melee(frames_a_second: f64) -> StateHash {
    let (mut arena, mut random) = (Arena::of(&SAMURAI, &[], hills), Random::new(4));
    let hero = arena.hero;
    let tally = arena.app.context.world.spawn(([0_u32; 3],));
    let play = move |game: &mut Context| {
        let mut foes: Vec<_> =
            game.world.query_mut::<Entity>().with::<&Foe>().into_iter().collect();
        let middle = game.world.get::<&Transform>(hero).unwrap().translation;
        if game.clocks.steps() > 1500 {
            let mut summoner = game.single_mut::<Summoner>()?;
            if summoner.aiming() == Some(Ability::Flight) {
                summoner.press(Ability::Flight);
            }
            return Ok(());
        }
        while foes.len() < 4 {
            let spot = middle + ahead(random.between(0.0..6.3)) * random.between(0.0..9.0);
            foes.push(SAMURAI.foe(game, spot.with_y(hills(spot.x, spot.z))));
        }
        let foe = foes[random.below(4)];
        let parts =
            game.world.query_one_mut::<(&mut Summoner, &mut Fighter, &mut Controller)>(hero);
        let (summoner, fighter, body) = parts.unwrap();
        let cues = summoner.cues().to_vec();
        match random.below(160) {
            index @ 0..7 => summoner.press(ABILITIES[index / 3]),
            7..24 => summoner.mark_foe(foe),
            24..27 => summoner.loose(),
            27 => fighter.attack("slash")?,
            28 => fighter.jump(),
            29..33 => body.steer(ahead(random.between(0.0..6.3)) * 5.0),
            33 => game.world.despawn(foe).unwrap(),
            34..37 => {
                let key = [
                    "doubles.split_time",
                    "judgement.fall_time",
                    "judgement.height",
                    "flight.forge_time",
                    "flight.land_time",
                    "flight.halo_radius",
                    "flight.wind_time",
                ];
                game.settings.set(key[random.below(7)], ["0", "0.4"][random.below(2)])?;
            }
            _ => {}
        }
        for cue in cues {
            if let Cue::Hit(ability, _) = cue {
                game.single_mut::<[u32; 3]>()?[ability as usize] += 1;
            }
        }
        for place in game.world.query_mut::<&Transform>() {
            assert!(place.to_affine().is_finite());
        }
        Ok(())
    };
    arena.app.add_system(Stage::Gameplay, System::exclusive("play", play));
    for _ in 0..(36.0 * frames_a_second) as usize {
        arena.app.advance(1.0 / frames_a_second).unwrap();
        arena.app.update_frame().unwrap();
    }
    arena.app.advance_to_tick(2200).unwrap();
    let hits = *get::<[u32; 3]>(&mut arena.app, tally);
    assert!(hits.iter().all(|it| *it > 0), "{hits:?}");
    assert_eq!(arena.app.context.world.query_mut::<&Summon>().into_iter().count(), 0);
    assert_eq!(
        arena
            .app
            .context
            .world
            .query_mut::<&MaterialHooks>()
            .without::<&Corpse>()
            .into_iter()
            .count(),
        0
    );
    arena.app.state_hash()
}

#[test]
#[ignore = "slow"]
fn seeded_play_ends_clean_and_the_same_at_any_frame_rate() {
    assert_eq!(melee(3.0), melee(11.0));
}
