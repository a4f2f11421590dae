//! Puts a fighter's parts together: one pose gives a frame for each side that it is seen from.

use super::kit::{Kit, Table, named};
use crate::{Directions, Frame, Point};
use bunraku::{Error, Result};
use serde::Deserialize;

pub(super) const HAND: &str = "hand";
pub(super) const OFF_HAND: &str = "off_hand";
pub(super) const ARROW: &str = "arrow";

/// Where a standing torso has its pivot.
const HIPS: [i32; 2] = [0, -7];
/// From the neck to the middle of the head.
const BROW: [i32; 2] = [0, -9];
/// Where the soles of a lying figure are.
const LYING_FEET: [i32; 2] = [16, -5];

/// The slots of the draw order. That of a part is named after its point on the torso.
type Order = [&'static str; 11];
/// From far to near. Facing the camera, the rear limbs are the nearer ones.
const FROM_THE_FRONT: Order = [
    "scarf",
    "lead_arm.weapon",
    "lead_arm",
    "lead_leg",
    "rear_leg",
    "torso",
    "lead_arm.gear",
    "neck",
    "rear_arm.weapon",
    "rear_arm",
    "rear_arm.gear",
];
const FROM_BEHIND: Order = [
    "lead_arm.gear",
    "rear_arm.gear",
    "rear_arm.weapon",
    "rear_arm",
    "rear_leg",
    "lead_leg",
    "torso",
    "lead_arm.weapon",
    "lead_arm",
    "neck",
    "scarf",
];
const OVER_ALL: i32 = FROM_BEHIND.len() as i32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Front,
    FrontRight,
    Right,
    BackRight,
    Back,
}

impl Side {
    pub(super) fn drawn_by(directions: Option<Directions>) -> &'static [Self] {
        match directions {
            Some(Directions::Five) => {
                &[Self::Front, Self::FrontRight, Self::Right, Self::BackRight, Self::Back]
            }
            _ => &[Self::FrontRight, Self::BackRight],
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["front", "front_right", "right", "back_right", "back"][self as usize]
    }

    fn is_behind(self) -> bool {
        matches!(self, Self::BackRight | Self::Back)
    }

    /// Whether the figure faces along the view, so that its halves mirror each other.
    fn is_straight(self) -> bool {
        matches!(self, Self::Front | Self::Back)
    }

    fn order(self, slot: &str) -> i32 {
        let order = if self.is_behind() { FROM_BEHIND } else { FROM_THE_FRONT };
        order.iter().position(|it| *it == slot).map_or(OVER_ALL, |index| index as i32)
    }

    /// An offset whose x is along the facing, as it shows.
    fn offset(self, [x, y]: [i32; 2]) -> [i32; 2] {
        [if self.is_straight() { 0 } else { x }, y]
    }
}

/// `art/poses.toml` explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Pose {
    torso: String,
    face: String,
    scarf: String,
    arms: Vec<String>,
    legs: Vec<String>,
    body: [i32; 2],
    head: [i32; 2],
    feet: [i32; 2],
    grip: u8,
    aim: Option<String>,
    drawn: bool,
    twisted: bool,
    lying: bool,
    effects: Vec<(String, i32, i32)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Poses {
    usual: toml::Table,
    poses: Table<toml::Table>,
}

impl Poses {
    pub(super) fn frame(&self, pose: &str, side: Side, head: &str, kit: &mut Kit) -> Result<Frame> {
        let mut fields = self.usual.clone();
        fields.extend(named(&self.poses, pose)?.clone());
        let pose: Pose = fields.try_into().map_err(|it| Error::other(format!("{pose}: {it}")))?;

        let mut figure = Figure::new(&pose, side, kit)?;
        figure.add_head(head)?;
        figure.add_legs()?;
        figure.add_arms()?;
        if pose.lying {
            figure.lay_down();
        }
        for (effect, x, y) in &pose.effects {
            figure.add(&format!("effect.{effect}"), [*x, *y], "effects", "effects", false)?;
        }
        Ok(figure.frame)
    }
}

/// A frame in the making.
struct Figure<'a> {
    pose: &'a Pose,
    side: Side,
    kit: &'a mut Kit,
    torso: String,
    hips: [i32; 2],
    frame: Frame,
}

impl<'a> Figure<'a> {
    fn new(pose: &'a Pose, side: Side, kit: &'a mut Kit) -> Result<Self> {
        let torso = format!("torso.{}.{}", pose.torso, side.name());
        let hips = sum(HIPS, side.offset(pose.body));
        let mut figure = Self { pose, side, kit, torso: torso.clone(), hips, frame: Frame::new() };
        figure.add(&torso, hips, "torso", "body", false)?;
        if !pose.scarf.is_empty() && side != Side::Front {
            let tails = format!("scarf.{}", pose.scarf);
            figure.add(&tails, figure.joint("scarf")?, "scarf", "scarf", false)?;
        }
        Ok(figure)
    }

    fn add_head(&mut self, head: &str) -> Result<()> {
        let neck = sum(self.joint("neck")?, self.side.offset(self.pose.head));
        self.add(&format!("head.{head}"), neck, "neck", "head", false)?;
        if !self.side.is_behind() {
            self.add(&format!("face.{}", self.pose.face), neck, "neck", "face", false)?;
        }
        self.add_point("head", Point::new(sum(neck, BROW)).order(self.side.order("neck")));
        Ok(())
    }

    /// Feet stay on the ground wherever the torso goes.
    fn add_legs(&mut self) -> Result<()> {
        let Pose { legs, feet, .. } = self.pose;
        for ((slot, leg), ahead) in ["rear_leg", "lead_leg"].into_iter().zip(legs).zip(feet) {
            let planted = sum(HIPS, self.kit.point(&self.torso, slot)?);
            let at = sum(planted, self.side.offset([*ahead, 0]));
            let is_mirrored = self.side.is_straight() && slot == "lead_leg";
            self.add(&format!("leg.{leg}"), at, slot, "legs", is_mirrored)?;
        }
        Ok(())
    }

    fn add_arms(&mut self) -> Result<()> {
        for (slot, arm) in ["rear_arm", "lead_arm"].into_iter().zip(&self.pose.arms) {
            let leads = slot == "lead_arm";
            let is_mirrored = if self.side.is_straight() { leads } else { arm.starts_with('-') };
            let drawing = self.drawing(&format!("arm.{}", arm.trim_start_matches('-')));
            let shoulder = self.joint(slot)?;
            self.add(&drawing, shoulder, slot, "hands", is_mirrored)?;
            // The point is the left edge of the palm's texel, whichever way the arm goes.
            let [x, y] = self.kit.point(&drawing, "hand")?;
            let palm = Point::new(sum(shoulder, [if is_mirrored { -x - 1 } else { x }, y]));
            if leads == self.pose.twisted {
                self.hold_gear(palm.order(self.side.order(&format!("{slot}.gear"))));
            } else {
                self.hold_weapon(palm.order(self.side.order(&format!("{slot}.weapon"))));
            }
        }
        Ok(())
    }

    /// Weapons are drawn upright and slanted, so that quarter turns give all eight directions.
    fn hold_weapon(&mut self, palm: Point) {
        let (quarters, is_slanted) = (self.pose.grip / 2, self.pose.grip % 2 == 1);
        let point = palm.turned(f32::from(quarters) * 90.0);
        self.add_point(HAND, if is_slanted { point.showing("slant") } else { point });
    }

    fn hold_gear(&mut self, palm: Point) {
        match &self.pose.aim {
            Some(aim) if self.pose.drawn => {
                self.add_point(ARROW, palm.clone().showing(aim));
                self.add_point(OFF_HAND, palm.showing(format!("{aim}_drawn")));
            }
            Some(aim) => self.add_point(OFF_HAND, palm.showing(aim)),
            None => self.add_point(OFF_HAND, palm),
        }
    }

    fn lay_down(&mut self) {
        let pieces = self.frame.pieces.iter_mut().map(|it| (&mut it.at, &mut it.degrees));
        let points = self.frame.points.values_mut().map(|it| (&mut it.at, &mut it.degrees));
        for (at, degrees) in pieces.chain(points) {
            *at = sum(LYING_FEET, [at[1], -at[0]]);
            *degrees -= 90.0;
        }
    }

    fn joint(&self, slot: &str) -> Result<[i32; 2]> {
        Ok(sum(self.hips, self.kit.point(&self.torso, slot)?))
    }

    /// The part's drawing for this side, or else the one that all sides share.
    fn drawing(&self, part: &str) -> String {
        let own = format!("{part}.{}", self.side.name());
        if self.kit.has(&own) { own } else { part.into() }
    }

    fn add(&mut self, part: &str, at: [i32; 2], slot: &str, layer: &str, flip: bool) -> Result<()> {
        let drawing = self.drawing(part);
        let piece = self.kit.piece(&drawing, at, flip)?;
        self.frame.pieces.push(piece.order(self.side.order(slot)).layer(layer));
        Ok(())
    }

    fn add_point(&mut self, name: &str, point: Point) {
        self.frame.points.insert(name.into(), point);
    }
}

fn sum(a: [i32; 2], b: [i32; 2]) -> [i32; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
