//! The built-in humanoid of the Bunraku engine, made by code.
//!
//! ```
//! let figure = bunraku_figure::model()?;
//! let walk = &figure.clips()[figure.clip_index("walk")?];
//! let stride = bunraku_figure::WALK_SPEED * walk.duration();
//! assert!(stride > 1.0 && figure.skeleton().find("hand.r").is_some());
//! # Ok::<(), bunraku::assets::AssetError>(())
//! ```
//!
//! # Joints
//! `root`, `hips`, `spine`, `chest`, `neck` and `head`; then, with the suffix `.l` or `.r`,
//! `shoulder`, `upper_arm`, `forearm`, `hand`, `thigh`, `shin`, `foot`, `toes`, and `thumb_1` to
//! `thumb_3` with the like for `index`, `middle`, `ring` and `little`. The rest pose is an A-pose.
//! Arm, finger and leg bones run along their own -Y, and knees and elbows hinge about X.
//!
//! # How it is made
//! | module | job |
//! |---|---|
//! | `rig` | The joints and the bind pose. |
//! | `body` | The anatomy, as solids from `sculpt` blended into one distance field. |
//! | `surface` | Meshes that field evenly, cuts regions into it and raises them. |
//! | `outfit` | Clothes, hair and face, as a list of regions with a colour and a thickness. |
//! | `weights` | Skin weights for any point of the bind pose. |
//! | `sheet` | Reads the timed keys in `sheets/`, from which all clips but the first three are made. |
//! | `motion` | Each clip as a function from phase to a pose, whose limbs are solved by IK. |
//! | `props` | Weapons and a helmet, turned from the rings of `tube` or the grids of `patch`. |
//! | `samurai` | Armour of laced plates, and a graph of the clips that go with it. |
//! | `likeness` | Other people: one plain surface, dressed anew and reshaped. |
//! | `mount` | A winged horse, made with the same tools. |

#![forbid(unsafe_code)]

mod assemble;
mod bake;
mod body;
mod curve;
mod geometry;
mod kept;
mod levels;
mod likeness;
mod motion;
mod mount;
mod outfit;
mod patch;
mod props;
mod rig;
mod rotation;
mod samurai;
mod sculpt;
mod sheet;
mod surface;
mod tube;
mod weights;

pub use assemble::{model, model_with, postures};
pub use likeness::{Bottom, Eyewear, FaceWeight, Haircut, Headwear, Likeness, Top};
pub use mount::{MOUNT_RUN_SPEED, MOUNT_WALK_SPEED, mount};
pub use props::{KATANA_BLADE, Prop, Socket};
pub use samurai::{SAMURAI_RUN_SPEED, samurai, samurai_graph, samurai_with};

/// The speed along +Z, in metres per second, at which the planted feet of `walk` stand still.
pub const WALK_SPEED: f32 = 1.35;

/// The speed along +Z, in metres per second, at which the planted feet of `run` stand still.
pub const RUN_SPEED: f32 = 4.0;

/// The speed along +Z, in metres per second, at which the planted feet of `sprint` stand still.
pub const SPRINT_SPEED: f32 = 6.5;

/// How far the origin is under the water's surface in `swim_idle` and `swim`, in metres.
pub const SWIM_DEPTH: f32 = 1.3;
