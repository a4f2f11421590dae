//! The courtyard's models, all made by code. North is -Z.

mod buildings;
mod mason;
mod plants;
pub(super) mod props;
mod stuff;

pub(super) use buildings::{GALLERY_HEIGHT, LIFT, TERRACE_HEIGHT, buildings};
pub(super) use plants::plants;

use bunraku::math::{Vec3, vec3};
use mason::Finish;
use stuff::Stuff;

const WALL: Finish = (Stuff::Ashlar, Vec3::ONE);
const COPING: Finish = (Stuff::Paving, vec3(1.0, 1.0, 1.0));
const PAVING: Finish = (Stuff::Paving, vec3(1.0, 0.82, 0.62));
const PLANKS: Finish = (Stuff::Planks, Vec3::ONE);
const TIMBER: Finish = (Stuff::Plain, vec3(0.11, 0.055, 0.028));
const ROOF: Finish = (Stuff::Tiles, Vec3::ONE);
const IRON: Finish = (Stuff::Plain, vec3(0.035, 0.035, 0.04));

/// X and Z of each tree.
const TREES: [(f32, f32); 2] = [(-7.0, 4.5), (8.0, 6.2)];
