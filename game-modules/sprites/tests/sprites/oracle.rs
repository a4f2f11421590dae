//! A second player and compositor, which shares nothing with the first but the stored text.

use bunraku::assets::Image;
use bunraku_sprites::SpriteSetBuilder;
use std::collections::{BTreeMap, VecDeque};
use toml::Value;

/// The colours of the texels whose top left corners are so far right of and below the anchor.
pub(crate) type Texels = BTreeMap<[i32; 2], [u8; 3]>;

pub(crate) struct Oracle {
    text: Value,
    sheets: BTreeMap<String, Image>,
}

/// One tick of a sequence.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    sequence: &'a Value,
    step: &'a Value,
}

pub(crate) fn number(table: &Value, key: &str) -> f64 {
    let value = table.get(key);
    value.and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64))).unwrap_or(0.0)
}

fn numbers<const N: usize>(table: &Value, key: &str) -> [i32; N] {
    std::array::from_fn(|at| table.get(key).map_or(0, |it| it[at].as_integer().unwrap() as i32))
}

fn word<'a>(table: &'a Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

fn turned(mut texel: [i32; 2], degrees: f64) -> [i32; 2] {
    assert_eq!(degrees % 90.0, 0.0);
    for _ in 0..(degrees as i32 / 90).rem_euclid(4) {
        texel = [-1 - texel[1], texel[0]];
    }
    texel
}

impl Tick<'_> {
    pub(crate) fn moves(&self) -> [f64; 2] {
        [number(self.step, "forward"), number(self.step, "up")]
    }
}

impl Oracle {
    pub(crate) fn of(set: &SpriteSetBuilder) -> Self {
        let folder = tempfile::tempdir().unwrap();
        set.save(folder.path().join("set.toml")).unwrap();
        let text = std::fs::read_to_string(folder.path().join("set.toml")).unwrap();
        let text: Value = toml::from_str(&text).unwrap();
        let sheets = text["sheets"].as_table().unwrap().iter().map(|(name, file)| {
            (name.clone(), Image::load(folder.path().join(file.as_str().unwrap())).unwrap())
        });
        Self { sheets: sheets.collect(), text }
    }

    /// The first `count` ticks of a sequence and of what follows it, and how many of them pass
    /// until it has played once, if it does.
    pub(crate) fn ticks(&self, name: &str, count: usize) -> (VecDeque<Tick<'_>>, Option<usize>) {
        let sequence = &self.text["sequences"][name];
        let mut steps: Vec<_> = sequence["steps"].as_array().unwrap().iter().collect();
        if word(sequence, "playback") == Some("ping_pong") && steps.len() > 2 {
            steps.extend(steps.clone()[1..steps.len() - 1].iter().rev());
        }
        let repeated = |step| vec![Tick { sequence, step }; number(step, "ticks") as usize];
        let once: Vec<_> = steps.into_iter().flat_map(repeated).collect();
        if word(sequence, "playback") != Some("once") {
            return (once.into_iter().cycle().take(count).collect(), None);
        }
        let rest = match word(sequence, "then").filter(|_| count > once.len()) {
            Some(next) => self.ticks(next, count - once.len()).0,
            None => vec![once[once.len() - 1]; count].into(),
        };
        (once.iter().copied().chain(rest).take(count).collect(), Some(once.len()))
    }

    /// The metres of a leap at a tick of a list of them.
    pub(crate) fn lift(ticks: &VecDeque<Tick<'_>>, at: usize) -> f64 {
        let is_airborne = |tick: &&Tick<'_>| tick.step.get("airborne").is_some();
        let before = ticks.range(..=at).rev().take_while(is_airborne).count() as f64;
        let after = ticks.range(at..).take_while(is_airborne).count() as f64;
        4.0 * number(ticks[at].sequence, "leap") * before * after
            / (before + after).max(1.0).powi(2)
    }

    /// What a tick shows in a view, with an `item` of one direction in the hand.
    pub(crate) fn draw(
        &self,
        tick: Tick<'_>,
        view: usize,
        palette: Option<&str>,
        item: &Texels,
    ) -> Texels {
        // A capital is mirrored.
        let views = match word(tick.sequence, "directions").or(word(&self.text, "directions")) {
            Some("one") => b"aaaaaaaa",
            Some("two") => b"aabbBBAA",
            Some("three") => b"abbbcBBB",
            Some("four") => b"abbbcddd",
            Some("five") => b"abcdeDCB",
            _ => b"abcdefgh",
        };
        let name = &tick.step["frames"][usize::from(views[view].to_ascii_lowercase() - b'a')];
        let frame = &self.text["frames"][name.as_str().unwrap()];
        let pieces = frame["pieces"].as_array().unwrap().iter();
        let mut layers: Vec<_> =
            pieces.map(|it| (number(it, "order"), self.piece(it, palette))).collect();
        if let Some(hand) = frame.get("points").and_then(|it| it.get("hand")) {
            let order = match view {
                0 | 1 | 7 if hand.get("aimed").is_some() => 1e9,
                3..=5 if hand.get("aimed").is_some() => -1e9,
                _ => number(hand, "order") + 0.5,
            };
            let is_drawn_left = view > 4 && views[view] > b'a';
            let flipped = |([x, y], color): ([i32; 2], _)| {
                ([if is_drawn_left { -1 - x } else { x }, y], color)
            };
            layers.push((order, placed(item.clone().into_iter().map(flipped).collect(), hand)));
        }
        layers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mirrored = |x: i32| if views[view].is_ascii_uppercase() { -1 - x } else { x };
        let texels = layers.into_iter().flat_map(|(_, texels)| texels);
        texels.fold(Texels::new(), |mut all, ([x, y], color)| {
            all.insert([mirrored(x), y], color);
            all
        })
    }

    fn piece(&self, piece: &Value, palette: Option<&str>) -> Texels {
        let tile = &self.text["tiles"][word(piece, "tile").unwrap()];
        let (sheet, [left, top, width, height]) =
            (&self.sheets[word(tile, "sheet").unwrap()], numbers(tile, "rect"));
        let [pivot_x, pivot_y] = numbers(piece, "pivot");
        let texels = (0..width * height).filter_map(|index| {
            let (x, y) = (index % width, index / width);
            let rgba =
                &sheet.pixels()[((top + y) * sheet.width() as i32 + left + x) as usize * 4..];
            let [red, green, blue, alpha] = rgba[..4] else { unreachable!() };
            (alpha >= 128).then_some(())?;
            let hex = format!("#{red:02x}{green:02x}{blue:02x}");
            let hex = palette.and_then(|it| word(&self.text["palettes"][it], &hex)).unwrap_or(&hex);
            let color = [1, 3, 5].map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
            let x = if piece.get("flip_x").is_some() { width - 1 - x } else { x };
            let y = if piece.get("flip_y").is_some() { height - 1 - y } else { y };
            Some(([x - pivot_x, y - pivot_y], color))
        });
        placed(texels.collect(), piece)
    }
}

fn placed(texels: Texels, by: &Value) -> Texels {
    let ([left, top], degrees) = (numbers(by, "at"), number(by, "degrees"));
    let turned = texels.into_iter().map(|(at, color)| (turned(at, degrees), color));
    turned.map(|([x, y], color)| ([left + x, top + y], color)).collect()
}
