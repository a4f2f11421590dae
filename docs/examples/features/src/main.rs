//! One short example of each feature, in the file of its name.
//! `cargo run --release -p features -- scenes` lists them, and `-- play NAME` plays one.

mod clips;
mod combat;
mod controls;
mod crowd;
mod effects;
mod equipment;
mod fire;
mod ik;
mod landscape;
mod lights;
mod paths;
mod people;
mod physics;
mod ragdoll;
mod retargeting;
mod saving;
mod scene_file;
#[cfg(test)]
mod screens;
mod sound;
mod sprites;
mod ui;

use bunraku::prelude::*;

fn scenes() -> Result<Vec<Scene>> {
    Ok(vec![
        staged("clips", "A clip plays, and fades to another", clips::add),
        staged("combat", "A samurai cuts at a ring of foes", combat::add),
        staged("controls", "W, A, S and D steer a graph's character", controls::add),
        staged("crowd", "2,500 figures march", crowd::add),
        staged("effects", "Particles, a decal and an outline", effects::add),
        staged("equipment", "A samurai wears items of a catalogue", equipment::add),
        staged("fire", "A torch burns", fire::add),
        staged("ik", "Eyes and a hand follow a ball", ik::add),
        Scene::new("landscape", "Endless terrain by night", landscape::add),
        staged("lights", "A point light, and a spot light with its shadow", lights::add),
        staged("paths", "An agent finds its way round a wall", paths::add),
        staged("people", "A woman walks over and sits down", people::add),
        staged("physics", "Crates tumble", physics::add),
        staged("ragdoll", "A figure is struck down", ragdoll::add),
        staged("retargeting", "A person borrows another body's clip", retargeting::add),
        staged("saving", "A game saves, and loads again and again", saving::add),
        scene_file::scene()?,
        staged("sound", "A hum passes from left to right", sound::add),
        staged("sprites", "A pixel-art knight walks", sprites::add),
        staged("ui", "A panel with a bar, a button and a setting", ui::add),
    ])
}

/// An example on a floor, before a camera.
fn staged(name: &str, about: &str, add: fn(&mut App) -> Result<()>) -> Scene {
    Scene::new(name, about, move |app| {
        let sand = Material::colored(Vec3::new(0.4, 0.33, 0.24)).with_roughness(0.9);
        let floor = Model::from_mesh("floor", MeshData::plane(400.0).build()?, sand);
        let world = &mut app.context.world;
        world.spawn((Transform::IDENTITY, ModelInstance::new(floor).without_shadow()));
        world.spawn(OrbitCamera::new(Vec3::Y * 0.9, 4.5).bundle());
        add(app)
    })
}

/// A plain shape of one colour.
fn shape(mesh: MeshData, color: Vec3) -> Result<ModelInstance> {
    Ok(ModelInstance::new(Model::from_mesh("shape", mesh.build()?, Material::colored(color))))
}

fn main() -> std::process::ExitCode {
    match scenes() {
        Ok(scenes) => bunraku_commands::Catalogue::new(scenes).main(),
        Err(error) => bunraku_commands::run_main(|| Err(error)),
    }
}
