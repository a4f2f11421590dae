//! A horde around a fighter, on a slope.

use crate::game::*;
use bunraku::anim::ground::HeightField;
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, STEP, prelude::*};
use bunraku_characters::Controller;
use bunraku_combat::{Abilities, Ability, Marker, Summoner};
use bunraku_combat::{Aura, Blow, Corpse, Fighter, Foe, Horde, Hordes};
use bunraku_crowd::{Crowd, Focus, Member, Promoted};
use std::sync::{Arc, LazyLock};

const CLEARING: f32 = 7.0;
const BUDGET: usize = 8;

/// Three balls on the samurai's skeleton, which are quick to bake and to draw.
static DUMMY: LazyLock<Foe> = LazyLock::new(|| {
    let skeleton = SAMURAI.model.skeleton();
    let mut builder = bunraku::assets::ModelBuilder::new("dummy", skeleton.clone());
    let material = builder.material(Material::colored(Vec3::new(0.1, 0.8, 0.3)).with_metallic(1.0));
    for (name, joint, size) in
        [("body", "spine", 0.5), ("hat", "head", 0.3), ("club", "hand.r", 0.2)]
    {
        let ball = builder.mesh(MeshData::sphere(size).build().unwrap());
        builder.rigid_part(name, skeleton.find(joint).unwrap(), ball, material);
    }
    let model = builder.build().unwrap().with_clips(SAMURAI.model.clips().iter().cloned());
    Foe::new(&Arc::new(model)).unwrap().severable(Material::default()).unwrap()
});

fn slopes(x: f32, z: f32) -> f32 {
    0.04 * x - 0.03 * z
}

/// With the hero's entity and the horde's.
fn siege(count: usize) -> (App, [Entity; 2]) {
    let mut app = App::new();
    app.add_module(Hordes).unwrap().add_module(Hordes).unwrap();
    app.context.ground = Arc::new(HeightField(slopes));
    app.context.settings.set("promotion.budget", &BUDGET.to_string()).unwrap();
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    app.context.world.insert_one(hero, Focus::new(CLEARING + 2.0)).unwrap();
    let horde = Horde::new(hero, count, &DUMMY, Aura::ember(), ["menace", "walk"]);
    let mut horde = horde.unwrap().with_part("hat", 0.0).with_part("club", 0.5);
    (horde.clearing, horde.challengers) = (CLEARING, 2);
    let horde = horde.spawn(&mut app.context).unwrap();
    (app, [hero, horde])
}

fn members(app: &mut App, horde: Entity) -> Vec<Member> {
    let crowd = get::<Crowd>(app, horde);
    crowd.ids().filter_map(|id| crowd.get(id)).collect()
}

fn promoted(app: &mut App) -> Vec<Entity> {
    app.context.world.query_mut::<Entity>().with::<(&Promoted, &Foe)>().into_iter().collect()
}

/// The distances of all members from a place over the ground, the least first.
fn distances(app: &mut App, horde: Entity, from: Vec3) -> Vec<f32> {
    let members = members(app, horde).into_iter();
    let mut all: Vec<_> = members.map(|it| (it.position - from).with_y(0.0).length()).collect();
    all.sort_by(f32::total_cmp);
    all
}

#[test]
#[ignore = "slow"]
fn a_horde_closes_in_loses_its_slain_and_follows_a_breakout() {
    let (mut app, [hero, horde]) = siege(300);
    run(&mut app, 1);
    assert!(
        distances(&mut app, horde, Vec3::ZERO)[0] > 1.4 * CLEARING && promoted(&mut app).is_empty()
    );
    run(&mut app, 900);
    let (all, ranks) = (members(&mut app, horde), distances(&mut app, horde, Vec3::ZERO));
    assert!(ranks[1] < 5.2 && ranks[2] > CLEARING - 1.0 && ranks[20] < CLEARING + 2.0, "{ranks:?}");
    let standing = get::<Crowd>(&mut app, horde).clip("menace").unwrap();
    for (index, it) in all.iter().enumerate() {
        let Vec3 { x, y, z } = it.position;
        assert!((y - slopes(x, z)).abs() < 0.02 && it.clip == standing, "{it:?}");
        assert!(ahead(it.yaw).dot(-it.position.normalize()) > 0.85, "{it:?}");
        assert!(all[..index].iter().all(|other| other.position.distance(it.position) > 0.55));
    }
    let armed = all.iter().filter(|it| it.hidden == all[0].hidden).count();
    assert!((120..180).contains(&armed) && promoted(&mut app).len() == BUDGET, "{armed}");

    // Each that falls makes room for another, and is no member any more.
    for slain in 1..=10 {
        let victim = promoted(&mut app)[0];
        Blow::CUT.remote().land(&mut app.context, victim, Vec3::Z).unwrap();
        run(&mut app, 10);
        assert!(has::<Corpse>(&app, victim) && get::<Crowd>(&mut app, horde).len() == 300 - slain);
    }
    run(&mut app, 400);
    assert!(app.context.world.query_mut::<&Corpse>().into_iter().next().is_none());
    assert_eq!((members(&mut app, horde).len(), promoted(&mut app).len()), (290, BUDGET));

    let away = Vec3::new(34.0, slopes(34.0, 0.0), 0.0);
    get::<Controller>(&mut app, hero).teleport(away);
    run(&mut app, 60);
    assert!(promoted(&mut app).is_empty() && members(&mut app, horde).len() == 290);
    run(&mut app, 2500);
    let ranks = distances(&mut app, horde, away);
    assert!(ranks[1] < 5.2 && ranks[2] > CLEARING - 1.0 && ranks[289] < 23.0, "{ranks:?}");

    get::<Horde>(&mut app, horde).count = 400;
    run(&mut app, 1);
    assert_eq!(members(&mut app, horde).len(), 390);
    get::<Horde>(&mut app, horde).count = 0;
    run(&mut app, 2);
    assert!(members(&mut app, horde).is_empty() && promoted(&mut app).is_empty());
    get::<Horde>(&mut app, horde).spacing = f32::NAN;
    assert!(app.advance(0.1).unwrap_err().to_string().contains("a spacing from 0.1 to 10"));
}

#[test]
#[ignore = "slow"]
fn a_far_member_can_be_marked_and_the_fist_fells_all_under_it() {
    let (mut app, [hero, horde]) = siege(120);
    app.add_module(Abilities).unwrap();
    app.context.settings.set("promotion.budget", "24").unwrap();
    app.context.world.remove_one::<Focus>(hero).unwrap();
    app.context.world.insert(hero, Summoner::new(hero).bundle()).unwrap();
    get::<Horde>(&mut app, horde).challengers = 0;
    run(&mut app, 420);
    let (before, aimed) = (members(&mut app, horde), 60);
    let spot = before[aimed].position;
    let eye = Transform::from_xyz(0.0, 14.0, 0.0).looking_at(spot + Vec3::Y, Vec3::Y);
    let camera = app.context.world.spawn((eye, Camera::default()));
    assert!(promoted(&mut app).is_empty());

    get::<Summoner>(&mut app, hero).press(Ability::Judgement);
    run(&mut app, 5);
    let candidate = get::<Marker>(&mut app, hero).candidate().unwrap();
    assert_eq!(get::<Promoted>(&mut app, candidate).member().index(), aimed);
    get::<Summoner>(&mut app, hero).mark();
    run(&mut app, 1);
    app.context.world.despawn(camera).unwrap();
    run(&mut app, 200);
    let under = before.iter().filter(|it| it.position.distance(spot) < 2.8).count();
    assert!(under > 3 && has::<Corpse>(&app, candidate), "{under}");
    assert_eq!((members(&mut app, horde).len(), promoted(&mut app).len()), (120 - under, 0));
}

/// Slashes into the ranks and runs on through them, at so many frames a second. `watch` sees each frame.
fn charge(frames: usize, mut watch: impl FnMut(&mut App, Entity)) -> App {
    let (mut app, [hero, horde]) = siege(120);
    // It would leave frames between steps, where a member's pose cannot be asked for.
    app.context.settings.set("combat.hit_stop", "0").unwrap();
    app.add_system(
        Stage::Gameplay,
        System::exclusive("charge", move |game| {
            let found = game.world.query_one_mut::<(&mut Controller, &mut Fighter)>(hero);
            let (body, fighter) = found.map_err(Error::other)?;
            body.steer(Vec3::Z * 5.0);
            if game.clocks.steps() < 360 && fighter.target("slash").is_some() {
                fighter.attack("slash")
            } else {
                Ok(())
            }
        }),
    );
    for _ in 0..12 * frames {
        app.advance(60.0 * f64::from(STEP) / frames as f64).unwrap();
        app.update_frame().unwrap();
        watch(&mut app, horde);
    }
    app
}

#[test]
#[ignore = "slow"]
fn a_charge_is_the_same_at_any_frame_rate_and_no_pose_jumps() {
    // By member: its place in the last frame, and how far its character's hands were from its own.
    let mut last = vec![None::<(Vec3, Option<f32>)>; 120];
    // The most that they ever differ, and that they and the place do as one takes over.
    let (mut ever, mut handover, mut changes) = (0.0_f32, Vec2::ZERO, [0; 2]);
    let hands = ["hand.l", "hand.r"].map(|it| SAMURAI.model.skeleton().find(it).unwrap());
    let mut own = ModelInstance::new(Arc::clone(&SAMURAI.model));
    let mut smooth = charge(60, |app, horde| {
        assert!(promoted(app).len() <= BUDGET);
        let (world, crowd) = (&app.context.world, app.context.world.get::<&Crowd>(horde).unwrap());
        for id in crowd.ids() {
            let mut place = crowd.position(id).unwrap();
            let gap = crowd.character(id).map(|character| {
                place = world.get::<&Transform>(character).unwrap().translation;
                *own.pose_mut() = crowd.pose(id).unwrap();
                own.resolve();
                let shown = world.get::<&ModelInstance>(character).unwrap();
                let hand = |body: &ModelInstance, it| body.joint_transform(it).unwrap().translation;
                hands
                    .map(|it| hand(&own, it).distance(hand(&shown, it)))
                    .into_iter()
                    .fold(0.0, f32::max)
            });
            ever = ever.max(gap.unwrap_or(0.0));
            let before = last[id.index()].replace((place, gap));
            if let Some((from, last_gap)) = before.filter(|it| it.1.is_some() != gap.is_some()) {
                changes[usize::from(gap.is_some())] += 1;
                handover = handover.max(Vec2::new(gap.or(last_gap).unwrap(), from.distance(place)));
            }
        }
    });
    println!("hands differ by {ever} m; at a handover, hands and places by {handover} m");
    // A step of the march is up to 3 cm. Foot placement and a crossfade move the hands a little.
    assert!(changes.iter().all(|it| *it >= 10), "{changes:?}");
    assert!(handover.x < 1e-3 && handover.y < 0.05 && ever < 0.1);
    assert!(smooth.context.world.query_mut::<&Crowd>().into_iter().all(|it| it.len() <= 117));
    assert_eq!(charge(7, |_, _| {}).state_hash(), smooth.state_hash());
}

#[test]
#[ignore = "slow"]
fn a_member_looks_as_its_foe_does_and_play_builds_no_pipeline() {
    let (mut app, [hero, horde]) = siege(1);
    let settings = "sky.kind=uniform sky.color=0.05,0.05,0.05 shadows.size=256 shadows.cascades=1 \
                    post.bloom=0 post.anti_aliasing=false promotion.budget=0 combat.spray=false";
    for (key, value) in settings.split_whitespace().filter_map(|it| it.split_once('=')) {
        app.context.settings.set(key, value).unwrap();
    }
    app.context.world.remove_one::<Fighter>(hero).unwrap();
    app.context.world.remove_one::<ModelInstance>(hero).unwrap();
    let camera = app.context.world.spawn(OrbitCamera::new(Vec3::ZERO, 3.2).bundle());
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut headless = Headless::new(app, &device, [64; 2]).unwrap();
    headless.capture().unwrap();
    let pipelines = device.usage().pipelines;

    run(&mut headless.app, 300);
    let place = members(&mut headless.app, horde)[0].position;
    get::<OrbitCamera>(&mut headless.app, camera).target = place + Vec3::Y;
    // The mean of how much redder than blue the picture is, and of its green.
    let mut look = |key, value| {
        headless.app.context.settings.set(key, value).unwrap();
        run(&mut headless.app, 1);
        let picture = headless.capture().unwrap();
        let mean = |of: fn(&[u8]) -> u8| {
            picture.pixels().chunks(4).map(|it| f32::from(of(it))).sum::<f32>() / (64.0 * 64.0)
        };
        Vec2::new(mean(|it| it[0].saturating_sub(it[2])), mean(|it| it[1]))
    };
    let impostor = look("crowd_detail.impostor_size", "96");
    let (mesh, foe) = (look("meshes.lod_error", "0"), look("promotion.budget", "1"));
    assert!(foe.x > 0.5 && (mesh / foe - 1.0).abs().max_element() < 0.03, "{mesh} for {foe}");
    // An impostor's few texels make a thicker rim.
    let (rim, rest) = (impostor / foe).into();
    assert!((0.8..2.5).contains(&rim) && (rest - 1.0).abs() < 0.03, "{impostor} for {foe}");

    let victim = promoted(&mut headless.app)[0];
    Blow::CUT.land(&mut headless.app.context, victim, Vec3::Z).unwrap();
    run(&mut headless.app, 20);
    headless.capture().unwrap();
    assert_eq!(device.usage().pipelines, pipelines);
    assert_eq!(device.audit().validation_messages(), 0);
}
