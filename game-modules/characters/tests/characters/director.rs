//! The four state machines, on the figure and on real rigs.

use crate::game::*;
use bunraku::anim::director::{Act, Cue, Director, Posture, Repertoire, Ride, Weapon};
use bunraku::anim::graph::{Animator, Movement, Scratch};
use bunraku::anim::humanoid::Side;
use bunraku::anim::{ModelPose, Pose};
use bunraku::{Random, STEP, prelude::*};
use bunraku_characters::Character;
use bunraku_figure::{RUN_SPEED, WALK_SPEED};
use std::sync::{Arc, LazyLock};

static REPERTOIRE: LazyLock<Arc<Repertoire>> =
    LazyLock::new(|| Repertoire::probe(FIGURE.skeleton(), FIGURE.clips()).unwrap());

#[derive(Clone)]
struct Actor {
    director: Director,
    animator: Animator,
    movement: Movement,
    cues: Vec<Cue>,
}

impl Actor {
    fn new() -> Self {
        Self::with(Arc::clone(&REPERTOIRE))
    }

    fn with(repertoire: Arc<Repertoire>) -> Self {
        let director = Director::new(repertoire);
        let (animator, movement) = (director.animator(0), Movement::default());
        Self { director, animator, movement, cues: Vec::new() }
    }

    /// The acts that show in this time, each once.
    fn play(&mut self, seconds: f32) -> Vec<Act> {
        let mut acts = Vec::new();
        for _ in 0..(seconds / STEP).round().max(1.0) as usize {
            self.director.advance(&mut self.animator, &self.movement, STEP);
            self.cues.extend(self.director.cues());
            acts.push(self.director.act());
        }
        acts.dedup();
        acts
    }

    fn step(&mut self) -> Act {
        self.play(0.0)[0]
    }

    /// Of the whole body, and from the waist up.
    fn clips(&self) -> [&str; 2] {
        [0, 1].map(|layer| self.animator.clip(layer).unwrap_or(""))
    }

    fn pose(&self) -> Pose {
        let mut pose = Pose::rest(FIGURE.skeleton());
        self.animator.sample(1.0, &mut Scratch::new(FIGURE.skeleton()), &mut pose);
        pose
    }

    fn place(&self, joint: &str) -> Vec3 {
        let mut model = ModelPose::rest(FIGURE.skeleton());
        FIGURE.skeleton().to_model(&self.pose(), &mut model);
        model.joint(FIGURE.skeleton().find(joint).unwrap()).translation.into()
    }
}

fn forward(speed: f32) -> Movement {
    Movement::default().velocity_forward(speed)
}

#[test]
fn each_act_outranks_those_below_it() {
    type Cause = fn(&mut Director);
    let ladder: [(Cause, Act); 12] = [
        (|it| it.set_posture(Some(Posture::Sit)), Act::Lower(Posture::Sit)),
        (|it| _ = it.emote("Wave"), Act::Emote(REPERTOIRE.emote("wave").unwrap())),
        (|it| it.set_in_combat(true), Act::CombatIdle),
        (|it| _ = it.attack(Weapon::Bow), Act::Attack(Weapon::Bow)),
        (|it| it.set_charging(true), Act::Charge),
        (|it| it.set_channelling(true), Act::Channel),
        (|it| _ = it.cast(), Act::Cast),
        (|it| _ = it.hit(), Act::Hit),
        (|it| it.set_stunned(true), Act::Stun),
        (|it| it.set_ride(Some(Ride::Ground)), Act::MountIdle),
        (|it| it.set_ride(Some(Ride::Taxi)), Act::Taxi),
        (|it| it.set_dead(true), Act::Death),
    ];
    for (index, (high, expected)) in ladder.iter().enumerate() {
        for (low, low_act) in ladder[..index].iter().filter(|it| it.1 != Act::MountIdle) {
            for order in [[low, high], [high, low]] {
                let mut actor = Actor::new();
                for cause in order {
                    cause(&mut actor.director);
                    actor.step();
                }
                assert_eq!(actor.director.act(), *expected, "against {low_act:?}");
            }
        }
    }
}

#[test]
fn brief_acts_end_with_their_clips_and_postures_go_through_their_stages() {
    let mut actor = Actor::new();
    actor.director.set_in_combat(true);
    assert!(actor.director.attack(Weapon::OneHanded));
    let length = FIGURE.clips()[FIGURE.clip_index("sword_attack").unwrap()].duration();
    assert_eq!(actor.play(length - STEP), [Act::Attack(Weapon::OneHanded)]);
    assert_eq!(actor.play(4.0 * STEP).last(), Some(&Act::CombatIdle));
    assert!(!actor.director.loot() && !actor.director.emote("wave"));

    actor.director.set_in_combat(false);
    assert!(actor.director.loot() && !actor.director.emote("no such emote"));
    assert_eq!(actor.play(5.0), [Act::Loot, Act::Idle]);
    let (sit, sleep) = (Posture::Sit, Posture::Sleep);
    actor.director.set_posture(Some(sit));
    assert_eq!(actor.play(5.0), [Act::Lower(sit), Act::Rest(sit)]);
    assert!(actor.director.emote("wave"));
    actor.step();
    assert_eq!(actor.clips(), ["sit", "wave"]);
    actor.play(5.0);
    actor.director.set_posture(Some(sleep));
    assert_eq!(actor.play(9.0), [Act::Rise(sit), Act::Lower(sleep), Act::Rest(sleep)]);
    actor.movement = forward(WALK_SPEED);
    assert_eq!(actor.play(1.0), [Act::Walk]);
    actor.movement = forward(0.0);
    assert!(actor.play(1.0) == [Act::Idle] && actor.director.emote("dance"));
    assert_eq!(actor.play(20.0).len(), 1);
    actor.director.stop_emote();
    assert_eq!(actor.step(), Act::Idle);
}

#[test]
fn locomotion_follows_the_movement_and_does_not_flicker() {
    let still = Movement::default();
    let mut actor = Actor::new();
    for (movement, act, clip) in [
        (forward(WALK_SPEED), Act::Walk, "walk"),
        (forward(RUN_SPEED), Act::Run, "run"),
        (forward(8.0), Act::Sprint, "sprint"),
        (forward(-1.2), Act::Backward, "walk_back"),
        (still.velocity_right(1.5), Act::StrafeRight, "strafe_right"),
        (still.velocity_right(-1.5), Act::StrafeLeft, "strafe_left"),
        (still.turn_rate(2.0), Act::TurnLeft, "turn_left"),
        (still.turn_rate(-2.0), Act::TurnRight, "turn_right"),
        (still, Act::Idle, "idle"),
    ] {
        actor.movement = movement;
        assert_eq!((actor.play(3.0), actor.clips()[0]), (vec![act], clip));
    }
    for border in [0.15, WALK_SPEED.midpoint(RUN_SPEED)] {
        let mut acts: Vec<_> = (0..40)
            .map(|step| {
                actor.movement = forward(border * if step % 2 == 0 { 1.03 } else { 0.97 });
                actor.step()
            })
            .collect();
        acts.dedup();
        assert_eq!(acts, [Act::Walk]);
    }
}

#[test]
fn stealth_swaps_clips_and_no_state() {
    let mut actor = Actor::new();
    for (speed, act, clips) in
        [(0.0, Act::Idle, ["crouch_idle", "idle"]), (1.2, Act::Walk, ["crouch_walk", "walk"])]
    {
        actor.movement = forward(speed);
        for (is_stealthy, clip) in [true, false].into_iter().zip(clips) {
            actor.director.set_stealthy(is_stealthy);
            assert_eq!((actor.play(3.0), actor.clips()[0]), (vec![act], clip));
        }
    }
}

#[test]
fn cues_come_once_and_footsteps_fall_when_feet_are_down() {
    let mut actor = Actor::new();
    let mut acts = Vec::new();
    for step in 0..60 {
        let rise = 4.0 - 9.81 * step as f32 * STEP;
        actor.movement = Movement::default().airborne(rise > -4.0).vertical_speed(rise);
        acts.push(actor.step());
    }
    acts.extend(actor.play(2.0));
    for is_swimming in [true, false] {
        actor.director.set_swimming(is_swimming);
        acts.extend(actor.play(1.0));
    }
    acts.dedup();
    assert_eq!(acts, [Act::Jump, Act::Air, Act::Land, Act::Idle, Act::SwimIdle, Act::Idle]);
    assert_eq!(actor.cues, [Cue::Jump, Cue::Land, Cue::EnterWater, Cue::LeaveWater]);

    let standing = actor.place("foot.l").y;
    for (speed, clip) in [(WALK_SPEED, "walk"), (RUN_SPEED, "run")] {
        actor.movement = forward(speed);
        actor.play(2.0);
        let cycle = FIGURE.clips()[FIGURE.clip_index(clip).unwrap()].duration();
        let mut sides = Vec::new();
        for _ in 0..(10.0 * cycle / STEP) as usize {
            actor.step();
            if let [Cue::Footstep(side)] = *actor.director.cues() {
                let foot = actor.place(if side == Side::Left { "foot.l" } else { "foot.r" });
                assert!(foot.y < standing + 0.08 && foot.z > 0.0, "{clip}: {foot}");
                sides.push(side);
            }
        }
        assert!(sides.len().abs_diff(20) <= 1 && sides.windows(2).all(|it| it[0] != it[1]));
    }
}

#[test]
fn the_legs_leave_an_attack_to_run_and_the_arms_go_on() {
    let (mut runner, mut stander) = (Actor::new(), Actor::new());
    for actor in [&mut runner, &mut stander] {
        actor.director.attack(Weapon::OneHanded);
        actor.play(0.2);
    }
    runner.movement = forward(RUN_SPEED);
    let arm = FIGURE.skeleton().find("upper_arm.r").unwrap();
    for _ in 0..15 {
        assert_eq!(runner.step(), stander.step());
        let [a, b] = [&runner, &stander].map(|actor| actor.pose().joint(arm).rotation);
        assert!(a.dot(b).abs() > 1.0 - 1e-5, "{a} and {b}");
    }
    assert_eq!((runner.clips()[1], stander.clips()), ("sword_attack", ["sword_attack", ""]));
    assert_eq!((runner.play(3.0).last(), runner.clips()), (Some(&Act::Run), ["run", ""]));
}

#[test]
fn a_missing_clip_falls_back_and_with_no_answer_the_last_stays() {
    let missing = [Act::Attack(Weapon::Polearm), Act::Stun, Act::Jump, Act::Air, Act::Loot];
    let builder = missing.into_iter().fold(Repertoire::builder(), |it, act| it.act(act, [""; 0]));
    let builder = builder.emote("grovel", "kneel", true);
    let mut actor = Actor::with(builder.probe(FIGURE.skeleton(), FIGURE.clips()).unwrap());
    assert!(!actor.director.loot() && actor.director.attack(Weapon::Polearm));
    assert_eq!((actor.step(), actor.clips()[0]), (missing[0], "two_handed_attack"));
    actor.director.set_stunned(true);
    assert_eq!((actor.step(), actor.clips()[0]), (Act::Stun, "combat_idle"));
    actor.director.set_stunned(false);
    assert!(actor.director.emote("grovel"));
    actor.movement = forward(RUN_SPEED);
    actor.play(2.0);
    actor.movement = actor.movement.airborne(true).vertical_speed(-3.0);
    assert_eq!((actor.play(1.0), actor.clips()[0]), (vec![Act::Run], "run"));

    let wrong = Repertoire::builder().act(Act::Hit, ["hitt"]);
    let error = wrong.probe(FIGURE.skeleton(), FIGURE.clips()).unwrap_err().to_string();
    assert!(error.contains("\"hitt\"") && error.contains("\"hit\""), "{error}");
    assert!(Repertoire::probe(PUPPET.skeleton(), PUPPET.clips()).is_err());
}

fn meddle(actor: &mut Actor, random: &mut Random) {
    let (director, flag) = (&mut actor.director, random.below(4) == 0);
    match random.below(60) {
        0 => director.set_ride(flag.then_some(Ride::Flight)),
        1 => director.set_stunned(flag),
        2 => director.set_channelling(flag),
        3 => director.set_in_combat(flag),
        4 => director.set_swimming(flag),
        5 => director.set_stealthy(flag),
        6 => director.set_posture(Some(if flag { Posture::Kneel } else { Posture::Sit })),
        7 => _ = director.hit(),
        8 => _ = director.attack(Weapon::TwoHanded),
        9 => _ = director.emote("cheer"),
        10 => actor.movement = forward(random.between(-2.0..7.0) * f32::from(!flag)),
        11 => {
            actor.movement =
                actor.movement.airborne(flag).vertical_speed(random.between(-3.0..3.0));
        }
        _ => {}
    }
}

#[test]
fn any_history_restores_bit_for_bit_allocates_nothing_and_settles() {
    for seed in 0..20 {
        let (mut actor, mut random) = (Actor::new(), Random::new(seed));
        for _ in 0..300 {
            meddle(&mut actor, &mut random);
            actor.step();
        }
        let mut copy = Actor { movement: actor.movement, ..Actor::new() };
        let stored = serde_json::to_string(&actor.director.snapshot()).unwrap();
        copy.director.restore(&serde_json::from_str(&stored).unwrap()).unwrap();
        copy.animator.restore(&actor.animator.snapshot()).unwrap();
        for _ in 0..300 {
            meddle(&mut copy, &mut random.clone());
            meddle(&mut actor, &mut random);
            let Actor { director, animator, movement, .. } = &mut actor;
            let heap = allocation_counter::measure(|| director.advance(animator, movement, STEP));
            assert_eq!((copy.step(), heap.count_total), (actor.director.act(), 0));
            assert!(copy.pose() == actor.pose() && copy.director.cues() == actor.director.cues());
        }

        actor.director.set_dead(true);
        assert_eq!((actor.play(4.0), actor.clips()), (vec![Act::Death], ["death", ""]));
        let director = &mut actor.director;
        director.set_ride(None);
        for set in [Director::set_dead, Director::set_stunned, Director::set_channelling] {
            set(director, false);
        }
        for set in [Director::set_in_combat, Director::set_swimming, Director::set_stealthy] {
            set(director, false);
        }
        actor.movement = Movement::default();
        actor.play(4.0);
        assert_eq!((actor.step(), actor.clips()), (Act::Idle, ["idle", ""]));
    }
}

#[test]
fn a_rider_moves_as_its_mount_does_and_a_passenger_stands() {
    let mut app = game();
    let carrier = app.context.world.spawn((Transform::IDENTITY,));
    let carried = [Some(Ride::Ground), None].map(|ride| {
        let mut director = Director::new(Arc::clone(&REPERTOIRE));
        director.set_ride(ride);
        let character = Character::from(director.animator(0));
        app.context.world.spawn((Transform::IDENTITY, Parent::new(carrier), character, director))
    });
    for _ in 0..30 {
        app.context.world.get::<&mut Transform>(carrier).unwrap().translation.z += 5.0 * STEP;
        run(&mut app, 1);
    }
    let acts = carried.map(|it| app.context.world.get::<&Director>(it).unwrap().act());
    assert_eq!(acts, [Act::MountRun, Act::Idle]);
}

#[test]
fn mounting_and_dismounting_are_no_sprint_and_a_walking_mount_is_sat_at_ease() {
    let mut app = game();
    let mount = app.context.world.spawn((Transform::from_xyz(1.0, 0.0, 0.0),));
    let rider = spawn_directed(&mut app);
    let acts = |app: &mut App, speed: f32| {
        let mut acts = Vec::from_iter((0..30).map(|_| {
            app.context.world.get::<&mut Transform>(mount).unwrap().translation.z += speed * STEP;
            run(app, 1);
            app.context.world.get::<&Director>(rider).unwrap().act()
        }));
        acts.dedup();
        acts
    };
    assert_eq!(acts(&mut app, 0.0), [Act::Idle]);
    app.context.world.insert_one(rider, Parent::new(mount)).unwrap();
    app.context.world.get::<&mut Director>(rider).unwrap().set_ride(Some(Ride::Ground));
    assert_eq!(acts(&mut app, 1.4), [Act::MountIdle]);
    app.context.world.remove_one::<Parent>(rider).unwrap();
    app.context.world.get::<&mut Director>(rider).unwrap().set_ride(None);
    assert_eq!(acts(&mut app, 0.0), [Act::Idle]);
}

fn spawn_directed(app: &mut App) -> Entity {
    let director = Director::new(Arc::clone(&REPERTOIRE));
    let (character, body) = (Character::from(director.animator(0)), Arc::clone(&FIGURE));
    app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(body), character, director))
}

#[test]
fn a_runner_saved_in_one_game_goes_on_bit_for_bit_in_another() {
    let [mut first, mut second] = [game(), game()];
    let [runner, copy] = [&mut first, &mut second].map(spawn_directed);
    let stride = |app: &mut App, entity| {
        app.context.world.get::<&mut Transform>(entity).unwrap().translation.z += 3.0 * STEP;
        run(app, 1);
        app.context.world.get::<&ModelInstance>(entity).unwrap().pose().clone()
    };
    (0..20).for_each(|_| _ = stride(&mut first, runner));
    type Saved<'a> = (&'a mut Transform, &'a mut Character, &'a mut Director);
    let from = first.context.world.query_one_mut::<Saved<'_>>(runner).unwrap();
    let to = second.context.world.query_one_mut::<Saved<'_>>(copy).unwrap();
    let stored = serde_json::to_string(&from.1.snapshot()).unwrap();
    *to.0 = *from.0;
    to.1.restore(&serde_json::from_str(&stored).unwrap()).unwrap();
    to.2.restore(&from.2.snapshot()).unwrap();
    assert!((0..30).all(|_| stride(&mut first, runner) == stride(&mut second, copy)));
}

#[test]
fn a_posture_that_is_asked_for_on_the_way_is_taken_at_the_stop() {
    let mut actor = Actor { movement: forward(WALK_SPEED), ..Actor::new() };
    actor.step();
    actor.director.set_posture(Some(Posture::Sit));
    assert_eq!(actor.play(0.3), [Act::Walk]);
    actor.movement = forward(0.0);
    assert_eq!(actor.step(), Act::Lower(Posture::Sit));
}

#[test]
fn a_retuned_director_keeps_its_stride_and_its_attacks_take_turns_between_hits() {
    let mut actor = Actor { movement: forward(WALK_SPEED), ..Actor::new() };
    actor.play(1.3);
    let (mut unchanged, clips) = (actor.clone(), ["sword_attack", "throw_attack"]);
    let builder = Repertoire::builder().act(Act::Attack(Weapon::OneHanded), clips);
    actor.director.retune(builder.probe(FIGURE.skeleton(), FIGURE.clips()).unwrap());
    assert!(actor.step() == unchanged.step() && actor.pose() == unchanged.pose());
    for clip in clips.repeat(2) {
        assert!(actor.director.attack(Weapon::OneHanded));
        actor.step();
        assert_eq!(actor.clips()[1], clip);
        actor.director.hit();
        actor.play(2.0);
    }
}

#[test]
fn with_no_backward_clip_the_walk_plays_in_reverse() {
    let builder = Repertoire::builder().act(Act::Backward, [""; 0]);
    let mut actor = Actor::with(builder.probe(FIGURE.skeleton(), FIGURE.clips()).unwrap());
    actor.movement = forward(-WALK_SPEED);
    actor.play(1.0);
    let places = Vec::from_iter((0..120).map(|_| (actor.step(), actor.place("foot.l").z).1));
    let mut speeds = Vec::from_iter(places.windows(2).map(|it| (it[1] - it[0]) / STEP));
    speeds.sort_by(f32::total_cmp);
    // The foot is down for over half of the time, and then passes under the body to the front.
    assert!((speeds[90] - WALK_SPEED).abs() < 0.15, "{}", speeds[90]);
}

#[test]
fn the_figure_has_a_clip_of_its_own_for_every_act() {
    let directed = REPERTOIRE.graph();
    assert_eq!(directed.warnings(), []);
    let postures = [Posture::Sit, Posture::Kneel, Posture::Sleep].into_iter();
    let postures = postures.flat_map(|it| [Act::Lower(it), Act::Rest(it), Act::Rise(it)]);
    let weapons = {
        use Weapon::*;
        [Unarmed, OneHanded, TwoHanded, Polearm, Bow, Crossbow, Gun, Thrown].map(Act::Attack)
    };
    let others = {
        use Act::*;
        [MountIdle, MountRun, Flight, Taxi, Stun, Hit, Cast, Channel, Charge, CombatIdle, Loot]
            .into_iter()
            .chain([Death, Jump, Air, Land, SwimIdle, Swim, StealthIdle, StealthWalk, StealthRun])
    };
    for act in postures.chain(weapons).chain(others) {
        assert_eq!(REPERTOIRE.shown_for(act), Some(act));
    }
    assert_eq!(REPERTOIRE.emotes().collect::<Vec<_>>(), ["wave", "bow", "cheer", "point", "dance"]);
}

#[test]
fn real_rigs_are_probed() {
    let library = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
    let acts = [Act::Attack(Weapon::Polearm), Act::Attack(Weapon::Bow), Act::Channel, Act::Swim];
    let acts = acts.into_iter().chain([Act::Rest(Posture::Sleep), Act::Charge, Act::Flight]);
    for (file, expected) in [
        (
            "kaykit/adventurers/Knight.glb",
            "2H_Melee_Attack_Stab 2H_Ranged_Shoot Spellcasting Walking_A Lie_Idle Running_A \
             Sit_Chair_Idle",
        ),
        (
            library,
            "Sword_Attack Pistol_Shoot Spell_Simple_Idle_Loop Swim_Fwd_Loop - Sprint_Loop Driving_Loop",
        ),
    ] {
        let Some(model) = pack_model("real_rigs_are_probed", file) else { return };
        let repertoire = Repertoire::probe(model.skeleton(), model.clips()).unwrap();
        let first = |act| repertoire.clips(act).first().map_or("-", String::as_str);
        assert_eq!(acts.clone().map(first).collect::<Vec<_>>().join(" "), expected);
    }
}
