//! Joins the animation runtime of `bunraku::anim` to the world, as components.
//!
#![doc = include_str!("../docs/characters.md")]
#![forbid(unsafe_code)]

mod blocking;
mod character;
mod controller;
mod corrections;
mod fit;
mod heading;
mod joint;
mod posing;
mod ragdoll;
mod reload;
mod root_mover;
mod saving;
mod snapshot;
mod socket;
mod solids;
mod spare_props;
mod springs;
mod step_pose;
mod stepping;

pub use blocking::Blocking;
pub use bunraku::anim::controller::Controller;
pub use bunraku::anim::springs::{Spring, Springs};
pub use character::Character;
pub use corrections::{FootIk, Limb, LookAt, Reach, Target};
pub use fit::Fit;
pub use joint::JointKey;
pub use posing::CharacterSettings;
pub use ragdoll::Ragdoll;
pub use root_mover::RootMover;
pub use snapshot::CharacterSnapshot;
pub use socket::Socket;
pub use solids::{Form, Solid, Solids};
pub use spare_props::hide_spare_props;
pub use step_pose::{step_joint, step_joints};

use bunraku::prelude::*;

#[cfg(doctest)]
#[doc = include_str!("../docs/bodies.md")]
struct BodiesManual;

/// The module that runs all of this crate's components. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Characters;

impl Module for Characters {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<CharacterSettings>().is_some() {
            return Ok(());
        }
        app.add_settings::<CharacterSettings>()?.hash_component("characters", Character::hash);
        app.hash_component("controllers", controller::hash);
        app.hash_component("ragdolls", Ragdoll::hash);
        saving::register(app)?;
        reload::register(app);

        app.add_system(Stage::Input, stepping::real_clock_system());
        app.add_system(Stage::Input, socket::system());

        app.add_system(Stage::Animate, stepping::game_clock_system());

        app.add_system(Stage::Move, root_mover::system());
        app.add_system(Stage::Move, controller::system());
        app.add_system(Stage::Move, ragdoll::step_system());
        app.add_system(Stage::Move, springs::step_system());

        // Each correction works on the pose that those before it leave.
        app.add_system(Stage::Pose, posing::system());
        app.add_system(Stage::Pose, fit::system());
        app.add_system(Stage::Pose, corrections::system());
        app.add_system(Stage::Pose, ragdoll::pose_system());
        app.add_system(Stage::Pose, springs::pose_system());
        Ok(())
    }
}
