//! Where garments are cut: each is a depth, which is positive under the cloth and 0 at a hem.
//! Places are on the base mesh, in metres.

use super::{Finish, Paint, Tint};
use crate::{
    Outfit,
    authored::{geometry::ramp, pack::Landmarks},
};
use bunraku::math::{FloatExt, Vec3};

/// Makes a bound that only parts two regions too steep to count as a hem.
const STEEP: f32 = 5.0;
/// A waistband that shows is not drawn all the way onto the skin, whose facets it would take.
const TRUNKS_HUG: f32 = 0.6;
/// How far a swimsuit stands off the skin.
const SWIM_EASE: f32 = 0.0025;
/// From the shoulder to the middle of a swimsuit's armhole, which is an ellipsoid.
const ARMHOLE: Vec3 = Vec3::new(0.016, 0.0, 0.005);
const ARMHOLE_RADII: Vec3 = Vec3::new(0.076, 0.145, 0.17);
/// Its neckline is an ellipse about the neck, as seen from the front.
const SCOOP_RADII: Vec3 = Vec3::new(0.07, 0.128, 1.0);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Garment {
    Shirt,
    RashGuard,
    Sweater,
    Shorts,
    Trousers,
    Trunks,
    Swimsuit,
    SwimTop,
    Briefs,
}

/// None for an outfit of fitted clothes.
pub(super) fn garments(outfit: Outfit) -> &'static [Garment] {
    match outfit {
        Outfit::Shirt => &[Garment::Shirt, Garment::Shorts],
        Outfit::RashGuard => &[Garment::RashGuard, Garment::Shorts],
        Outfit::Casual => &[Garment::Sweater, Garment::Trousers],
        Outfit::Trunks => &[Garment::Trunks],
        Outfit::OnePiece => &[Garment::Swimsuit],
        Outfit::TwoPiece => &[Garment::SwimTop, Garment::Briefs],
        Outfit::Jeans | Outfit::Sport | Outfit::Elegant => &[],
    }
}

/// The distances from a place to the lines that garments are cut along, positive toward the trunk.
struct Lines<'a> {
    marks: &'a Landmarks,
    /// Mirrored to the left side.
    place: Vec3,
}

impl Lines<'_> {
    fn off_arms(&self) -> f32 {
        let Landmarks { shoulder, .. } = self.marks;
        STEEP * (shoulder.x + 0.3 * (shoulder.y - 0.1 - self.place.y) - self.place.x)
    }

    /// Cuts the limb from `from` to `to` at a share of its length.
    fn cuff(&self, from: Vec3, to: Vec3, share: f32) -> f32 {
        (from.lerp(to, share) - self.place).dot((to - from).normalize())
    }

    fn sleeve(&self, is_long: bool) -> f32 {
        let Landmarks { shoulder, elbow, wrist, .. } = *self.marks;
        let cuff =
            if is_long { self.cuff(elbow, wrist, 0.9) } else { self.cuff(shoulder, elbow, 0.62) };
        cuff.max(self.off_arms())
    }

    fn off_head(&self) -> f32 {
        STEEP * (self.marks.neck.y + 0.022 - self.place.y)
    }

    fn collar(&self) -> f32 {
        let throat = self.marks.neck + Vec3::new(0.0, 0.033, 0.036);
        (self.place.distance(throat) - 0.087).min(self.off_head())
    }

    fn shirt_tail(&self) -> f32 {
        self.place.y - self.marks.hip.y - 0.025
    }

    fn waistband(&self, rise: f32) -> f32 {
        self.marks.waist.y + rise - 0.08 * self.place.z - self.place.y
    }

    fn leg(&self, end: f32) -> f32 {
        (self.place.y - end).min(self.off_arms())
    }

    fn leg_opening(&self) -> f32 {
        let slope = 0.5.lerp(0.8, ramp(-0.04, 0.07, self.place.z));
        let height = self.place.y - (self.marks.hip.y - 0.14 + slope * self.place.x);
        (height / (1.0 + slope * slope).sqrt()).min(self.off_arms())
    }

    /// A scooped neck and two armholes, which leave straps between them.
    fn straps(&self) -> f32 {
        let outside = |center: Vec3, radii: Vec3| {
            let scaled = (self.place - center) / radii;
            (scaled.length() - 1.0) * scaled.length() / (scaled / radii).length().max(1e-6)
        };
        let Landmarks { shoulder, neck, .. } = *self.marks;
        // It meets the ribs at an angle, where a cut from the front would graze them.
        let armhole = outside(shoulder + ARMHOLE, ARMHOLE_RADII);
        let scoop = outside(neck.with_z(self.place.z), SCOOP_RADII);
        // The bound passes through the armhole, well clear of its hem.
        let off_arms = self.off_arms().max(STEEP * (shoulder.x - self.place.x));
        armhole.min(scoop).min(off_arms).min(self.off_head())
    }
}

/// How cloth lies at one place.
pub(super) struct Fit {
    /// How far its hems are drawn onto the skin, from 0 to 1.
    pub(super) hug: f32,
    /// How far it stands off, in metres.
    pub(super) ease: f32,
}

impl Garment {
    pub(super) fn depth(self, marks: &Landmarks, place: Vec3) -> f32 {
        let lines = Lines { marks, place: place.with_x(place.x.abs()) };
        let thigh = |share: f32| lines.leg(marks.hip.y.lerp(marks.knee.y, share));
        match self {
            Self::Shirt | Self::RashGuard | Self::Sweater => {
                lines.sleeve(self != Self::Shirt).min(lines.collar()).min(lines.shirt_tail())
            }
            Self::Shorts => thigh(0.74).min(lines.waistband(0.0)),
            Self::Trousers => lines.leg(marks.ankle.y + 0.035).min(lines.waistband(0.0)),
            Self::Trunks => thigh(0.6).min(lines.waistband(0.012)),
            Self::Swimsuit => lines.straps().min(lines.leg_opening()),
            Self::SwimTop => lines.straps().min(place.y - marks.ribs.y - 0.025),
            Self::Briefs => lines.leg_opening().min(lines.waistband(0.012)),
        }
    }

    pub(crate) fn is_loose(self) -> bool {
        !matches!(self, Self::Swimsuit | Self::SwimTop | Self::Briefs)
    }

    pub(super) fn fit(self, marks: &Landmarks, place: Vec3) -> Fit {
        let collar = ramp(marks.shoulder.y - 0.06, marks.shoulder.y, place.y)
            * ramp(0.15, 0.1, place.x.abs());
        let wrist = ramp(marks.elbow.x, marks.wrist.x - 0.04, place.x.abs());
        let waist = ramp(marks.hip.y - 0.05, marks.hip.y, place.y);
        let leg = ramp(marks.hip.y, marks.hip.y - 0.3, place.y);
        let (hug, ease) = match self {
            Self::Shirt => (collar, 0.008.lerp(0.004, collar)),
            Self::RashGuard | Self::Sweater => {
                (collar.max(wrist), 0.008.lerp(0.004, collar.max(wrist)))
            }
            Self::Shorts | Self::Trousers => (waist, 0.003.lerp(0.012, leg)),
            Self::Trunks => (TRUNKS_HUG * waist, 0.003.lerp(0.012, leg)),
            Self::Swimsuit | Self::SwimTop | Self::Briefs => (0.0, SWIM_EASE),
        };
        Fit { hug, ease }
    }

    pub(super) fn paint(self) -> Paint {
        match self {
            Self::Shirt | Self::Sweater => Paint::new(Finish::Knit, Tint::Top, 0.9),
            Self::RashGuard | Self::Swimsuit | Self::SwimTop => {
                Paint::new(Finish::Swim, Tint::Top, 0.6)
            }
            Self::Shorts | Self::Trousers => Paint::new(Finish::Woven, Tint::Bottom, 0.85),
            Self::Trunks | Self::Briefs => Paint::new(Finish::Swim, Tint::Bottom, 0.6),
        }
    }
}
