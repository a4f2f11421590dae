//! Levels, rigid bodies and casts.
//!
#![doc = include_str!("../docs/physics.md")]
#![forbid(unsafe_code)]

mod bodies;
mod collider;
mod dynamics;
mod figures;
mod geometry;
mod hit_boxes;
mod layers;
mod level;
mod place;
mod ray;
mod riders;
mod role;
mod saving;
mod settings;
mod space;
mod sync;
mod trigger;

pub use bodies::{Platform, Prop};
pub use bunraku::anim::obstacles::Capsule;
pub use collider::Collider;
pub use hit_boxes::HitBoxes;
pub use layers::{Filter, Layers};
pub use level::{Level, level_triangles};
pub use ray::{Hit, Ray};
pub use settings::PhysicsSettings;
pub use space::Space;
pub use trigger::Trigger;

use bunraku::prelude::*;
use bunraku_characters::Characters;
use dynamics::Dynamics;

/// The module that runs all of this crate's components. It adds [`Characters`], and makes the
/// colliders the game's ground and its obstacles. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Physics;

impl Module for Physics {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<PhysicsSettings>().is_some() {
            return Ok(());
        }
        app.add_module(Characters)?.add_settings::<PhysicsSettings>()?;
        app.hash_component("props", Prop::hash).hash_component("triggers", Trigger::hash);
        saving::register(app)?;
        let space = Space::install(&mut app.context);
        app.context.world.spawn((space, Dynamics::default()));

        app.add_system(Stage::Input, System::exclusive("place colliders", sync::place_colliders));
        // The world moves after the rules and before the characters, which meet it as it ends up.
        app.add_system(Stage::Animate, System::exclusive("move platforms and props", move_world));
        app.add_system(Stage::Move, System::exclusive("watch triggers", observe));
        app.add_system(Stage::Interpolate, System::exclusive("show colliders", enter_frame));
        app.add_system(Stage::Attach, System::exclusive("return colliders", leave_frame));
        Ok(())
    }
}

fn move_world(game: &mut Context) -> Result<()> {
    sync::place_colliders(game)?;
    let space = Space::of(game)?;
    let mut index = space.write();
    sync::follow(&game.world, &mut index, role::Role::is_platform)?;
    game.single_mut::<Dynamics>()?.step(game, &mut index)?;
    riders::carry(&game.world, &index);
    Ok(())
}

fn observe(game: &mut Context) -> Result<()> {
    let space = Space::of(game)?;
    let mut index = space.write();
    sync::follow(&game.world, &mut index, role::Role::is_intangible)?;
    figures::gather(game, &mut index.figures);
    trigger::watch(&game.world, &index);
    Ok(())
}

/// Feet and cameras meet platforms where the picture has them.
fn enter_frame(game: &mut Context) -> Result<()> {
    if game.clocks.ticks() == 0 {
        sync::place_colliders(game)?;
    }
    Space::of(game)?.write().show(game.clocks.step_fraction());
    Ok(())
}

fn leave_frame(game: &mut Context) -> Result<()> {
    Space::of(game)?.write().show(1.0);
    Ok(())
}
