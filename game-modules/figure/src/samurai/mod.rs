//! The figure as a samurai.

mod armour;
mod clothes;
mod graph;
mod kabuto;
mod plate;

use bunraku::assets::{AssetError, Model};

use crate::assemble::{Assembly, skinned};
use crate::geometry::dressed;
use crate::props::{Prop, Socket, placed};
use crate::{body, kept::kept, levels, motion, patch};

pub use graph::samurai_graph;

const NAME: &str = "samurai";

/// The speed along +Z, in metres per second, at which the planted feet of the samurai's `run` stand
/// still. Its `walk` has [`WALK_SPEED`](crate::WALK_SPEED).
pub const SAMURAI_RUN_SPEED: f32 = 5.2;

/// Builds the figure in lacquered armour, with a [katana](Prop::Katana) in its hand and the
/// [scabbard](Prop::Scabbard) at its waist. It has the figure's joints, and clips of its own.
///
/// # Errors
/// Only if the engine's own checks refuse the generated data.
pub fn samurai() -> Result<Model, AssetError> {
    samurai_with(&[Prop::Katana, Prop::Scabbard])
}

/// Builds the [samurai] with these props alone. Its other parts are `figure`, `armour` and `kabuto`.
///
/// # Errors
/// Only if the engine's own checks refuse the generated data.
pub fn samurai_with(props: &[Prop]) -> Result<Model, AssetError> {
    kept(NAME, props, || build(props))
}

fn build(props: &[Prop]) -> Result<Model, AssetError> {
    let body = skinned(dressed(NAME, &body::helmeted_clay(), &body::detail(), clothes::layers()));
    // Little of the body shows, so quick levels of detail do for it.
    let mut assembly = Assembly::new(NAME, levels::build(body)?, motion::samurai());
    let Assembly { builder, first_slot } = &mut assembly;
    let (head, place) = Socket::Head.place();
    let material = builder.material(patch::material());
    let armour = builder.mesh(armour::armour().build()?);
    builder.skinned_part("armour", 0, *first_slot, armour, material);
    let kabuto = builder.mesh(placed(kabuto::kabuto(), place)?);
    builder.rigid_part("kabuto", head.index(), kabuto, material);
    assembly.finish(props)
}
