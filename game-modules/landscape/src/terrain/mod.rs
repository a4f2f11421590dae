//! The height field, as the game asks it.

mod relief;
mod settings;
mod table;

pub(crate) use relief::{Relief, UNIT};
pub use settings::{GroundMaterial, TerrainSettings};

use crate::land::Land;
use bunraku::{
    anim::ground::{Ground, Surface},
    prelude::*,
};
use settings::Shape;
use std::{
    fmt,
    sync::{Arc, PoisonError, RwLock},
};
use table::Table;

/// A handle to the terrain, which follows the [`TerrainSettings`] as they change.
///
/// The game's ground is the terrain already. Use this to place things, or to build another ground
/// on top of it.
#[derive(Clone)]
pub struct Terrain(Arc<RwLock<Arc<Relief>>>);

impl Terrain {
    /// That of a game which has the module [`Landscape`](crate::Landscape), as its settings are now.
    pub fn of(game: &Context) -> Result<Self> {
        let terrain = game.single::<Land>()?.terrain.clone();
        terrain.follow(game.settings.get());
        Ok(terrain)
    }

    /// The ground's Y coordinate. It is 0 at the origin.
    pub fn height(&self, x: f32, z: f32) -> f32 {
        self.read(|relief| relief.surface(x, z).height)
    }

    /// The unit vector out of the ground.
    pub fn normal(&self, x: f32, z: f32) -> Vec3 {
        self.read(|relief| relief.surface(x, z).normal)
    }

    /// The higher of the terrain and another ground, such as the colliders of a level.
    pub fn under(self, other: Arc<dyn Ground>) -> Arc<dyn Ground> {
        Arc::new(Beneath(self, other))
    }

    pub(crate) fn new(settings: &TerrainSettings) -> Self {
        let relief = Relief::new(Shape::of(settings), Arc::new(Table::new(settings.seed)));
        Self(Arc::new(RwLock::new(Arc::new(relief))))
    }

    pub(crate) fn relief(&self) -> Arc<Relief> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes in a change of the settings, and returns the relief that they give.
    pub(crate) fn follow(&self, settings: &TerrainSettings) -> Arc<Relief> {
        let shape = Shape::of(settings);
        let mut relief = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if relief.shape != shape {
            let kept = Some(Arc::clone(&relief.table)).filter(|_| relief.shape.seed == shape.seed);
            let table = kept.unwrap_or_else(|| Arc::new(Table::new(shape.seed)));
            *relief = Arc::new(Relief::new(shape, table));
        }
        Arc::clone(&relief)
    }

    fn read<T>(&self, ask: impl FnOnce(&Relief) -> T) -> T {
        ask(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Ground for Terrain {
    fn below(&self, point: Vec3) -> Option<Surface> {
        self.read(|relief| relief.below(point))
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Terrain").field(&self.read(|relief| relief.shape)).finish()
    }
}

struct Beneath(Terrain, Arc<dyn Ground>);

impl Ground for Beneath {
    fn below(&self, point: Vec3) -> Option<Surface> {
        let terrain = self.0.below(point)?;
        let other = self.1.below(point.with_y(point.y.max(terrain.height)));
        Some(other.filter(|it| it.height > terrain.height).unwrap_or(terrain))
    }
}
