//! Where the katana sits in a humanoid's right hand, and where other gear goes on its body.

use super::poser::{Poser, clip};
use bunraku::anim::humanoid::{Bone, Finger, Segment, Side};
use bunraku::math::Affine3A;
use bunraku::prelude::*;
use bunraku_equipment::{Category, Item};
use bunraku_figure::Prop;

const HAND: Bone = Bone::Hand(Side::Right);
/// The least size of the katana, and the least height of a shoulder that takes it at full size, as
/// shares of the samurai's.
const SIZES: [f32; 2] = [0.62, 0.92];

#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub(super) joint: usize,
    /// Along that joint's axes, in metres.
    pub(super) offset: Transform,
}

impl Grip {
    pub(super) fn of_the_samurai(samurai: &Model) -> Self {
        let joint = Poser::new(samurai).joint(HAND);
        Self { joint, offset: Prop::Katana.socket().offset() }
    }

    /// For a model that has borrowed the samurai's clips, which turn both hands alike. The blade
    /// points as the samurai's does, from the rig's own grip or else from the middle of its fist.
    pub(super) fn of(model: &Model, samurai: &Model) -> Result<Self> {
        let (mut own, mut usual) = (Poser::new(model), Poser::new(samurai));
        own.sample(clip(model, "idle")?, 0.0);
        usual.sample(clip(samurai, "idle")?, 0.0);
        let mut katana = Self::of_the_samurai(samurai).katana(&usual);

        let grip = own.humanoid.joint(Bone::Grip(Side::Right));
        let in_the_fist = || {
            let size = [palm, forearm].iter().find_map(|it| Some(it(&own)? / it(&usual)?));
            own.place(HAND)
                + (Vec3::from(katana.translation) - usual.place(HAND)) * size.unwrap_or(1.0)
        };
        katana.translation =
            grip.map_or_else(|| in_the_fist().into(), |it| own.posed.joint(it).translation);
        // From a low shoulder the whole blade would plough the ground.
        let [low, high] = [&own, &usual].map(|it| it.place(Bone::UpperArm(Side::Right)).y);
        katana.matrix3 *= (low / high / SIZES[1]).clamp(SIZES[0], 1.0);
        let joint = grip.unwrap_or(own.joint(HAND));
        Ok(Self {
            joint,
            offset: Transform::from_affine(in_metres(&own, joint).inverse() * katana),
        })
    }

    /// A weapon lies to this grip as it did to the samurai's. All else keeps its way from the same
    /// bone, and starts off, since it was cut for another body.
    pub(super) fn refit(&self, item: &mut Item, model: &Model, samurai: &Model) -> Result<()> {
        let (mut own, mut usual) = (Poser::new(model), Poser::new(samurai));
        own.sample(clip(model, "idle")?, 0.0);
        usual.sample(clip(samurai, "idle")?, 0.0);
        let (placement, from) =
            (item.placement.offset().to_affine(), item.placement.joint_in(samurai)?);
        let (joint, offset) = if item.category == Category::Weapon {
            let katana = Self::of_the_samurai(samurai).offset.to_affine();
            (self.joint, self.offset.to_affine() * katana.inverse() * placement)
        } else {
            item.is_worn = false;
            let mut bones = std::iter::successors(usual.humanoid.bone(from), |it| it.parent());
            let joint = bones.find_map(|it| own.humanoid.joint(it)).unwrap_or(0);
            let turn = in_metres(&own, joint).matrix3.inverse() * in_metres(&usual, from).matrix3;
            (joint, Affine3A::from_mat3(turn.into()) * placement)
        };
        let offset = Transform::from_affine(offset);
        item.placement.joint = model.skeleton().name(joint).into();
        (item.placement.position, item.placement.scale) =
            (offset.translation, offset.scale.y.abs());
        item.placement.set_rotation(offset.rotation);
        Ok(())
    }

    /// From the katana's space to the posed model's.
    pub(super) fn katana(&self, body: &Poser<'_>) -> Affine3A {
        in_metres(body, self.joint) * self.offset.to_affine()
    }
}

fn in_metres(body: &Poser<'_>, joint: usize) -> Affine3A {
    let place = body.posed.joint(joint);
    place
        * Affine3A::from_scale(Vec3::splat(libm::cbrtf(place.matrix3.determinant().abs()).recip()))
}

fn palm(body: &Poser<'_>) -> Option<f32> {
    let knuckle = |finger| body.humanoid.joint(Bone::Finger(Side::Right, finger, Segment::First));
    let knuckle = knuckle(Finger::Middle).or(knuckle(Finger::Index))?;
    Some(body.place(HAND).distance(body.posed.joint(knuckle).translation.into()))
}

fn forearm(body: &Poser<'_>) -> Option<f32> {
    Some(body.place(HAND).distance(body.place(Bone::LowerArm(Side::Right))))
}
