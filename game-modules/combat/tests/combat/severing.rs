//! A body in two.

use crate::attacks::worst_misses;
use crate::game::*;
use bunraku::anim::{ground::HeightField, humanoid::Bone};
use bunraku::{Random, prelude::*};
use bunraku_characters::Ragdoll;
use bunraku_combat::{Blow, Foe};
use std::sync::Arc;

/// The posed triangles of the parts of a name.
fn triangles(body: &ModelInstance, name: &str) -> Vec<[Vec3; 3]> {
    let (model, posed) = (body.model(), body.posed_vertices());
    let parts = model.parts().iter().zip(&posed).filter(|it| name.is_empty() || it.0.name == name);
    let of_part = |(part, posed): (&bunraku::assets::Part, &Vec<Vec3>)| {
        let corners = model.meshes()[part.mesh].triangles().as_chunks::<3>().0;
        corners.iter().map(|it| it.map(|it| posed[it as usize])).collect::<Vec<_>>()
    };
    parts.flat_map(of_part).collect()
}

fn volume(triangles: &[[Vec3; 3]]) -> f64 {
    triangles.iter().map(|it| it.map(Vec3::as_dvec3)).map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum()
}

/// The samurai's body as a left and a right part, as if they had two materials.
fn in_two_parts() -> Arc<Model> {
    let (whole, mesh) = (&SAMURAI.model, &SAMURAI.model.meshes()[0]);
    let mut builder = bunraku::assets::ModelBuilder::new("two", whole.skeleton().clone());
    let slots = whole.skin().slots().iter().filter(|it| !it.rigid);
    let skin = builder.skin(&slots.map(|it| (it.joint, it.inverse_bind)).collect::<Vec<_>>());
    for is_left in [true, false] {
        let own = mesh
            .triangles()
            .chunks(3)
            .filter(|it| (mesh.positions()[it[0] as usize].x > 0.0) == is_left);
        let mut data = MeshData::new(mesh.positions().to_vec(), own.flatten().copied().collect());
        data.influences = mesh.influences().cloned();
        let mesh = builder.mesh(data.build_with_levels(Vec::new()).unwrap());
        let material = builder.material(Material::default());
        builder.skinned_part("figure", 0, skin, mesh, material);
    }
    Arc::new(builder.build().unwrap())
}

#[test]
fn the_halves_are_closed_and_hold_the_volume_of_the_whole() {
    check_volume(&SAMURAI.foe);
    check_volume(&Foe::new(&in_two_parts()).unwrap().severable(Material::default()).unwrap());
}

fn check_volume(foe: &Foe) {
    let whole = volume(&triangles(&ModelInstance::new(Arc::clone(&SAMURAI.model)), "figure"));
    let mut halves = ModelInstance::new(Arc::clone(foe.severed_model().unwrap()));
    let spine = SAMURAI.model.skeleton().find("spine").unwrap();
    let lifted = halves.pose().joint(spine).with_translation(Vec3::new(3.0, 5.0, -2.0));
    halves.pose_mut().set_joint(spine, lifted);
    halves.resolve();
    // With a hole or a stretched face, the sum would depend on where the upper half is.
    let (upper, lower): (Vec<_>, Vec<_>) =
        triangles(&halves, "figure").into_iter().partition(|it| it[0].y > 3.0);
    let [upper, lower] = [upper, lower].map(|it| volume(&it));
    assert!(((upper + lower) / whole - 1.0).abs() < 1e-3, "{upper} + {lower} for {whole}");
    assert!(upper > 0.35 * whole && lower > 0.35 * whole, "{upper} and {lower}");
}

/// Cuts it down on hills, and checks the pieces at the blow and at rest.
fn check_falls(cast: &Cast, trials: usize, [deepest, tallest]: [f32; 2]) {
    let mut random = Random::new(9);
    for _ in 0..trials {
        let mut app = game();
        app.context.ground = Arc::new(HeightField(hills));
        app.context.settings.set("combat.corpse_time", "60").unwrap();
        let place = ahead(random.between(0.0..6.3)) * 5.0;
        let foe = cast.foe(&mut app.context, place.with_y(hills(place.x, place.z)));
        run(&mut app, 1 + random.below(60));
        let head = bunraku::anim::humanoid::Humanoid::detect(cast.model.skeleton());
        let head = head.joint(Bone::Head).unwrap();
        let head_of = |app: &mut App| get::<ModelInstance>(app, foe).joint_transform(head).unwrap();
        let longest = |app: &mut App| {
            let edges = triangles(get(app, foe), "")
                .into_iter()
                .map(|[a, b, c]| a.distance(b).max(a.distance(c)));
            edges.fold(0.0, f32::max)
        };
        let (standing, edge) = (head_of(&mut app), longest(&mut app));
        Blow::CUT.land(&mut app.context, foe, ahead(random.between(0.0..6.3))).unwrap();
        run(&mut app, 0);
        assert!(head_of(&mut app).abs_diff_eq(standing, 0.002));

        run(&mut app, 330);
        let lying = head_of(&mut app);
        run(&mut app, 10);
        assert!(
            get::<Ragdoll>(&mut app, foe).is_at_rest()
                && head_of(&mut app).abs_diff_eq(lying, 1e-4)
        );
        assert!(longest(&mut app) < (1.5 * edge).max(0.9), "a face joins the halves");
        let to_world = get::<Transform>(&mut app, foe).to_affine();
        let body = get::<ModelInstance>(&mut app, foe);
        let skinned = body.posed_vertices().into_iter().zip(body.model().parts());
        let skinned =
            skinned.filter(|it| matches!(it.1.binding, bunraku::anim::Binding::Skinned { .. }));
        let heights = skinned
            .flat_map(|it| it.0)
            .map(|it| to_world.transform_point3(it))
            .map(|it| it.y - hills(it.x, it.z));
        let (low, high) =
            heights.fold((9.0_f32, 0.0_f32), |(low, high), it| (low.min(it), high.max(it)));
        assert!(low > -deepest && high < tallest, "from {low} to {high}");
    }
}

#[test]
fn both_halves_go_on_from_the_pose_and_come_to_rest_on_the_ground() {
    check_falls(&SAMURAI, 4, [0.09, 1.1]);
}

/// The least and the last distance from the hips to the chest, in shares of the first.
fn gaps_after(blow: Blow) -> [f32; 2] {
    let mut app = game();
    let foe = SAMURAI.foe(&mut app.context, Vec3::ZERO);
    run(&mut app, 1);
    blow.remote().land(&mut app.context, foe, Vec3::Z).unwrap();
    let mut gap = |ticks| {
        run(&mut app, ticks);
        let body = get::<Ragdoll>(&mut app, foe);
        body.position(Bone::Hips).distance(body.position(Bone::Chest))
    };
    let (first, gaps) = (gap(0), Vec::from_iter((0..120).map(|_| gap(1))));
    [gaps.iter().copied().fold(first, f32::min) / first, gaps[119] / first]
}

#[test]
fn a_cut_throws_the_upper_half_clear_and_the_lower_one_stops_it() {
    let [_, thrown] = gaps_after(Blow::CUT);
    assert!(thrown > 4.0, "{thrown}");
    // Driven straight down, it would pass through legs that it did not meet.
    let mut down = Blow::CUT;
    (down.push, down.lift) = (0.0, -40.0);
    let [least, _] = gaps_after(down);
    assert!(least > 0.7, "{least}");
}

#[test]
fn hidden_parts_stay_hidden_with_their_caps() {
    let mut app = game();
    let foe = SAMURAI.foe(&mut app.context, Vec3::ZERO);
    get::<ModelInstance>(&mut app, foe).set_visible("armour", false).unwrap();
    let model = get::<Foe>(&mut app, foe).severed_model().cloned().unwrap();
    Blow::CUT.land(&mut app.context, foe, Vec3::Z).unwrap();
    assert_eq!(model.parts().len(), SAMURAI.model.parts().len() + 2);
    for (index, part) in model.parts().iter().enumerate() {
        assert_eq!(
            get::<ModelInstance>(&mut app, foe).is_part_visible(index),
            part.name != "armour"
        );
    }
}

#[test]
#[ignore = "slow"]
fn other_rigs_hit_with_borrowed_clips_and_are_parted() {
    // The Knight is 2.3 m tall, and mostly head.
    for (file, tallest) in [
        ("kaykit/adventurers/Knight.glb", 1.8),
        ("humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf", 1.1),
    ] {
        let Some(cast) = borrower("other_rigs_hit_with_borrowed_clips_and_are_parted", file) else {
            return;
        };
        let (metres, degrees) = worst_misses(&cast, 6);
        assert!(metres < 0.02 && degrees < 2.0, "{file}: {metres} m, {degrees} degrees");
        assert!(cast.foe.severed_model().unwrap().parts().len() > cast.model.parts().len());
        check_falls(&cast, 3, [0.2, tallest]);
    }
}
