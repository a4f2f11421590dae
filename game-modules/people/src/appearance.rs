//! What a person looks like, whichever body draws them.

use bunraku::{Error, Result, math::Vec3};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A person's shape, clothes, hair and colours. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Appearance {
    /// Adult or child.
    pub age: Age,
    /// From 0 (female) to 1 (male).
    pub sex: f32,
    /// From 0 (thin) to 1 (heavy): see [`Self::SLIM`], [`Self::REGULAR`] and [`Self::BIGGER`].
    pub build: f32,
    /// From 0 to 1, where 0.5 is average.
    pub muscle: f32,
    /// From the bare soles to the crown, in metres, within [`Age::heights`].
    pub height: f32,
    /// The shares, of any sum, of the authored body's three sets of facial and bodily features.
    pub features: [f32; 3],
    /// What was asked for. [`Self::worn`] is what is drawn.
    pub outfit: Outfit,
    /// Whether shoes are worn.
    pub shoes: bool,
    /// The cut of the hair.
    pub hair: Hair,
    /// What is on the head.
    pub hat: Hat,
    /// What is before the eyes.
    pub glasses: Glasses,
    /// The skin's colour.
    pub skin_color: Vec3,
    /// The colour of the hair and the brows.
    pub hair_color: Vec3,
    /// The colour of the irises.
    pub eye_color: Vec3,
    /// The colour of the upper garment, or of the only one that reaches the chest.
    pub top_color: Vec3,
    /// The colour of the lower garment.
    pub bottom_color: Vec3,
    /// The colour of trims, the hat and the shoes.
    pub accent_color: Vec3,
}

/// Which family of shapes a body comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Age {
    /// Grown up.
    #[default]
    Adult,
    /// Of school age.
    Child,
}

/// A whole set of clothes. There is no way to wear less than one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outfit {
    /// A T-shirt and shorts.
    #[default]
    Shirt,
    /// A long-sleeved swimming top and shorts.
    RashGuard,
    /// A sweater and trousers.
    Casual,
    /// Swimming trunks, for men.
    Trunks,
    /// A swimsuit, for adults.
    OnePiece,
    /// A swimming top and briefs, for adults.
    TwoPiece,
    /// A loose long-sleeved shirt and jeans, for adults.
    Jeans,
    /// A sports top and leggings, for adults.
    Sport,
    /// A blouse and a skirt, for adults.
    Elegant,
}

/// A cut of hair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hair {
    /// None.
    Bald,
    /// Clipped close to the scalp.
    Cropped,
    /// Above the ears.
    #[default]
    Short,
    /// Past the shoulders.
    Long,
}

/// Headwear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hat {
    /// A bare head.
    #[default]
    None,
    /// A cap with a peak.
    Cap,
    /// A hat with a brim all round.
    Sun,
}

/// Eyewear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Glasses {
    /// Bare eyes.
    #[default]
    None,
    /// Spectacles.
    Clear,
    /// Sunglasses.
    Dark,
}

impl Age {
    /// The heights that a body of this age can have, in metres.
    pub fn heights(self) -> RangeInclusive<f32> {
        match self {
            Self::Adult => 1.45..=2.1,
            Self::Child => 1.0..=1.6,
        }
    }
}

impl Default for Appearance {
    fn default() -> Self {
        Self::man()
    }
}

impl Appearance {
    /// A slim [`build`](Self::build).
    pub const SLIM: f32 = 0.1;
    /// The average [`build`](Self::build).
    pub const REGULAR: f32 = 0.5;
    /// A bigger [`build`](Self::build).
    pub const BIGGER: f32 = 0.95;

    /// An average man in a T-shirt and shorts.
    pub fn man() -> Self {
        Self {
            age: Age::Adult,
            sex: 1.0,
            build: Self::REGULAR,
            muscle: 0.5,
            height: 1.77,
            features: [1.0; 3],
            outfit: Outfit::Shirt,
            shoes: false,
            hair: Hair::Short,
            hat: Hat::None,
            glasses: Glasses::None,
            skin_color: Vec3::new(0.5, 0.29, 0.2),
            hair_color: Vec3::new(0.06, 0.032, 0.016),
            eye_color: Vec3::new(0.13, 0.06, 0.02),
            top_color: Vec3::new(0.05, 0.25, 0.36),
            bottom_color: Vec3::new(0.04, 0.05, 0.09),
            accent_color: Vec3::new(0.75, 0.72, 0.64),
        }
    }

    /// An average woman in a T-shirt and shorts.
    pub fn woman() -> Self {
        let top_color = Vec3::new(0.55, 0.09, 0.07);
        Self { sex: 0.0, height: 1.66, hair: Hair::Long, top_color, ..Self::man() }
    }

    /// An average child in a T-shirt and shorts.
    pub fn child() -> Self {
        let top_color = Vec3::new(0.75, 0.45, 0.04);
        Self { age: Age::Child, sex: 0.5, height: 1.3, top_color, ..Self::man() }
    }

    /// The outfit that is drawn. A child always has a full top, and shorts or trousers: it gets
    /// the rash guard in place of other swimwear, and the shirt or the sweater in place of other
    /// adults' clothes. So does anyone in trunks whose [`sex`](Self::sex) is under 0.75.
    pub fn worn(&self) -> Outfit {
        use Outfit::{Casual, Elegant, Jeans, OnePiece, RashGuard, Shirt, Sport, Trunks, TwoPiece};
        match (self.age, self.outfit) {
            (_, outfit @ (Shirt | RashGuard | Casual)) => outfit,
            (Age::Child, Trunks | OnePiece | TwoPiece) => RashGuard,
            (Age::Child, Sport | Elegant) => Shirt,
            (Age::Child, Jeans) => Casual,
            (Age::Adult, Trunks) if self.sex >= 0.75 => Trunks,
            (Age::Adult, Trunks) => RashGuard,
            (Age::Adult, outfit) => outfit,
        }
    }

    /// Refuses a number that is out of its range, by name.
    pub fn check(&self) -> Result<()> {
        let shares = [("sex", self.sex), ("build", self.build), ("muscle", self.muscle)];
        let colors = [
            ("skin_color", self.skin_color),
            ("hair_color", self.hair_color),
            ("eye_color", self.eye_color),
            ("top_color", self.top_color),
            ("bottom_color", self.bottom_color),
            ("accent_color", self.accent_color),
        ];
        let channels = colors.iter().flat_map(|(name, it)| it.to_array().map(|x| (*name, x)));
        for (name, value) in shares.into_iter().chain(channels) {
            within(name, value, 0.0..=1.0)?;
        }
        self.features.iter().try_for_each(|share| within("features", *share, 0.0..=100.0))?;
        within("sum of features", self.features.iter().sum(), 0.001..=300.0)?;
        within("height", self.height, self.age.heights())
    }
}

fn within(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::other(format!("a person's {name} has the value {value}; give {least} to {most}")))
}
