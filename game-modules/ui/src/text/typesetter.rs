//! Shapes and wraps text, and keeps the results. All lengths are in ems, so one serves every size.

use crate::{Font, tree::Lettering};
use bunraku::math::Vec2;
use cosmic_text::{
    Align, Attrs, AttrsList, Family, FontSystem, Hinting, ShapeLine, Shaping, Wrap,
    fontdb::{self, Database, FaceInfo, Language, Source, Weight},
};
use std::{
    collections::HashMap,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub(crate) const LINE_HEIGHT: f32 = 1.3;
/// Text that is wider than its room by less than this is a rounding error, and does not wrap.
const SLACK: f32 = 1e-3;
/// Text is forgotten after between one and two times this many calls of `age` without use.
const LIFETIME: u64 = 256;
/// The widths that one text keeps its wrapping for.
const MAX_WRAPPINGS: usize = 4;
const TAB_SPACES: u16 = 4;
const LINE_BREAKS: [char; 8] =
    ['\n', '\r', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    pub(crate) face: fontdb::ID,
    pub(crate) weight: Weight,
    pub(crate) index: u16,
    /// Its origin, from the upper left of its line.
    pub(crate) origin: Vec2,
}

pub(crate) struct Line {
    pub(crate) glyphs: Range<usize>,
    pub(crate) width: f32,
    pub(crate) is_right_to_left: bool,
}

/// A text, broken into lines.
#[derive(Default)]
pub(crate) struct Lines {
    pub(crate) glyphs: Vec<Glyph>,
    pub(crate) lines: Vec<Line>,
    pub(crate) size: Vec2,
    pub(crate) longest_word: f32,
}

impl Lines {
    pub(crate) fn fits(&self, width: f32) -> bool {
        self.size.x <= width + SLACK
    }

    fn new(paragraphs: &[ShapeLine], width: Option<f32>) -> Arc<Self> {
        let mut text = Self::default();
        for paragraph in paragraphs {
            let words = paragraph.spans.iter().flat_map(|span| &span.words);
            text.longest_word = words.map(|it| it.width(1.0)).fold(text.longest_word, f32::max);
            let (wrap, align) = (Wrap::WordOrGlyph, Some(Align::Left));
            for line in paragraph.layout(1.0, width, wrap, align, None, Hinting::Disabled) {
                let left = line.glyphs.iter().map(|it| it.x).fold(f32::INFINITY, f32::min);
                let baseline = (LINE_HEIGHT + line.max_ascent - line.max_descent) / 2.0;
                let start = text.glyphs.len();
                text.glyphs.extend(line.glyphs.iter().map(|it| Glyph {
                    face: it.font_id,
                    weight: it.font_weight,
                    index: it.glyph_id,
                    origin: Vec2::new(it.x - left + it.x_offset, baseline + it.y - it.y_offset),
                }));
                let glyphs = start..text.glyphs.len();
                text.lines.push(Line { glyphs, width: line.w, is_right_to_left: paragraph.rtl });
                text.size = Vec2::new(text.size.x.max(line.w), text.size.y + LINE_HEIGHT);
            }
        }
        Arc::new(text)
    }
}

struct Shaped {
    paragraphs: Vec<ShapeLine>,
    unwrapped: Arc<Lines>,
    wrapped: Vec<(f32, Arc<Lines>)>,
    is_used: bool,
}

/// A font, and the texts that were shaped in its regular and its bold.
struct Case {
    font: Font,
    family: String,
    texts: [HashMap<String, Shaped>; 2],
}

pub(crate) struct Typesetter {
    /// It holds no font of the system's, so text looks the same everywhere.
    pub(super) system: FontSystem,
    /// The theme's fonts, the built-in one, and then those that elements asked for.
    cases: Vec<Case>,
    theme_font_count: usize,
    /// Differs between any two typesetters, whose faces have unrelated ids.
    pub(crate) serial: u64,
    age: u64,
    /// How many texts it has shaped.
    pub(crate) shaped_count: u64,
}

impl Typesetter {
    pub(crate) fn new(fonts: &[Font]) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        let mut typesetter = Self {
            system: FontSystem::new_with_locale_and_db("en-US".into(), Database::new()),
            cases: Vec::new(),
            theme_font_count: fonts.len(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            age: 0,
            shaped_count: 0,
        };
        fonts.iter().chain([&Font::built_in()]).for_each(|font| typesetter.add(font));
        typesetter
    }

    /// Starts afresh if these are not the theme's fonts so far.
    pub(crate) fn use_fonts(&mut self, fonts: &[Font]) {
        if !self.cases[..self.theme_font_count].iter().map(|case| &case.font).eq(fonts) {
            *self = Self::new(fonts);
        }
    }

    /// The lines of `text` in at most `width`.
    pub(crate) fn set(&mut self, text: &str, lettering: &Lettering, width: f32) -> Arc<Lines> {
        let case = lettering.font.as_ref().map_or(0, |font| self.case_of(font));
        let Case { family, texts, .. } = &mut self.cases[case];
        let texts = &mut texts[usize::from(lettering.is_bold)];
        let shaped = match texts.get_mut(text) {
            Some(shaped) => shaped,
            None => {
                self.shaped_count += 1;
                let shaped = Shaped::new(&mut self.system, text, family, lettering.is_bold);
                texts.entry(text.into()).or_insert(shaped)
            }
        };
        shaped.is_used = true;
        shaped.wrap(width)
    }

    /// Lets a little time pass, and now and then forgets the texts that are no longer shown.
    pub(crate) fn age(&mut self) {
        self.age += 1;
        if self.age.is_multiple_of(LIFETIME) {
            for texts in self.cases.iter_mut().flat_map(|case| &mut case.texts) {
                texts.retain(|_, shaped| std::mem::take(&mut shaped.is_used));
            }
        }
    }

    #[cfg(test)]
    pub(crate) fn kept_count(&self) -> usize {
        self.cases.iter().flat_map(|case| &case.texts).map(HashMap::len).sum()
    }

    fn case_of(&mut self, font: &Font) -> usize {
        self.cases.iter().position(|case| case.font == *font).unwrap_or_else(|| {
            self.add(font);
            self.cases.len() - 1
        })
    }

    /// Faces are filed under names of ours. Their own names would let each platform's list of
    /// preferred fallbacks, and not the order of the fonts, decide which is tried next.
    fn add(&mut self, font: &Font) {
        let family = format!("font {}", self.cases.len());
        let bold = font.bold.as_ref().unwrap_or(&font.regular);
        for (bytes, weight) in [(&font.regular, Weight::NORMAL), (bold, Weight::BOLD)] {
            self.system.db_mut().push_face_info(FaceInfo {
                id: fontdb::ID::dummy(),
                source: Source::Binary(Arc::clone(bytes)),
                index: 0,
                families: vec![(family.clone(), Language::English_UnitedStates)],
                post_script_name: family.clone(),
                style: fontdb::Style::Normal,
                weight,
                stretch: fontdb::Stretch::Normal,
                monospaced: false,
            });
        }
        self.cases.push(Case { font: font.clone(), family, texts: Default::default() });
    }
}

impl Shaped {
    fn new(system: &mut FontSystem, text: &str, family: &str, is_bold: bool) -> Self {
        let _zone = bunraku::zones::zone("shape text");
        let weight = if is_bold { Weight::BOLD } else { Weight::NORMAL };
        let attributes = AttrsList::new(&Attrs::new().family(Family::Name(family)).weight(weight));
        let paragraphs: Vec<_> = (text.split("\r\n").flat_map(|it| it.split(LINE_BREAKS)))
            .map(|it| ShapeLine::new(system, it, &attributes, Shaping::Advanced, TAB_SPACES))
            .collect();
        let unwrapped = Lines::new(&paragraphs, None);
        Self { paragraphs, unwrapped, wrapped: Vec::new(), is_used: true }
    }

    fn wrap(&mut self, width: f32) -> Arc<Lines> {
        if self.unwrapped.fits(width) {
            return Arc::clone(&self.unwrapped);
        }
        if let Some((_, lines)) = self.wrapped.iter().find(|(known, _)| *known == width) {
            return Arc::clone(lines);
        }
        let lines = Lines::new(&self.paragraphs, Some(width.max(0.0) + SLACK));
        self.wrapped.truncate(MAX_WRAPPINGS - 1);
        self.wrapped.insert(0, (width, Arc::clone(&lines)));
        lines
    }
}
