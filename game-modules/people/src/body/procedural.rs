//! An appearance in the terms of the built-in figure.

use crate::{Age, Appearance, Glasses, Hair, Hat, Outfit};
use bunraku_figure::{Bottom, Eyewear, Haircut, Headwear, Likeness, Top};

pub(super) fn likeness(appearance: &Appearance) -> Likeness {
    let outfit = appearance.worn();
    let (top, bottom) = match outfit {
        Outfit::Shirt => (Top::ShortSleeves, Bottom::Shorts),
        Outfit::RashGuard => (Top::LongSleeves, Bottom::Shorts),
        Outfit::Casual | Outfit::Jeans => (Top::LongSleeves, Bottom::Trousers),
        Outfit::Trunks => (Top::None, Bottom::Shorts),
        Outfit::OnePiece => (Top::Vest, Bottom::Briefs),
        Outfit::TwoPiece => (Top::Band, Bottom::Briefs),
        Outfit::Sport => (Top::Vest, Bottom::Trousers),
        Outfit::Elegant => (Top::ShortSleeves, Bottom::Skirt),
    };
    let haircut = match appearance.hair {
        Hair::Bald => Haircut::Bald,
        Hair::Cropped => Haircut::Cropped,
        Hair::Short => Haircut::Short,
        Hair::Long => Haircut::Long,
    };
    let Appearance { top_color, bottom_color, .. } = *appearance;
    let mut look = Likeness::default();
    look.is_child = appearance.age == Age::Child;
    (look.sex, look.build, look.muscle) = (appearance.sex, appearance.build, appearance.muscle);
    (look.height, look.has_shoes) = (appearance.height, appearance.shoes);
    look.top = (top, top_color);
    look.bottom = (bottom, if outfit == Outfit::OnePiece { top_color } else { bottom_color });
    look.hair = (haircut, appearance.hair_color);
    look.headwear = match appearance.hat {
        Hat::None => Headwear::None,
        Hat::Cap => Headwear::Cap,
        Hat::Sun => Headwear::Brimmed,
    };
    look.eyewear = match appearance.glasses {
        Glasses::None => Eyewear::None,
        Glasses::Clear => Eyewear::Rims,
        Glasses::Dark => Eyewear::Shades,
    };
    (look.skin_color, look.eye_color) = (appearance.skin_color, appearance.eye_color);
    look.accent_color = appearance.accent_color;
    look
}
