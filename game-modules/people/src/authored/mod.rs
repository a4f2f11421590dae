//! Anatomical bodies, built from MakeHuman's CC0 data.

#[cfg(doctest)]
#[doc = include_str!("../../docs/authored-bodies.md")]
struct Manual;

mod armpits;
mod assembly;
mod face;
mod geometry;
mod materials;
mod pack;
mod pieces;
#[cfg(test)]
mod tests;
mod wardrobe;

pub use face::Face;

use crate::Appearance;
use armpits::Armpits;
use bunraku::{
    Error, Result,
    anim::Pose,
    assets::{Model, pack_folder},
    render::MaterialHooks,
};
use face::FaceRig;
use pack::Pack;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Weak, atomic::AtomicBool, atomic::Ordering},
    time::Duration,
};
use wardrobe::Wardrobe;

/// The folders that have been read. It holds none of them alive.
static LOADED: Mutex<Vec<(PathBuf, Weak<AuthoredBodies>)>> = Mutex::new(Vec::new());

pub(crate) fn cancelled() -> Error {
    Error::other("loading was cancelled")
}

/// How smooth the finest level of a body is. Each step has about four times the triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// The base mesh.
    #[default]
    Base,
    /// Subdivided once, for close-ups.
    Fine,
    /// Subdivided twice.
    Finest,
}

/// The data that authored bodies are built from, shared by all people.
pub struct AuthoredBodies {
    wardrobe: Wardrobe,
}

impl AuthoredBodies {
    /// The folder of the `makehuman` pack, if the user has it.
    pub fn installed() -> Option<PathBuf> {
        Some(pack_folder()?.join("makehuman")).filter(|folder| folder.is_dir())
    }

    /// Reads and checks the pack in `folder`, unless someone holds it already.
    pub fn load(folder: impl AsRef<Path>) -> Result<Arc<Self>> {
        let loaded = Self::load_unless(folder, &AtomicBool::new(false))?;
        loaded.ok_or_else(cancelled)
    }

    /// As [`Self::load`], but gives up with `None` soon after another thread sets `cancelled`.
    pub fn load_unless(
        folder: impl AsRef<Path>,
        cancelled: &AtomicBool,
    ) -> Result<Option<Arc<Self>>> {
        let folder = folder.as_ref();
        let key = folder.canonicalize().map_err(|error| pack::fault(folder, error))?;
        // Another thread may be reading a pack.
        let mut loaded = loop {
            match LOADED.try_lock_for(Duration::from_millis(10)) {
                Some(loaded) => break loaded,
                None if cancelled.load(Ordering::Relaxed) => return Ok(None),
                None => {}
            }
        };
        loaded.retain(|(_, bodies)| bodies.strong_count() > 0);
        if let Some(bodies) = loaded.iter().filter(|it| it.0 == key).find_map(|it| it.1.upgrade()) {
            return Ok(Some(bodies));
        }
        let _zone = bunraku::zones::zone("load bodies");
        let goes_on = || !cancelled.load(Ordering::Relaxed);
        let Some(pack) = Pack::read(folder, &goes_on)? else { return Ok(None) };
        let bodies = Arc::new(Self { wardrobe: Wardrobe::new(pack)? });
        loaded.push((key, Arc::downgrade(&bodies)));
        Ok(Some(bodies))
    }

    /// Builds one dressed body. The first to wear a thing takes longer, since it is cut for all.
    /// Any number of threads may build at once.
    pub fn build(&self, appearance: &Appearance, detail: Detail) -> Result<AuthoredBody> {
        let _zone = bunraku::zones::zone("build body");
        appearance.check()?;
        let pack = &self.wardrobe.pack;
        let shape = pack.shape(appearance);
        Ok(AuthoredBody {
            model: Arc::new(assembly::model(&self.wardrobe, &shape, appearance, detail)?),
            hooks: materials::hooks(appearance),
            face: Arc::new(pack.faces.bind(&pack.rig, &shape)),
            armpits: pack.armpits,
        })
    }

    /// `neutral`, `happy`, `surprised`, `focused`, or one of the pack's files, such as `laugh01`.
    pub fn expression(&self, name: &str) -> Result<Face> {
        self.wardrobe.pack.faces.expressions.get(name).copied().ok_or_else(|| {
            let near = bunraku::suggestion(name, self.expressions());
            let all = self.expressions().collect::<Vec<_>>().join(", ");
            Error::other(format!("there is no expression {name:?}; {near}choose from {all}"))
        })
    }

    /// The names of all expressions, in alphabetical order.
    pub fn expressions(&self) -> impl Iterator<Item = &str> {
        self.wardrobe.pack.faces.expressions.keys().map(String::as_str)
    }
}

impl fmt::Debug for AuthoredBodies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AuthoredBodies").finish_non_exhaustive()
    }
}

/// One dressed body. Clones share it.
#[derive(Clone)]
pub struct AuthoredBody {
    model: Arc<Model>,
    hooks: MaterialHooks,
    face: Arc<FaceRig>,
    armpits: Armpits,
}

impl AuthoredBody {
    /// It stands on y = 0 with its arms out, and has no clips. Its first part is all that is solid:
    /// skin, clothes, eyes and hat. The others are hair, and all that is sheer.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Shades the model's skin, eyes, hair and cloth. Add it to the model's entity.
    pub fn hooks(&self) -> MaterialHooks {
        self.hooks
    }

    /// Sets every joint below the head.
    ///
    /// # Panics
    /// If the pose is not of this model's skeleton.
    pub fn pose_face(&self, face: &Face, pose: &mut Pose) {
        self.face.pose(face, self.model.skeleton(), pose);
    }

    /// Sets the two morph weights that keep armpits hollow under raised arms. Call it once the arms
    /// are posed.
    ///
    /// # Panics
    /// If the pose is not of this model's skeleton.
    pub fn pose_armpits(&self, pose: &mut Pose) {
        self.armpits.pose(self.model.skeleton(), pose);
    }
}

impl fmt::Debug for AuthoredBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AuthoredBody").field("model", &self.model).finish_non_exhaustive()
    }
}
