//! Things for the figure to hold and wear.

mod katana;
mod naginata;
mod regalia;
mod shapes;

use bunraku::anim::Transform;
use bunraku::assets::{AssetError, Material, Mesh, MeshData, Model};
use bunraku::math::{Vec3, vec3};

use crate::assemble::transform;
use crate::patch;
use crate::rig::{Frame, GRIP, GRIP_SLANT, Joint, Side};
use crate::rotation::{euler, pitch};

pub use katana::KATANA_BLADE;

/// A place on the figure for a prop.
///
/// In a hand, the origin is the middle of the fist, +Y leaves it beside the thumb, and +Z is where
/// the knuckles face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Socket {
    /// The hand that the attacks swing, thrust and throw with.
    RightHand,
    /// The hand that holds a shield or a bow.
    LeftHand,
    /// The middle of the skull, with the figure's own axes.
    Head,
    /// The left hip, where +Y points back along a scabbard and +Z is up.
    Waist,
    /// Between the shoulder blades, outside the samurai's armour, with +Y up.
    Back,
}

impl Socket {
    /// The name of the joint that carries it.
    pub fn joint(self) -> &'static str {
        match self {
            Self::RightHand => "hand.r",
            Self::LeftHand => "hand.l",
            Self::Head => "head",
            Self::Waist => "hips",
            Self::Back => "chest",
        }
    }

    /// Its place relative to that joint, in metres.
    pub fn offset(self) -> Transform {
        transform(self.place().1)
    }

    pub(crate) fn place(self) -> (Joint, Frame) {
        let grip = Frame::at(GRIP).turned(pitch(90.0 + GRIP_SLANT));
        match self {
            Self::RightHand => (Joint::Hand(Side::Right), Side::Right.frame(grip)),
            Self::LeftHand => (Joint::Hand(Side::Left), grip),
            Self::Head => (Joint::Head, Frame::at(vec3(0.0, 0.08, 0.003))),
            Self::Waist => {
                let back = euler(vec3(-106.0, -13.0, 0.0));
                (Joint::Hips, Frame::at(vec3(0.15, 0.105, 0.24)).turned(back))
            }
            Self::Back => (Joint::Chest, Frame::at(vec3(0.0, 0.06, -0.155)).turned(pitch(-9.0))),
        }
    }
}

/// A rigid thing that fits a [`Socket`], with its grip at the origin and its length along +Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Prop {
    /// A straight sword whose point is 0.86 m from the grip.
    Sword,
    /// A round shield, 0.58 m across, that faces +X. It is pale, to take a tint.
    Shield,
    /// A spear that reaches from 0.5 m behind the grip to 1.55 m before it.
    Spear,
    /// A strung bow, 1.3 m long, that shoots along +Z.
    Bow,
    /// A crossbow with a pistol grip, which shoots along +Z.
    Crossbow,
    /// A brimmed helmet with a plume.
    Helmet,
    /// A curved sword with its edge toward +Z, whose grip has room for a second hand. Its steel is
    /// within [`KATANA_BLADE`].
    Katana,
    /// The katana's scabbard. A katana on the same socket is sheathed.
    Scabbard,
    /// A foot soldier's lacquered, conical hat.
    WarHat,
    /// The katana's companion, whose point is 0.51 m from the grip.
    ShortSword,
    /// A curved blade on a pole, from 0.52 m behind the grip to 1.27 m before it. Its edge faces +Z.
    Naginata,
    /// A demon's fanged jaw, which covers the face below the eyes.
    Mask,
    /// A crimson flag on a pole, which rises 1.4 m.
    Banner,
}

impl Prop {
    /// Every prop.
    pub const ALL: &[Self] = &[
        Self::Sword,
        Self::Shield,
        Self::Spear,
        Self::Bow,
        Self::Crossbow,
        Self::Helmet,
        Self::Katana,
        Self::Scabbard,
        Self::WarHat,
        Self::ShortSword,
        Self::Naginata,
        Self::Mask,
        Self::Banner,
    ];

    /// The name of its model, and of its part in [`model_with`](crate::model_with).
    pub fn name(self) -> &'static str {
        match self {
            Self::Sword => "sword",
            Self::Shield => "shield",
            Self::Spear => "spear",
            Self::Bow => "bow",
            Self::Crossbow => "crossbow",
            Self::Helmet => "helmet",
            Self::Katana => "katana",
            Self::Scabbard => "scabbard",
            Self::WarHat => "war_hat",
            Self::ShortSword => "short_sword",
            Self::Naginata => "naginata",
            Self::Mask => "mask",
            Self::Banner => "banner",
        }
    }

    /// Where the figure's clips expect it.
    pub fn socket(self) -> Socket {
        match self {
            Self::Sword | Self::Spear | Self::Crossbow | Self::Katana => Socket::RightHand,
            Self::ShortSword | Self::Naginata => Socket::RightHand,
            Self::Shield | Self::Bow => Socket::LeftHand,
            Self::Helmet | Self::WarHat | Self::Mask => Socket::Head,
            Self::Banner => Socket::Back,
            Self::Scabbard => Socket::Waist,
        }
    }

    /// Builds it as a model of its own, with one part.
    ///
    /// # Errors
    /// Only if the engine's own checks refuse the generated data.
    pub fn model(self) -> Result<Model, AssetError> {
        Ok(Model::from_mesh(self.name(), self.mesh(Frame::at(Vec3::ZERO))?, self.material()))
    }

    pub(crate) fn mesh(self, place: Frame) -> Result<Mesh, AssetError> {
        let mut mesh = MeshData::default();
        match self {
            Self::Sword => shapes::sword(&mut mesh),
            Self::Shield => shapes::shield(&mut mesh),
            Self::Spear => shapes::spear(&mut mesh),
            Self::Bow => shapes::bow(&mut mesh),
            Self::Crossbow => shapes::crossbow(&mut mesh),
            Self::Helmet => shapes::helmet(&mut mesh),
            Self::Katana => katana::katana(&mut mesh),
            Self::Scabbard => katana::scabbard(&mut mesh),
            Self::WarHat => shapes::war_hat(&mut mesh),
            Self::ShortSword => katana::short_sword(&mut mesh),
            Self::Naginata => naginata::naginata(&mut mesh),
            Self::Mask => regalia::mask(&mut mesh),
            Self::Banner => regalia::banner(&mut mesh),
        }
        placed(mesh, place)
    }

    pub(crate) fn material(self) -> Material {
        let (metallic, roughness) = match self {
            Self::Sword | Self::Helmet => (0.6, 0.42),
            Self::Shield | Self::Spear | Self::Bow | Self::Crossbow => (0.0, 0.55),
            _ => return patch::material(),
        };
        Material::colored(Vec3::ONE).with_metallic(metallic).with_roughness(roughness)
    }
}

/// Builds a mesh that was modelled in the frame `place`.
pub(crate) fn placed(mut mesh: MeshData, place: Frame) -> Result<Mesh, AssetError> {
    mesh.positions.iter_mut().for_each(|point| *point = place.moved(*point).origin);
    mesh.normals.iter_mut().for_each(|normal| *normal = place.rotation * *normal);
    mesh.build()
}
