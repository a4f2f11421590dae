//! The horde, in which some carry a paper lantern on a pole.

use super::poser::Poser;
use super::{Cast, severable};
use crate::samurai::{StageSettings, hero};
use bunraku::anim::SkeletonBuilder;
use bunraku::anim::humanoid::Bone;
use bunraku::assets::{Image, ModelBuilder, TextureMap};
use bunraku::prelude::*;
use bunraku_combat::{Aura, FoeRing, Horde, Hordes};
use bunraku_crowd::{Focus, Promoted};
use bunraku_landscape::ContactShadow;
use std::sync::Arc;

/// The metres past the first rank within which members may be promoted.
const PROMOTED_DEPTH: f32 = 4.0;
/// From the small of the back to the lantern, in the model's space.
const POLE: [Vec3; 2] = [Vec3::new(0.0, 1.05, -0.17), Vec3::new(0.0, 2.3, -0.56)];

/// The settings `horde.*`.
struct HordeSettings {
    clearing: f32,
    spacing: f32,
    challengers: u32,
    lanterns: f32,
    lantern_color: Vec3,
}

/// On the horde: the share and the colour of the lanterns that it was raised with.
#[derive(PartialEq)]
struct Lanterns(f32, Vec3);

impl Section for HordeSettings {
    const NAME: &str = "horde";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("clearing", &mut self.clearing, 3.0..=100.0)
                .unit("metres")
                .about("The radius within the first rank"),
            Field::number("spacing", &mut self.spacing, 0.9..=10.0)
                .unit("metres")
                .about("Between neighbours in the first ranks"),
            Field::integer("challengers", &mut self.challengers, 0..=100)
                .about("How many step forward at once"),
            Field::number("lanterns", &mut self.lanterns, 0.0..=1.0)
                .rebuilds()
                .about("The share who carry a lantern"),
            Field::color("lantern_color", &mut self.lantern_color, 0.0..=100.0)
                .rebuilds()
                .about("The radiance of those lanterns"),
        ]
    }
}

pub(super) fn add_to(app: &mut App) -> Result<()> {
    let lantern_color = Vec3::new(3.2, 0.8, 0.12);
    let settings = HordeSettings {
        clearing: 12.0,
        spacing: 1.6,
        challengers: 4,
        lanterns: 0.18,
        lantern_color,
    };
    app.context.settings.add(settings)?;
    app.add_module(Hordes)?
        .add_system(Stage::Gameplay, System::exclusive("tend the horde", tend))
        .add_system(Stage::Follow, System::exclusive("shade the promoted", shade));
    Ok(())
}

/// Keeps the horde as the settings have it. There is none, and no cost, until they ask for one.
pub(in crate::samurai) fn tend(game: &mut Context) -> Result<()> {
    let count = game.settings.get::<StageSettings>().horde as usize;
    let &HordeSettings { clearing, spacing, challengers, lanterns, lantern_color } =
        game.settings.get();
    let lanterns = Lanterns(lanterns, lantern_color);
    let mut raised = game.world.query_mut::<(Entity, &Lanterns)>().into_iter();
    if let Some((outdated, _)) = raised.find(|it| *it.1 != lanterns) {
        game.world.despawn(outdated).map_err(Error::other)?;
    }
    let tune = |horde: &mut Horde| {
        (horde.count, horde.challengers) = (count, challengers as usize);
        (horde.clearing, horde.spacing) = (clearing, spacing);
    };
    if let Some(horde) = game.world.query_mut::<&mut Horde>().into_iter().next() {
        tune(horde);
    } else if count > 0 {
        let mut horde = raise(game)?;
        tune(&mut horde);
        game.world.insert_one(horde.quarry, Focus::new(0.0)).map_err(Error::other)?;
        let horde = horde.spawn(game)?;
        game.world.insert_one(horde, lanterns).map_err(Error::other)?;
    }
    for focus in game.world.query_mut::<&mut Focus>().with::<&FoeRing>() {
        focus.radius = clearing + PROMOTED_DEPTH;
    }
    Ok(())
}

fn raise(game: &Context) -> Result<Horde> {
    let (foes, settings) =
        (Arc::clone(&game.single::<Cast>()?.foes), game.settings.get::<HordeSettings>());
    let foe = severable(&Arc::new(with_lantern(&foes.model, settings.lantern_color)?))?;
    let horde = Horde::new(hero::find(game)?, 0, &foe, Aura::ember(), ["menace", "walk"])?;
    let horde = foes.hidden.iter().fold(horde, |horde, part| horde.with_part(*part, 0.0));
    Ok(horde.with_part("lantern", settings.lanterns))
}

fn with_lantern(model: &Model, color: Vec3) -> Result<Model> {
    let rest = Poser::new(model);
    let back = [Bone::Chest, Bone::Spine].into_iter().find_map(|it| rest.humanoid.joint(it));
    let back = back.unwrap_or(rest.joint(Bone::Hips));
    let (way, length) = (POLE[1] - POLE[0]).normalize_and_length();
    let pole = Transform::from_translation(POLE[0].midpoint(POLE[1]))
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, way));
    let paper = pole.with_translation(POLE[1]).with_scale(Vec3::new(1.0, 1.3, 1.0));
    let dark = Material::colored(Vec3::splat(0.02));
    let pieces = [
        (pole, MeshData::cuboid(Vec3::new(0.022, length + 0.44, 0.022)), dark),
        (paper, MeshData::sphere(0.14), ribbed_paper(color)?),
    ];

    let mut skeleton = SkeletonBuilder::new();
    for (place, ..) in &pieces {
        let on_the_back = rest.posed.joint(back).inverse() * place.to_affine();
        skeleton.joint("lantern", None, Transform::from_affine(on_the_back));
    }
    let mut builder = ModelBuilder::new("lantern", skeleton.build().map_err(Error::other)?);
    for (joint, (_, mesh, material)) in pieces.into_iter().enumerate() {
        let (mesh, material) = (builder.mesh(mesh.build()?), builder.material(material));
        builder.rigid_part("lantern", joint, mesh, material);
    }
    Ok(model.clone().with_prop(&builder.build()?, model.skeleton().name(back))?)
}

/// For a sphere: brightest about its middle, with dark ribs and a cap at each pole.
fn ribbed_paper(color: Vec3) -> Result<Material> {
    const ROWS: u32 = 64;
    let row = |row: u32| {
        let off_middle = ((2 * row + 1) as f32 / ROWS as f32 - 1.0).abs();
        let rib = if row.is_multiple_of(5) { 0.6 } else { 1.0 };
        let glow =
            if off_middle < 0.62 { rib * (1.0 - 1.4 * off_middle * off_middle) } else { 0.0 };
        let level = (255.0 * glow) as u8;
        [level, level, level, u8::MAX]
    };
    let mut paper = Material::colored(Vec3::splat(0.02)).with_emissive(color);
    let bands = Image::new(1, ROWS, (0..ROWS).flat_map(row).collect())?;
    paper.emissive_map = Some(TextureMap::new(Arc::new(bands)));
    Ok(paper)
}

/// Members have no contact shadows, so those of the promoted fade in and out.
fn shade(game: &mut Context) -> Result<()> {
    let bare = game.world.query_mut::<Entity>().with::<&Promoted>().without::<&ContactShadow>();
    for entity in Vec::from_iter(bare) {
        game.world.insert_one(entity, ContactShadow::default()).map_err(Error::other)?;
    }
    for (promoted, shadow) in game.world.query_mut::<(&Promoted, &mut ContactShadow)>() {
        shadow.strength = promoted.presence();
    }
    Ok(())
}
