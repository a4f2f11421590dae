//! Every action of the built-in sprites, or of a file of your own, under a turning camera.

use crate::stage::{add_controls, aim_camera};
use bunraku::{
    STEP,
    prelude::*,
    render::{
        PostSettings, Projection, ShadowSettings, SkyKind, SkySettings, SunSettings, ToneCurve,
    },
};
use bunraku_sprites::{
    Flight, Held, Sprite, SpritePlace, SpriteSet, SpriteSetBuilder, Sprites,
    builtin::{Adventurer, Item},
};
use bunraku_ui::{GameUi, Ui};
use std::{f32::consts::TAU, sync::Arc};

/// Metres. At 32 texels a metre, a texel is then a pixel of a picture that is 360 high.
const VIEW_HEIGHT: f32 = 11.25;
/// The camera's distance for each metre of its view's height.
const REACH: f32 = 2.0;
/// Metres from each ring of stands to the next. Rings look alike from every side.
const RING_GAP: f32 = 3.2;
const STAND: Vec3 = Vec3::new(0.9, 0.2, 0.9);
/// Ticks between two plays of an action that ends.
const REST: u32 = 24;
const TEAMS: [&str; 5] = ["blue", "red", "green", "violet", "gold"];

/// Who shows an action, where it is not the squire with empty hands.
const CASTING: [(&[&str], Adventurer); 3] = [
    (&["slash", "guard", "walk", "kneel", "hurt", "land"], Adventurer::Knight),
    (&["charge", "cast", "float", "revive", "cheer"], Adventurer::Mage),
    (&["bow_high", "bow_mid", "bow_low", "idle", "take_off"], Adventurer::Ranger),
];

struct SheetSettings {
    file: String,
    scale: f32,
    turn: f32,
}

impl Default for SheetSettings {
    fn default() -> Self {
        Self { file: String::new(), scale: 1.0, turn: TAU / 24.0 }
    }
}

impl Section for SheetSettings {
    const NAME: &str = "sheet";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::text("file", &mut self.file).about("A sprite file to show instead"),
            Field::number("scale", &mut self.scale, 0.05..=8.0).about("Of that file's texels"),
            Field::number("turn", &mut self.turn, -3.0..=3.0)
                .unit("radians a second")
                .about("How fast the camera goes round"),
        ]
    }
}

/// Plays one action again and again.
struct Performer {
    action: String,
    label: String,
    /// The ticks from one start to the next.
    period: u32,
    is_in_water: bool,
}

/// What it throws or catches, and the one that it has now.
struct Juggler {
    item: Item,
    set: Arc<SpriteSet>,
    prop: Option<Entity>,
}

pub(crate) fn scene() -> Scene {
    Scene::new("sprites", "Every action of the built-in sprites, under a turning camera", |app| {
        let settings = &mut app.context.settings;
        let post = settings.get_mut::<PostSettings>();
        (post.anti_aliasing, post.bloom, post.tone_curve) = (false, 0.0, ToneCurve::Linear);
        let sky = settings.get_mut::<SkySettings>();
        (sky.kind, sky.color) = (SkyKind::Uniform, Vec3::new(0.04, 0.055, 0.11));
        settings.get_mut::<SunSettings>().elevation = 1.0;
        settings.get_mut::<ShadowSettings>().cascades = 1;
        add_controls(app, Button::Space)?;
        app.add_module(Sprites)?
            .add_module(Ui)?
            .add_settings::<SheetSettings>()?
            .add_system(Stage::Input, System::exclusive("turn the camera", turn_camera))
            .add_system(Stage::Gameplay, System::exclusive("perform", perform))
            .add_system(Stage::Attach, System::new("name the actions", label))
            .on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let SheetSettings { file, scale, .. } = game.settings.get();
    let units = if file.is_empty() {
        spawn_fighters(game)?
    } else {
        let (set, scale) = (SpriteSetBuilder::import(file)?.build()?, *scale);
        let unit = |action| spawn_unit(game, Sprite::new(&set).with_scale(scale), action, None);
        set.sequence_names().map(unit).collect::<Result<_>>()?
    };

    let stand = |color| -> Result<_> {
        let material = Material::colored(color).with_roughness(1.0);
        Ok(Arc::new(Model::from_mesh("stand", MeshData::cuboid(STAND).build()?, material)))
    };
    let (turf, water) = (stand(Vec3::new(0.2, 0.38, 0.14))?, stand(Vec3::new(0.08, 0.36, 0.6))?);
    let mut radius = 0.0_f32;
    for (unit, place) in units.iter().zip(places(units.len())) {
        let is_in_water = game.world.get::<&Performer>(*unit).is_ok_and(|it| it.is_in_water);
        let model = ModelInstance::new(Arc::clone(if is_in_water { &water } else { &turf }));
        game.world.spawn((Transform::from_translation(place - Vec3::Y * STAND.y / 2.0), model));
        game.world.insert_one(*unit, SpritePlace::new(place, 0.0)).map_err(Error::other)?;
        radius = radius.max(place.length());
    }
    // Whole factors keep the texels square.
    let share = (radius + 1.2) / (3.0 * RING_GAP);
    let height = VIEW_HEIGHT * if share < 0.5 { 0.5 } else { share.ceil() };
    let orbit = OrbitCamera::new(Vec3::Y * 0.5, height * REACH).with_angles(-0.6, 0.56);
    game.world.spawn(aim_camera(&game.settings, orbit).bundle());
    turn_camera(game)
}

fn spawn_fighters(game: &mut Context) -> Result<Vec<Entity>> {
    let sets = Adventurer::ALL.iter().map(|it| Ok((*it, it.set()?))).collect::<Result<Vec<_>>>()?;
    let items = Item::ALL.iter().map(|it| Ok((*it, it.set()?))).collect::<Result<Vec<_>>>()?;
    let dry = set_of(&sets, Adventurer::Squire).sequence_names().map(|action| (action, None));
    let wet = ["idle", "walk"].map(|action| (action, Some("water")));

    let mut units = Vec::new();
    for ((action, variant), team) in dry.chain(wet).zip(TEAMS.iter().cycle()) {
        let cast = CASTING.iter().find(|(actions, _)| actions.contains(&action));
        let fighter = cast.filter(|_| variant.is_none()).map(|(_, fighter)| *fighter);
        let body = Sprite::new(set_of(&sets, fighter.unwrap_or(Adventurer::Squire)));
        let unit = spawn_unit(game, body.with_palette(team)?, action, variant)?;
        for item in fighter.iter().flat_map(|it| it.items()).filter(|it| **it != Item::Arrow) {
            let sprite = Sprite::new(set_of(&items, *item)).with_palette(team)?;
            game.world.spawn((sprite, Held::new(unit, item.point())));
        }
        let item = match action {
            "quick_throw" | "stone_throw" => Some(Item::Stone),
            "catch" | "carry" => Some(Item::Orb),
            _ => action.starts_with("bow").then_some(Item::Arrow),
        };
        if let Some(item) = item {
            let juggler = Juggler { item, set: Arc::clone(set_of(&items, item)), prop: None };
            game.world.insert_one(unit, juggler).map_err(Error::other)?;
        }
        units.push(unit);
    }
    Ok(units)
}

fn set_of<T: PartialEq>(sets: &[(T, Arc<SpriteSet>)], wanted: T) -> &Arc<SpriteSet> {
    &sets.iter().find(|(it, _)| *it == wanted).expect("the list has them all").1
}

fn spawn_unit(
    game: &mut Context,
    sprite: Sprite,
    action: &str,
    variant: Option<&str>,
) -> Result<Entity> {
    let mut sprite = sprite.unlit().playing(action)?;
    sprite.set_variant(variant)?;
    let performer = Performer {
        action: action.into(),
        label: variant.map_or(action.into(), |variant| format!("{action}, {variant}")),
        period: sprite.set().duration(action)? + REST,
        is_in_water: variant.is_some(),
    };
    Ok(game.world.spawn((sprite, performer)))
}

/// Rings from the inside out. The last spreads what is left evenly.
fn places(count: usize) -> Vec<Vec3> {
    let (mut places, mut radius) = (Vec::new(), if count > 1 { RING_GAP * 0.6 } else { 0.0 });
    while places.len() < count {
        let in_ring = ((TAU * radius / RING_GAP).round() as usize).clamp(1, count - places.len());
        places.extend((0..in_ring).map(|index| {
            let (sine, cosine) = libm::sincosf(TAU * index as f32 / in_ring as f32 + radius);
            Vec3::new(sine, 0.0, cosine) * radius
        }));
        radius += RING_GAP;
    }
    places
}

fn turn_camera(game: &mut Context) -> Result<()> {
    let speed = game.settings.get::<SheetSettings>().turn;
    let turn = if game.clocks.is_paused() { 0.0 } else { speed * STEP };
    for (orbit, camera) in game.world.query_mut::<(&mut OrbitCamera, &mut Camera)>() {
        orbit.yaw += turn;
        let (height, far) = (orbit.distance / REACH, orbit.distance * 2.0);
        camera.projection = Projection::Orthographic { height, far };
    }
    Ok(())
}

fn perform(game: &mut Context) -> Result<()> {
    let (now, mut props) = (game.clocks.steps(), Vec::new());
    let units = game.world.query_mut::<(Entity, &Performer, &mut Sprite)>();
    for (unit, performer, sprite) in units {
        let has_ended = sprite.is_finished() || sprite.action() != performer.action;
        let starts = has_ended && now.is_multiple_of(performer.period.into());
        if starts {
            sprite.play(&performer.action)?;
        }
        let waits_to_grab = performer.action == "stone_throw";
        let takes = if waits_to_grab { sprite.raised("grab") } else { starts || now <= 1 };
        if takes {
            props.push(unit);
        }
    }
    props.into_iter().try_for_each(|unit| hand_over(game, unit))?;
    for (flight, sprite) in game.world.query_mut::<(&Flight, &mut Sprite)>() {
        sprite.set_visible(!flight.has_landed());
    }
    Ok(())
}

/// Gives a juggler a new prop in place of the last.
fn hand_over(game: &mut Context, unit: Entity) -> Result<()> {
    let query = game.world.query_one_mut::<(&Performer, &SpritePlace, &Juggler)>(unit);
    let Ok((performer, place, juggler)) = query else { return Ok(()) };
    let ahead = |metres: f32, up: f32| place.position + Vec3::new(0.0, up, metres);
    let held = Held::new(unit, juggler.item.point());
    let held = match performer.action.as_str() {
        "bow_high" => held.shot_at(ahead(1.7, 1.9), 0.05, 12),
        "bow_mid" => held.shot_at(ahead(2.0, 0.4), 0.05, 12),
        "bow_low" => held.shot_at(ahead(1.5, -0.6), 0.05, 12),
        "catch" => held.caught_in(13),
        "carry" => held,
        _ => held.thrown_at(ahead(2.0, 0.0), 0.5, 26),
    };
    let prop = (Sprite::new(&juggler.set).unlit(), SpritePlace::new(ahead(1.4, 1.6), 0.0), held);
    let (last, prop) = (juggler.prop, game.world.spawn(prop));
    game.world.get::<&mut Juggler>(unit).map_err(Error::other)?.prop = Some(prop);
    last.map_or(Ok(()), |last| game.world.despawn(last).map_err(Error::other))
}

fn label(game: &Context) {
    for (performer, place) in &mut game.world.query::<(&Performer, &SpritePlace)>() {
        let under_the_stand = place.position - Vec3::Y * 0.5;
        game.ui()
            .text(&performer.label)
            .text_size(14.0)
            .at_point(under_the_stand)
            .offset(0.0, 14.0);
    }
}
