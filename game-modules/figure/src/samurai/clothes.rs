//! What is worn under the armour: dark cloth from neck to foot, gloves, and a mask over the jaw.

use bunraku::math::Vec3;

use crate::outfit::{Finish, Layer, face, forward, height, outward, region};

const ROBE: Finish = Finish::new(0x262a45, 0.004);
const TROUSERS: Finish = Finish::new(0x2d2c38, 0.004);
const SCARF: Finish = Finish::new(0xcfc4ab, 0.01);
const MASK: Finish = Finish::new(0x1f1c22, 0.005);
const MASK_RIM: Finish = Finish::new(0x8f1b16, 0.006);
const GLOVES: Finish = Finish::new(0x2a211e, 0.0005);
const SHOES: Finish = Finish::new(0x222127, 0.0015);
const SOLES: Finish = Finish::new(0xa8977a, 0.003);
const HAIR: Finish = Finish::new(0x2a2122, 0.002);

pub(super) fn layers() -> impl Iterator<Item = Layer> {
    let cheek = |point: Vec3| point.y + 0.22 * point.x.abs();
    let throat = |point: Vec3| point.y + 0.45 * point.z;
    let jaw = || region().above(1.565, throat).above(0.004, forward);
    let clothes = [
        (Finish::TREAD, region().below(0.0, height)),
        (SOLES, region().below(0.014, height)),
        (SHOES, region().below(0.13, height)),
        (GLOVES, region().above(0.525, outward)),
        (TROUSERS, region().below(1.05, height).below(0.3, outward)),
        (MASK, jaw().below(1.655, cheek)),
        (MASK_RIM, jaw().below(1.662, cheek)),
        (SCARF, region().between(1.505, 1.565, throat).below(0.1, outward)),
        (ROBE, region().below(1.565, throat)),
    ];
    clothes.into_iter().chain(face::scalp(HAIR)).chain(face::features(face::IRIS, face::INK))
}
