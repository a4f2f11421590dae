//! Tests with no device.

mod files;
mod outfits;
mod studio;

use crate::{Catalogue, Outfit};
use bunraku::anim::SkeletonBuilder;
use bunraku::assets::ModelBuilder;
use bunraku::{math::DAffine3, prelude::*};

const GEAR: &str = r#"version = 1
[[item]]
id = "rod"
category = "weapon"
model = "rod"
worn = true
[item.placement]
joint = "hand"
position = [0.1, 0.2, 0]
degrees = [90, 0, 90]
fire = { center = [0, 0.3, 0], size = [0.1, 0.2, 0.1] }
[[item]]
id = "club"
category = "weapon"
model = "rod"
placement.joint = "hand"
[[item]]
id = "hat"
category = "attachment"
model = "rod"
hides = ["hair", "horns"]
placement.joint = "hips"
[[item]]
id = "hood"
category = "attachment"
model = "rod"
hides = ["hair"]
placement.joint = "hips"
"#;

fn material(name: &str, roughness: f32) -> Material {
    let mut material = Material::default().with_roughness(roughness);
    material.name = name.into();
    material
}

fn rod() -> Result<Model> {
    let mesh = MeshData::cuboid(Vec3::new(0.04, 0.8, 0.04)).build()?;
    Ok(Model::from_mesh("rod", mesh, material("steel", 0.9)))
}

fn catalogue(text: &str) -> Result<Catalogue> {
    let mut catalogue = Catalogue::new();
    catalogue.supply("rod", rod).read_text("gear.toml", text)?;
    Ok(catalogue)
}

/// In centimetres. The hand is at (0.5, 1, 0) m, and part 1 is the hair.
fn doll() -> Model {
    let mut skeleton = SkeletonBuilder::new();
    let top = skeleton.joint("top", None, Transform::IDENTITY.with_scale(Vec3::splat(0.01)));
    let hips = skeleton.joint("hips", Some(top), Transform::from_xyz(0.0, 100.0, 0.0));
    skeleton.joint("hand", Some(hips), Transform::from_xyz(50.0, 0.0, 0.0));
    let mut body = ModelBuilder::new("doll", skeleton.build().unwrap());
    let mesh = body.mesh(MeshData::cuboid(Vec3::splat(100.0)).build().unwrap());
    let steel = body.material(material("steel", 0.2));
    ["trunk", "hair"].into_iter().for_each(|name| _ = body.rigid_part(name, hips, mesh, steel));
    body.build().unwrap()
}

fn game_with(module: impl Module, body: Model, catalogue: Catalogue) -> (App, Entity) {
    let mut app = App::new();
    app.add_module(module).unwrap();
    let parts = (Transform::IDENTITY, ModelInstance::new(body), Outfit::new(catalogue));
    let wearer = app.context.world.spawn(parts);
    app.update_frame().unwrap();
    (app, wearer)
}

/// Changes the outfit, and runs a frame with no tick.
fn change(app: &mut App, change: impl FnOnce(&mut Outfit)) {
    change(&mut app.context.single_mut().unwrap());
    app.update_frame().unwrap();
}

fn entity(app: &App, id: &str) -> Option<Entity> {
    app.context.single::<Outfit>().unwrap().entity(id)
}

fn place_of(app: &App, id: &str) -> DAffine3 {
    app.context.world.get::<&GlobalTransform>(entity(app, id).unwrap()).unwrap().affine()
}
