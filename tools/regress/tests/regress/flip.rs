//! What the default tolerance lets through, on a committed baseline.

use bunraku::{Random, assets::Image};
use bunraku_regress::{Difference, Tolerance};

/// How far a patch is from the right colour, of 255.
const PATCH_SHIFT: u8 = 24;

fn picture() -> Image {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    Image::load(format!("{root}/tests/regression/baselines/figure/0.25s.png")).unwrap()
}

fn mapped(image: &Image, mut change: impl FnMut([usize; 2], u8) -> u8) -> Image {
    let width = image.width() as usize;
    let bytes = image.pixels().iter().enumerate();
    let pixels = bytes.map(|(at, byte)| change([at / 4 % width, at / 4 / width], *byte)).collect();
    Image::new(image.width(), image.height(), pixels).unwrap()
}

pub(crate) fn patched(image: &Image, corner: [usize; 2], side: usize) -> Image {
    mapped(image, |at, byte| {
        let is_inside = (0..2).all(|axis| (corner[axis]..corner[axis] + side).contains(&at[axis]));
        if is_inside {
            byte.checked_sub(PATCH_SHIFT).unwrap_or(byte + PATCH_SHIFT.min(!byte))
        } else {
            byte
        }
    })
}

#[test]
fn a_faint_patch_of_ten_by_ten_fails_anywhere_and_is_located() {
    let (picture, mut random) = (picture(), Random::new(3));
    let [right, bottom] = [picture.width(), picture.height()].map(|side| side as usize - 10);
    let inner = std::iter::repeat_with(|| [random.below(right), random.below(bottom)]).take(12);
    for corner in inner.chain([[0, 0], [right, bottom]]) {
        let found = Difference::between(&picture, &patched(&picture, corner, 10)).unwrap();
        println!("{corner:?}: {found:?}");
        assert!(!Tolerance::default().allows(&found), "{corner:?}: {found:?}");
        assert!(found.mean < Tolerance::default().mean / 10.0, "the mean alone would miss it");
        assert!((0..2).all(|axis| found.region_at[axis].abs_diff(corner[axis] + 1) <= 3));
    }
}

#[test]
fn rounding_passes_and_a_slight_tint_everywhere_fails() {
    let (picture, mut random) = (picture(), Random::new(5));
    let judge = |other: Image| Difference::between(&picture, &other).unwrap();
    let same = judge(picture.clone());
    assert_eq!((same.mean, same.region), (0.0, 0.0));

    let rounded =
        judge(mapped(&picture, |_, byte| byte.saturating_add_signed(random.below(3) as i8 - 1)));
    assert!(Tolerance::default().allows(&rounded), "{rounded:?}");
    let tinted = judge(mapped(&picture, |_, byte| byte.saturating_add(2)));
    println!("{rounded:?}\n{tinted:?}");
    assert!(tinted.mean > Tolerance::default().mean, "{tinted:?}");
}

#[test]
fn a_picture_smaller_than_a_region_is_one_region() {
    let flat = |byte| Image::new(3, 2, vec![byte; 24]).unwrap();
    let found = Difference::between(&flat(0), &flat(255)).unwrap();
    assert!(found.mean > 0.9 && (found.mean - found.region).abs() < 1e-5, "{found:?}");
    let error = Difference::between(&flat(0), &picture()).unwrap_err();
    assert!(error.to_string().contains("its baseline 3x2"), "{error}");
}
