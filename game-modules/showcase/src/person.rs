//! One person from close by, with every option as a setting.

use crate::stage::{Backdrop, spawn_camera};
use bunraku::{
    prelude::*,
    render::{MeshSettings, ShadowSettings},
};
use bunraku_people::{
    Age, Appearance, Body, ClipLibrary, Glasses, Hair, Hat, LoadingPeople, Outfit, People, Person,
    Posture, Side,
};

pub(crate) const BODIES: &[(&str, Body)] = &[
    ("procedural", Body::Procedural),
    ("authored", Body::Authored),
    ("fine", Body::AuthoredFine),
    ("finest", Body::AuthoredFinest),
];
const AGES: &[(&str, Age)] = &[("adult", Age::Adult), ("child", Age::Child)];
const OUTFITS: &[(&str, Outfit)] = &[
    ("shirt", Outfit::Shirt),
    ("rash_guard", Outfit::RashGuard),
    ("casual", Outfit::Casual),
    ("trunks", Outfit::Trunks),
    ("one_piece", Outfit::OnePiece),
    ("two_piece", Outfit::TwoPiece),
    ("jeans", Outfit::Jeans),
    ("sport", Outfit::Sport),
    ("elegant", Outfit::Elegant),
];
const HAIRS: &[(&str, Hair)] = &[
    ("bald", Hair::Bald),
    ("cropped", Hair::Cropped),
    ("short", Hair::Short),
    ("long", Hair::Long),
];
const HATS: &[(&str, Hat)] = &[("none", Hat::None), ("cap", Hat::Cap), ("sun", Hat::Sun)];
const GLASSES: &[(&str, Glasses)] =
    &[("none", Glasses::None), ("clear", Glasses::Clear), ("dark", Glasses::Dark)];
const POSTURES: &[(&str, &Posture)] = &[
    ("stand", &Posture::Stand),
    ("walk", &Posture::Walk),
    ("run", &Posture::Run),
    ("wave", &Posture::Wave),
    ("crouch", &Posture::Crouch),
    ("kneel", &Posture::Kneel),
    ("sit", &Posture::Sit),
    ("volleyball", &Posture::Volleyball),
    ("lie_face_up", &Posture::LieFaceUp),
    ("lie_face_down", &Posture::LieFaceDown),
];

struct PersonSettings {
    body: Body,
    /// A height of 0 is the average for the age and the sex.
    appearance: Appearance,
    features: Vec3,
    posture: &'static Posture,
    clip_from: String,
    clip: String,
    expression: String,
    tempo: f32,
    gaze: Vec2,
    /// Each is off at 0,0,0.
    look_at: Vec3,
    hands: [Vec3; 2],
    palms: [Vec3; 2],
    portrait: bool,
    focus: Vec3,
}

impl Default for PersonSettings {
    fn default() -> Self {
        let mut appearance = Appearance::man();
        appearance.height = 0.0;
        Self {
            body: Body::Authored,
            appearance,
            features: Vec3::ONE,
            posture: &Posture::Stand,
            clip_from: String::new(),
            clip: "0".to_owned(),
            expression: "neutral".to_owned(),
            tempo: 1.0,
            gaze: Vec2::ZERO,
            look_at: Vec3::ZERO,
            hands: [Vec3::ZERO; 2],
            palms: [Vec3::ZERO; 2],
            portrait: false,
            focus: Vec3::ZERO,
        }
    }
}

impl Section for PersonSettings {
    const NAME: &str = "person";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let (look, [left_hand, right_hand]) = (&mut self.appearance, &mut self.hands);
        let [left_palm, right_palm] = &mut self.palms;
        let point = |name, value| Field::vector(name, value, -100.0..=100.0).unit("metres");
        let color = |name, value| Field::vector(name, value, 0.0..=1.0).about("Linear");
        vec![
            Field::choice("body", &mut self.body, BODIES)
                .about("All but the procedural one need the pack makehuman"),
            Field::choice("age", &mut look.age, AGES),
            Field::number("sex", &mut look.sex, 0.0..=1.0).about("From female to male"),
            Field::number("build", &mut look.build, 0.0..=1.0)
                .about("Slim is 0.1, regular 0.5 and bigger 0.95"),
            Field::number("muscle", &mut look.muscle, 0.0..=1.0),
            Field::number("height", &mut look.height, 0.0..=2.1)
                .unit("metres")
                .about("0 is the average"),
            Field::vector("features", &mut self.features, 0.0..=1.0)
                .about("The shares of the authored body's three sets of features"),
            Field::choice("outfit", &mut look.outfit, OUTFITS)
                .about("A child always gets a full top and shorts or trousers"),
            Field::toggle("shoes", &mut look.shoes),
            Field::choice("hair", &mut look.hair, HAIRS),
            Field::choice("hat", &mut look.hat, HATS),
            Field::choice("glasses", &mut look.glasses, GLASSES),
            color("skin_color", &mut look.skin_color),
            color("hair_color", &mut look.hair_color),
            color("eye_color", &mut look.eye_color),
            color("top_color", &mut look.top_color),
            color("bottom_color", &mut look.bottom_color),
            color("accent_color", &mut look.accent_color),
            Field::choice("posture", &mut self.posture, POSTURES),
            Field::text("clip_from", &mut self.clip_from)
                .about("A humanoid model or a BVH file, whose clip plays in place of the posture"),
            Field::text("clip", &mut self.clip).about("That clip's name or index"),
            Field::text("expression", &mut self.expression)
                .about("neutral, happy, surprised, focused, talking, or a file of the pack's"),
            Field::number("tempo", &mut self.tempo, 0.0..=10.0).about("0 holds the person still"),
            Field::number("gaze_yaw", &mut self.gaze.x, -0.5..=0.5).unit("radians"),
            Field::number("gaze_pitch", &mut self.gaze.y, -0.35..=0.35).unit("radians"),
            point("look_at", &mut self.look_at).about("Draws the head, unless it is 0,0,0"),
            point("left_hand", left_hand).about("Draws the wrist, unless it is 0,0,0"),
            point("right_hand", right_hand).about("Draws the wrist, unless it is 0,0,0"),
            point("left_palm", left_palm).about("The palm faces it, unless it is 0,0,0"),
            point("right_palm", right_palm).about("The palm faces it, unless it is 0,0,0"),
            Field::toggle("portrait", &mut self.portrait).about("Opens on the face"),
            point("focus", &mut self.focus).about("The camera opens on it, unless it is 0,0,0"),
        ]
    }
}

impl PersonSettings {
    fn appearance(&self) -> Appearance {
        let mut look = self.appearance;
        look.features = self.features.to_array();
        if look.height == 0.0 {
            let [woman, man] = [Appearance::woman().height, Appearance::man().height];
            let adult = woman + (man - woman) * look.sex;
            look.height = if look.age == Age::Child { Appearance::child().height } else { adult };
        }
        look
    }
}

/// The name of the clip that plays in place of the posture.
struct Borrowed(String);

pub(crate) fn scene() -> Scene {
    Scene::new("person", "One person from close by, with every option as a setting", |app| {
        app.add_module(Backdrop)?.add_module(People)?.add_settings::<PersonSettings>()?;
        app.context.settings.get_mut::<ShadowSettings>().far = 10.0;
        app.context.settings.get_mut::<MeshSettings>().lod_error = 0.1;
        app.add_system(Stage::Input, System::exclusive("follow the settings", follow_settings));
        app.on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let settings = game.settings.get::<PersonSettings>();
    let look = settings.appearance();
    let person = Person::new(look)?.with_seed(game.random.bits() as u32);
    // The body is built while the clip is read, and learns every posture that may be set later.
    let loading = LoadingPeople::start(game, [person.with_body(settings.body)])?;
    let entity = game.world.spawn((Transform::IDENTITY,));
    if !settings.clip_from.is_empty() {
        let source = game.assets.load_model(&settings.clip_from).wait()?;
        let name = source.clips()[source.clip_index(&settings.clip)?].name().to_owned();
        game.world
            .insert(entity, (ClipLibrary::new(source), Borrowed(name)))
            .map_err(Error::other)?;
    }
    game.world.insert_one(entity, loading.wait()?.remove(0)).map_err(Error::other)?;
    // In heights: the point to look at, and the distance. Then the pitch.
    let (target, distance, pitch) = match settings.posture {
        _ if settings.portrait => (Vec3::new(0.0, 0.925, 0.02), 0.45, 0.03),
        Posture::LieFaceUp => (Vec3::new(0.0, 0.05, -0.22), 2.0, 0.4),
        Posture::LieFaceDown => (Vec3::new(0.0, 0.05, 0.0), 2.0, 0.4),
        Posture::Sit => (Vec3::new(0.0, 0.25, -0.12), 1.5, 0.2),
        Posture::Kneel | Posture::Crouch => (Vec3::Y * 0.35, 1.6, 0.15),
        _ => (Vec3::Y * 0.53, 2.15, 0.08),
    };
    let target = given(settings.focus).unwrap_or(target * look.height);
    let orbit = OrbitCamera::new(target, distance * look.height);
    spawn_camera(game, orbit.with_angles(0.0, pitch));
    follow_settings(game)
}

fn given(point: Vec3) -> Option<Vec3> {
    (point != Vec3::ZERO).then_some(point)
}

fn follow_settings(game: &mut Context) -> Result<()> {
    let settings = game.settings.get::<PersonSettings>();
    for (person, borrowed) in game.world.query_mut::<(&mut Person, Option<&Borrowed>)>() {
        person.set_body(settings.body);
        person.set_appearance(settings.appearance())?;
        person.set_posture(
            borrowed.map_or(settings.posture.clone(), |it| Posture::Clip(it.0.clone())),
        );
        person.set_expression(settings.expression.as_str().into());
        person.set_tempo(settings.tempo);
        person.set_gaze(settings.gaze.x, settings.gaze.y);
        person.look_at(given(settings.look_at));
        for side in Side::BOTH {
            person.reach(side, given(settings.hands[side as usize]));
            person.face_palm(side, given(settings.palms[side as usize]));
        }
    }
    Ok(())
}
