//! Other people than the figure. The plain body is meshed once; each likeness cuts its own clothes
//! into a copy, and is then reshaped together with its joints.

mod clothes;
mod expressions;
mod pieces;
mod proportions;

use std::sync::LazyLock;

use bunraku::anim::{Influences, SkinningMethod};
use bunraku::assets::{AssetError, Material, MeshData, Model, ModelBuilder};
use bunraku::math::{Vec3, vec3};

use crate::body;
use crate::geometry::{Geometry, covered};
use crate::rig::Joint;
use crate::sculpt::Clay;
use crate::surface::Surface;
use crate::weights::WeightField;
pub use expressions::FaceWeight;
use proportions::Proportions;

static PLAIN: LazyLock<(Clay, Surface)> = LazyLock::new(|| {
    let clay = body::plain_clay();
    let surface = Surface::of(&clay, &body::detail());
    (clay, surface)
});

/// A dressed person with the figure's joints. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likeness {
    /// A child has its own proportions, and always sleeves and at least shorts.
    pub is_child: bool,
    /// From 0 (female) to 1 (male).
    pub sex: f32,
    /// From 0 (thin) to 1 (heavy).
    pub build: f32,
    /// From 0 to 1.
    pub muscle: f32,
    /// From the soles to the crown, in metres, from 0.5 to 3.
    pub height: f32,
    /// The upper garment, and its colour.
    pub top: (Top, Vec3),
    /// The lower garment, and its colour.
    pub bottom: (Bottom, Vec3),
    /// The hair, and its colour.
    pub hair: (Haircut, Vec3),
    /// What is on the head.
    pub headwear: Headwear,
    /// What is before the eyes.
    pub eyewear: Eyewear,
    /// Whether shoes are worn.
    pub has_shoes: bool,
    /// The skin's colour.
    pub skin_color: Vec3,
    /// The colour of the irises.
    pub eye_color: Vec3,
    /// The colour of trims, headwear and shoes.
    pub accent_color: Vec3,
}

/// A [`Likeness`]'s upper garment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Top {
    /// None, for men. Anyone else gets [`Self::ShortSleeves`].
    None,
    /// A band over the chest, with straps.
    Band,
    /// The same, down to the hips.
    Vest,
    /// A T-shirt.
    ShortSleeves,
    /// A sweater.
    LongSleeves,
}

/// A [`Likeness`]'s lower garment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bottom {
    /// Cut at the top of the legs.
    Briefs,
    /// To above the knees.
    Shorts,
    /// To the ankles.
    Trousers,
    /// A skirt over shorts.
    Skirt,
}

/// A [`Likeness`]'s hair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Haircut {
    /// None.
    Bald,
    /// Close to the scalp.
    Cropped,
    /// Above the ears.
    Short,
    /// Past the shoulders.
    Long,
}

/// A [`Likeness`]'s hat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Headwear {
    /// None.
    None,
    /// With a peak.
    Cap,
    /// With a brim all round.
    Brimmed,
}

/// A [`Likeness`]'s glasses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Eyewear {
    /// None.
    None,
    /// Rims alone.
    Rims,
    /// Dark lenses.
    Shades,
}

impl Default for Likeness {
    fn default() -> Self {
        Self {
            is_child: false,
            sex: 1.0,
            build: 0.5,
            muscle: 0.5,
            height: 1.78,
            top: (Top::ShortSleeves, vec3(0.05, 0.25, 0.36)),
            bottom: (Bottom::Shorts, vec3(0.04, 0.05, 0.09)),
            hair: (Haircut::Short, vec3(0.06, 0.032, 0.016)),
            headwear: Headwear::None,
            eyewear: Eyewear::None,
            has_shoes: false,
            skin_color: vec3(0.5, 0.29, 0.2),
            eye_color: vec3(0.13, 0.06, 0.02),
            accent_color: vec3(0.75, 0.72, 0.64),
        }
    }
}

impl Likeness {
    /// Builds it, standing on y = 0 with no clips. Its morph weights are the [`FaceWeight`]s.
    /// Numbers are clamped to their ranges.
    ///
    /// # Errors
    /// If a number is NaN.
    pub fn model(&self) -> Result<Model, AssetError> {
        let look = self.clamped();
        let (clay, surface) = &*PLAIN;
        let layers = clothes::layers(&look).into_iter();
        let Geometry { mesh, colors } =
            covered(surface.clone(), clay, clothes::skin_and_tread(&look), layers);
        let mut data = MeshData::new(mesh.positions, mesh.indices);
        (data.normals, data.colors) = (mesh.normals, colors);
        let mut bases = mesh.bases;

        let proportions = Proportions::of(&look);
        data.morph_targets = expressions::targets(&bases, proportions.head_size());
        pieces::add(&look, &mut data);
        bases.extend(&data.positions[bases.len()..]);
        let (field, mut influences) = (WeightField::new(), Influences::new());
        for base in bases {
            let weights = field.at(base).into_iter();
            influences.push_vertex(weights.map(|(joint, weight)| (joint.index() as u16, weight)));
        }
        proportions.reshape(&mut data, &influences);
        data.influences = Some(influences);

        let mesh = crate::levels::build(data)?;
        let mut builder = ModelBuilder::new("likeness", proportions.skeleton());
        let (first_slot, mesh) = (builder.skin(&proportions.inverse_binds()), builder.mesh(mesh));
        let material = builder.material(Material::colored(Vec3::ONE).with_roughness(0.68));
        builder.skinned_part("likeness", Joint::Root.index(), first_slot, mesh, material);
        builder.skinning_method(SkinningMethod::DualQuaternion);
        builder.build()
    }

    fn clamped(mut self) -> Self {
        for share in [&mut self.sex, &mut self.build, &mut self.muscle] {
            *share = share.clamp(0.0, 1.0);
        }
        self.height = self.height.clamp(0.5, 3.0);
        let is_man = !self.is_child && self.sex >= 0.75;
        self.top.0 = match self.top.0 {
            Top::None if !is_man => Top::ShortSleeves,
            Top::Band | Top::Vest if self.is_child => Top::ShortSleeves,
            top => top,
        };
        if self.is_child && self.bottom.0 == Bottom::Briefs {
            self.bottom.0 = Bottom::Shorts;
        }
        self
    }
}
