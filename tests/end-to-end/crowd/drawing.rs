//! A member at the nearest level against a full character.

use super::pawn;
use crate::{
    packs::pack_folder,
    picture::Picture,
    rig::{Rig, Tangle},
    studio::{FIGURE, Studio, shape},
    terminal::Terminal,
};
use bunraku::{
    Random, STEP,
    anim::{Aabb, ClipBuilder, Interpolation, SkeletonBuilder},
    assets::{AlphaMode, ModelBuilder},
    prelude::*,
};
use bunraku_crowd::{ClipId, Crowd, CrowdError, Member};
use std::sync::Arc;

const SIDE: u32 = 900;
/// The pixels along the model's diagonal. The diagonal of a pixel is then 0.1% of that.
const MODEL_PIXELS: f32 = 1420.0;
const HEADING: f32 = 0.6;

/// Draws the crowd and the character in turn, close up, and fails if they lie a pixel apart.
/// The character must also be seen to differ once it is moved by 0.3% of its size.
#[track_caller]
fn assert_same(studio: &mut Studio, mut character: ModelInstance, what: &str) {
    let bounds = |it: &ModelInstance| Aabb::from_points(it.posed_vertices().into_iter().flatten());
    let size = bounds(&ModelInstance::new(character.model().clone())).size().length();
    character.resolve();
    let turn = Quat::from_rotation_y(HEADING);
    let target = turn * bounds(&character).center();
    studio.set("sky.color=0.3,0.4,0.5 shadows.cascades=0 meshes.lod_error=0");
    studio.sun(Vec3::new(-0.6, 1.0, 0.7), 2.5);
    let distance = SIDE as f32 / 2.0 / 0.4_f32.tan() * size / MODEL_PIXELS;
    studio.look(target + Vec3::new(0.3, 0.2, 1.0).normalize() * distance, target);

    let member = studio.capture();
    studio.clear();
    let entity = studio.world().spawn((Transform::from_rotation(turn), character));
    let (strays, covered) = strays(&member, &studio.capture());
    assert!(covered > 20_000, "{what}: it covers {covered} pixels");
    assert!(strays <= covered / 5000, "{what}: {strays} of {covered} pixels stray");

    studio.world().get::<&mut Transform>(entity).unwrap().translation.y += 0.003 * size;
    studio.headless.app.advance(0.05).unwrap();
    let (strays, _) = self::strays(&member, &studio.capture());
    assert!(strays > covered / 2000, "{what}: a shift shows in only {strays} of {covered} pixels");
    studio.clear();
}

/// The pixels of either picture that are unlike all within a pixel in the other, and those that
/// are not the sky.
fn strays(a: &Picture, b: &Picture) -> (usize, usize) {
    const LEVELS: u8 = 12;
    let lies_outside = |one: &Picture, other: &Picture, [x, y]: [u32; 2]| {
        let around: [_; 9] =
            std::array::from_fn(|i| other.bytes([x + i as u32 % 3 - 1, y + i as u32 / 3 - 1]));
        one.bytes([x, y]).into_iter().enumerate().any(|(channel, level)| {
            around.iter().all(|it| it[channel].saturating_add(LEVELS) < level)
                || around.iter().all(|it| it[channel].saturating_sub(LEVELS) > level)
        })
    };
    let [own, other] = [a, b].map(|picture| picture.0.pixels().as_chunks::<4>().0);
    let unlike = (0..SIDE * SIDE).filter(|index| own[*index as usize] != other[*index as usize]);
    let places = unlike.map(|index| [index % SIDE, index / SIDE]);
    let inner = places.filter(|it| it.iter().all(|side| (1..SIDE - 1).contains(side)));
    let strays = inner.filter(|it| lies_outside(a, b, *it) || lies_outside(b, a, *it)).count();
    let covered = own.iter().filter(|pixel| !matches!(pixel, [147..=151, 168..=172, 186..=190, _]));
    (strays, covered.count())
}

fn compare(
    studio: &mut Studio,
    model: &Arc<Model>,
    skinning: SkinningMethod,
    clip: &str,
    time: f32,
) {
    let mut crowd = Crowd::builder(model.clone()).clips([clip]).skinning(skinning).build().unwrap();
    let member = Member::new(Vec3::ZERO, crowd.clip(clip).unwrap());
    crowd.spawn(member.with_yaw(HEADING).with_time(time).with_speed(0.0)).unwrap();
    studio.world().spawn((crowd,));
    let mut character = ModelInstance::new(model.clone()).with_skinning(skinning);
    character.sample(clip, time).unwrap();
    assert_same(studio, character, &format!("{}, {skinning:?}", model.name()));
}

fn load(rig: &Rig) -> Arc<Model> {
    let terminal = Terminal::new();
    rig.write(&terminal);
    Arc::new(Model::load(terminal.path("rig.gltf")).unwrap())
}

#[test]
fn a_member_matches_a_character_with_twelve_influences_morphs_a_mirrored_prop_and_either_method() {
    let tangle = load(&Tangle { influences: 12, ..Tangle::default() }.build());
    pawn::studio([SIDE; 2], |studio| {
        compare(studio, &tangle, SkinningMethod::Linear, "move", 0.613);
        compare(studio, &tangle, SkinningMethod::DualQuaternion, "move", 1.377);
    });
}

/// The two poses are far apart, so mixing matrices instead of local poses would shrink the limbs.
#[test]
fn a_crossfade_matches_a_character_whose_poses_are_blended() {
    pawn::studio([SIDE; 2], |studio| {
        let builder = Crowd::builder(FIGURE.clone()).clips(["idle", "run"]);
        let mut crowd = builder.skinning(SkinningMethod::DualQuaternion).build().unwrap();
        let [idle, run] = ["idle", "run"].map(|name| crowd.clip(name).unwrap());
        let member = Member::new(Vec3::ZERO, idle).with_yaw(HEADING).with_time(0.31);
        let id = crowd.spawn(member).unwrap();
        let entity = studio.world().spawn((crowd,));
        let fade = |member: &mut Member| {
            member.play(run);
            (member.time, member.fade) = (0.2, 30.0 * STEP);
        };
        pawn::crowd(&studio.headless.app, entity).change(id, fade).unwrap();
        studio.headless.app.advance(13.4 * f64::from(STEP)).unwrap();

        let clocks = &studio.headless.app.context.clocks;
        let steps = clocks.steps() as f32 - 1.0 + clocks.step_fraction();
        let [mut from, mut to] = [(); 2].map(|()| ModelInstance::new(FIGURE.clone()));
        from.sample("idle", 0.31 + steps * STEP).unwrap();
        to.sample("run", 0.2 + steps * STEP).unwrap();
        let progress = steps / 30.0;
        from.pose_mut().blend(to.pose(), progress * progress * (3.0 - 2.0 * progress));
        assert_same(studio, from.with_skinning(SkinningMethod::DualQuaternion), "a crossfade");
    });
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn a_knight_a_fox_and_a_retargeted_clip_match_their_characters() {
    let Some(packs) = pack_folder() else { return };
    let load = |path| Arc::new(Model::load(packs.join(path)).unwrap());
    let (knight, fox) =
        (load("kaykit/adventurers/Knight.glb"), load("gltf/Fox/glTF-Binary/Fox.glb"));
    let lent = Arc::new(Model::clone(&FIGURE).with_clip_from(&knight, "Running_A").unwrap());
    pawn::studio([SIDE; 2], |studio| {
        compare(studio, &lent, SkinningMethod::Linear, "Running_A", 0.271);
        compare(studio, &knight, SkinningMethod::Linear, "Running_A", 0.271);
        compare(studio, &knight, SkinningMethod::DualQuaternion, "1H_Melee_Attack_Chop", 0.559);
        compare(studio, &fox, SkinningMethod::Linear, "Run", 0.444);
    });
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn the_last_of_all_the_knights_clips_in_one_bake_matches_its_character() {
    let Some(packs) = pack_folder() else { return };
    let knight = Arc::new(Model::load(packs.join("kaykit/adventurers/Knight.glb")).unwrap());
    let last = knight.clips().len() - 1;
    let mut crowd = Crowd::new(knight.clone()).unwrap();
    let member = Member::new(Vec3::ZERO, crowd.clip(last).unwrap()).with_yaw(HEADING);
    crowd.spawn(member.with_time(0.383).with_speed(0.0)).unwrap();
    pawn::studio([SIDE; 2], |studio| {
        studio.world().spawn((crowd,));
        let mut character = ModelInstance::new(knight);
        character.sample(last, 0.383).unwrap();
        assert_same(studio, character, "the last clip");
    });
}

/// Balls in a row along X, each a part with its own material.
pub(crate) fn balls(materials: &[Material], seconds: f32) -> Arc<Model> {
    let mut skeleton = SkeletonBuilder::new();
    for index in 0..materials.len() {
        let x = index as f32 - (materials.len() - 1) as f32 / 2.0;
        skeleton.joint(format!("ball {index}"), None, Transform::from_xyz(x, 0.5, 0.0));
    }
    let skeleton = skeleton.build().unwrap();
    let keys = vec![Quat::IDENTITY, Quat::from_rotation_y(1.0)];
    let clip = ClipBuilder::new("turn")
        .rotation(0, Interpolation::Linear, vec![0.0, seconds], keys)
        .build(&skeleton)
        .unwrap();
    let mut model = ModelBuilder::new("balls", skeleton);
    let mesh = model.clip(clip).mesh(MeshData::sphere(0.45).build().unwrap());
    for (index, material) in materials.iter().enumerate() {
        let material = model.material(material.clone());
        model.rigid_part(format!("ball {index}"), index, mesh, material);
    }
    Arc::new(model.build().unwrap())
}

#[test]
fn every_kind_of_material_and_a_hidden_part_look_as_on_a_character_and_cast_the_same_shadows() {
    let faint = |alpha_mode| {
        let mut material = Material::colored(Vec3::Z).with_alpha_mode(alpha_mode);
        material.base_color.w = 0.6;
        material
    };
    let materials = [
        Material::colored(Vec3::X).with_metallic(1.0).with_roughness(0.3),
        faint(AlphaMode::Blend),
        Material::default(),
        faint(AlphaMode::Mask { cutoff: 0.7 }),
        Material::colored(Vec3::ZERO).with_emissive(Vec3::Y),
        Material::colored(Vec3::new(0.9, 0.5, 0.1)).with_unlit(true),
    ];
    let model = balls(&materials, 1.0);
    pawn::studio([320, 120], |studio| {
        studio.set("sky.color=0.2,0.25,0.3 shadows.far=8 meshes.lod_error=0");
        studio.sun(Vec3::new(-0.6, 1.0, 0.7), 2.5);
        studio.look(Vec3::new(0.0, 2.0, 3.0), Vec3::Y * 0.3);
        studio.add(shape(MeshData::plane(20.0), Material::default()), Vec3::ZERO);
        let mut crowd = Crowd::new(model.clone()).unwrap();
        let member = Member::new(Vec3::ZERO, crowd.clip("turn").unwrap()).with_speed(0.0);
        crowd.spawn(member.with_hidden(crowd.parts("ball 2").unwrap())).unwrap();
        let entity = studio.world().spawn((crowd,));
        let member = studio.capture();
        studio.world().despawn(entity).unwrap();
        let entity = studio.add(model, Vec3::ZERO);
        studio.change(entity, |it| it.set_visible("ball 2", false).unwrap());
        member.assert_like(&studio.capture(), "a member");
    });
}

#[test]
fn members_all_around_the_camera_cast_the_shadows_of_characters_under_any_sun() {
    let model = balls(&[Material::default()], 1.0);
    let random = &mut Random::new(9);
    let mut point =
        |reach: Vec3| Vec3::from_array([(); 3].map(|()| random.between(-1.0..1.0))) * reach;
    let places: Vec<_> =
        (0..150).map(|_| point(Vec3::new(12.0, 3.0, 12.0)) + Vec3::Y * 3.0).collect();
    let views = [(); 4].map(|()| [Vec3::new(1.0, 0.3, 1.0), Vec3::ONE].map(&mut point));
    pawn::studio([120, 90], |studio| {
        studio.set("sky.color=0.2,0.25,0.3 shadows.cascades=3 shadows.far=20 meshes.lod_error=0");
        studio.add(shape(MeshData::plane(60.0), Material::default()), Vec3::ZERO);
        let film = |studio: &mut Studio| {
            views.map(|[sun, aim]| {
                studio.sun(sun + Vec3::Y * 0.5, 2.5);
                studio.look(Vec3::Y * 2.0, aim.with_y(1.7));
                studio.capture()
            })
        };
        let members = places.iter().map(|it| Member::new(*it, ClipId::default()).floating());
        let members = members.map(|member| member.with_speed(0.0));
        let (crowd, _) =
            pawn::muster(&mut studio.headless.app, Crowd::builder(model.clone()), members);
        let pictures = film(studio);
        studio.world().despawn(crowd).unwrap();
        places.iter().for_each(|place| _ = studio.add(model.clone(), *place));
        for (picture, expected) in pictures.iter().zip(film(studio)) {
            picture.assert_like(&expected, "members");
        }
    });
}

#[test]
fn a_bake_that_is_too_large_or_has_nothing_to_draw_is_refused_with_the_repair() {
    for seconds in [1e6, 1e30] {
        let error = Crowd::new(balls(&[Material::default()], seconds)).unwrap_err();
        assert!(matches!(error, CrowdError::Full { limit: 256, .. }), "{error}");
        assert!(error.to_string().starts_with("balls") && error.to_string().contains("clips"));
    }
    let error = Crowd::new(balls(&vec![Material::default(); 800], 1.0)).unwrap_err();
    assert!(error.to_string().contains("128 MiB of impostor pictures"), "{error}");

    let mut skeleton = SkeletonBuilder::new();
    skeleton.joint("root", None, Transform::IDENTITY);
    let empty = ModelBuilder::new("bones", skeleton.build().unwrap()).build().unwrap();
    assert!(Crowd::new(empty).unwrap_err().to_string().contains("a model with a mesh"));
}
