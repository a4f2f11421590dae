//! One standard humanoid skeleton, and the mapping of a rig's joints onto it by their names.
//!
//! ```
//! use bunraku_anim::humanoid::{Bone, Humanoid, Scheme, Side};
//! use bunraku_anim::{SkeletonBuilder, Transform};
//!
//! let mut slug = SkeletonBuilder::new();
//! let belly = slug.joint("Slug:Belly", None, Transform::IDENTITY);
//! let face = slug.joint("Slug:Face", Some(belly), Transform::from_xyz(0.0, 0.3, 0.0));
//! let slug = slug.build()?;
//!
//! let scheme = Scheme::from_text(
//!     r#"
//!     version = 1
//!     name = "slug"
//!     bones = { hips = "belly", head = "face" }
//!     "#,
//! )?;
//! let mapping = Humanoid::with_scheme(&slug, &scheme);
//! assert_eq!(mapping.joint(Bone::Head), Some(face));
//! assert!(mapping.missing().any(|bone| bone == Bone::UpperArm(Side::Left)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bone;
mod matching;
mod scheme;

pub use bone::{Bone, Finger, Segment, Side};
pub use scheme::{Scheme, SchemeError};

pub(crate) use scheme::key;

use crate::Skeleton;
use matching::Names;
use std::collections::HashMap;
use std::sync::LazyLock;

/// A name or two in common with a scheme is chance.
const FEWEST_RECOGNISED: usize = 4;

static BUILT_IN: LazyLock<[Scheme; 9]> = LazyLock::new(|| {
    [
        include_str!("schemes/figure.toml"),
        include_str!("schemes/kaykit.toml"),
        include_str!("schemes/mixamo.toml"),
        include_str!("schemes/rigify.toml"),
        include_str!("schemes/unreal.toml"),
        include_str!("schemes/makehuman.toml"),
        include_str!("schemes/cmu.toml"),
        include_str!("schemes/biovision.toml"),
        include_str!("schemes/daz.toml"),
    ]
    .map(|text| Scheme::from_text(text).expect("the built-in tables are valid"))
});

impl Scheme {
    /// `figure`, `kaykit`, `mixamo`, `rigify`, `unreal`, `makehuman`, `cmu`, `biovision` and `daz`.
    pub fn built_in() -> &'static [Scheme] {
        &*BUILT_IN
    }
}

/// Which joint of one skeleton fills each standard [`Bone`].
///
/// A slot is filled only by a joint that its scheme names, that is alone in having that name, and
/// that hangs below the joints of the slots above it.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    scheme: Option<String>,
    joints: HashMap<Bone, usize>,
    bones: Vec<Option<Bone>>,
    refusals: Vec<String>,
}

impl Humanoid {
    /// Maps by the built-in scheme that knows the most of the skeleton's names. If none knows its
    /// hips and three more, every slot is missing.
    pub fn detect(skeleton: &Skeleton) -> Self {
        let names = Names::of(skeleton);
        let fits = Scheme::built_in().iter().map(|scheme| (scheme, names.best_fit(scheme)));
        let best = fits
            .filter(|(_, fit)| fit.has_hips && fit.recognised >= FEWEST_RECOGNISED)
            .rev()
            .max_by_key(|(_, fit)| fit.recognised);
        best.map_or_else(|| Self::empty(skeleton), |(scheme, fit)| names.fill(scheme, &fit.prefix))
    }

    /// Maps by this scheme, however little of it fits.
    pub fn with_scheme(skeleton: &Skeleton, scheme: &Scheme) -> Self {
        let names = Names::of(skeleton);
        names.fill(scheme, &names.best_fit(scheme).prefix)
    }

    fn empty(skeleton: &Skeleton) -> Self {
        let bones = vec![None; skeleton.joint_count()];
        Self { scheme: None, joints: HashMap::new(), bones, refusals: Vec::new() }
    }

    /// The scheme's name; `None` if none fitted.
    pub fn scheme(&self) -> Option<&str> {
        self.scheme.as_deref()
    }

    /// The joint that fills a slot.
    pub fn joint(&self, bone: Bone) -> Option<usize> {
        self.joints.get(&bone).copied()
    }

    /// The slot that a joint fills.
    pub fn bone(&self, joint: usize) -> Option<Bone> {
        self.bones.get(joint).copied().flatten()
    }

    /// The filled slots with their joints, parents first.
    pub fn mapped(&self) -> impl Iterator<Item = (Bone, usize)> {
        Bone::all().filter_map(|bone| Some((bone, self.joint(bone)?)))
    }

    /// The slots that no joint fills.
    pub fn missing(&self) -> impl Iterator<Item = Bone> {
        Bone::all().filter(|bone| self.joint(*bone).is_none())
    }

    /// The joints that fill no slot: twist bones, controls, props and the like.
    pub fn unmapped(&self) -> impl Iterator<Item = usize> {
        (0..self.bones.len()).filter(|joint| self.bones[*joint].is_none())
    }

    /// Whether every [required](Bone::is_required) slot is filled.
    pub fn is_complete(&self) -> bool {
        !self.missing().any(Bone::is_required)
    }

    /// Why joints with the right names were left out of their slots.
    pub fn refusals(&self) -> &[String] {
        &self.refusals
    }

    pub(crate) fn joint_count(&self) -> usize {
        self.bones.len()
    }
}
