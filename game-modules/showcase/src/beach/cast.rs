//! Who is on the beach: no two alike.

use super::shore::on_sand;
use crate::figure::turn;
use bunraku::{Random, prelude::*};
use bunraku_people::{Appearance, Body, Glasses, Hair, Hat, Outfit, Person};

/// From light to dark.
const SKINS: [Vec3; 3] =
    [Vec3::new(0.66, 0.42, 0.32), Vec3::new(0.42, 0.22, 0.13), Vec3::new(0.11, 0.052, 0.03)];
/// Likewise.
const HAIRS: [Vec3; 4] = [
    Vec3::new(0.45, 0.28, 0.1),
    Vec3::new(0.2, 0.06, 0.02),
    Vec3::new(0.06, 0.032, 0.016),
    Vec3::new(0.012, 0.01, 0.01),
];
pub(super) const DYES: [Vec3; 9] = [
    Vec3::new(0.65, 0.05, 0.04),
    Vec3::new(0.02, 0.33, 0.4),
    Vec3::new(0.8, 0.5, 0.04),
    Vec3::new(0.02, 0.05, 0.22),
    Vec3::new(0.75, 0.16, 0.25),
    Vec3::new(0.06, 0.33, 0.1),
    Vec3::new(0.8, 0.22, 0.03),
    Vec3::new(0.06, 0.22, 0.65),
    Vec3::new(0.22, 0.06, 0.36),
];

pub(super) struct Cast {
    body: Body,
    random: Random,
    count: usize,
}

impl Cast {
    pub(super) fn new(body: Body, random: Random) -> Self {
        Self { body, random, count: 0 }
    }

    /// Women and men by turns. One who `lies` wears no hat.
    pub(super) fn adult(&mut self, lies: bool) -> Result<Person> {
        use Outfit::{OnePiece, RashGuard, Shirt, Trunks, TwoPiece};
        let is_woman = self.count.is_multiple_of(2);
        let mut look = if is_woman { Appearance::woman() } else { Appearance::man() };
        look.height += self.random.between(-0.09..0.1);
        look.muscle = self.random.between(0.35..0.8);
        look.build =
            self.pick(&[Appearance::SLIM, 0.4, Appearance::REGULAR, 0.7, Appearance::BIGGER]);
        (look.outfit, look.hair) = match is_woman {
            true => (
                self.pick(&[OnePiece, TwoPiece]),
                self.pick(&[Hair::Long, Hair::Long, Hair::Short]),
            ),
            false => (
                self.pick(&[Trunks, Trunks, Trunks, Shirt, RashGuard]),
                self.pick(&[Hair::Short, Hair::Short, Hair::Cropped, Hair::Bald]),
            ),
        };
        look.glasses = self.pick(&[Glasses::None, Glasses::None, Glasses::Dark]);
        let hat = self.pick(&[Hat::None, Hat::None, if is_woman { Hat::Sun } else { Hat::Cap }]);
        look.hat = if lies { Hat::None } else { hat };
        self.colored(look)
    }

    pub(super) fn child(&mut self) -> Result<Person> {
        let mut look = Appearance::child();
        look.height += self.random.between(-0.08..0.1);
        (look.sex, look.hair) = [(0.0, Hair::Long), (1.0, Hair::Short)][self.count % 2];
        look.outfit = self.pick(&[Outfit::RashGuard, Outfit::Shirt]);
        look.hat = self.pick(&[Hat::None, Hat::None, Hat::Cap]);
        self.colored(look)
    }

    fn colored(&mut self, mut look: Appearance) -> Result<Person> {
        // Steps of the golden ratio spread any run of people over all the tones.
        let tone = (self.count as f32 * 0.618).fract();
        look.skin_color = SKINS[0]
            .lerp(SKINS[1], (2.0 * tone).min(1.0))
            .lerp(SKINS[2], (2.0 * tone - 1.0).max(0.0));
        look.hair_color = self.pick(&HAIRS[(tone * 3.9) as usize..]);
        look.features = [(); 3].map(|()| self.random.between(0.05..1.0));
        look.top_color = DYES[self.count % DYES.len()];
        let is_set = look.worn() == Outfit::TwoPiece;
        look.bottom_color = DYES[(self.count + if is_set { 0 } else { 3 }) % DYES.len()];
        self.count += 1;
        Ok(Person::new(look)?.with_body(self.body).with_seed(self.random.bits() as u32))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }
}

/// On the sand at `place`, facing `target`.
pub(super) fn facing(place: Vec2, target: Vec2) -> Transform {
    let way = target - place;
    Transform::from_translation(on_sand(place))
        .with_rotation(turn(Vec3::Y, libm::atan2f(way.x, way.y)))
}
