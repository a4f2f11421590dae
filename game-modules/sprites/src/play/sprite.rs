//! The component that plays a set.

use super::{
    Condition,
    cursor::{Cursor, Phase, air_progress, parabola},
};
use crate::set::{
    SpriteSet, View,
    art::Drawing,
    find,
    outfit::{Dress, Outfit},
    score::{Beat, NO_BEAT},
};
use bunraku::{
    Result,
    assets::Image,
    math::{Vec2, Vec3},
};
use std::{hint::select_unpredictable, sync::Arc};

/// Draws a [`SpriteSet`] and plays its sequences. It stands at its entity's
/// [`SpritePlace`](crate::SpritePlace) or `Transform`, or is [`Held`](crate::Held).
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Sprite {
    pub(crate) outfit: Arc<Outfit>,
    pub(crate) shown: Cursor,
    /// The action, while a condition shows in its place.
    pub(super) waiting: Cursor,
    /// The beat that began in the last step.
    pub(super) begun: u16,
    /// It counts from 1, as the variant does.
    pub(crate) palette: u8,
    /// The highest three bits are the condition.
    pub(crate) flags: u8,
    pub(crate) flash: u8,
    pub(super) variant: u8,
}

// Each byte more costs a large crowd half a percent of its time.
const _: () = assert!(size_of::<Sprite>() <= 24);

impl Sprite {
    /// These three are as `runs.glsl` reads them.
    pub(crate) const LIT: u8 = 1;
    pub(crate) const HAZY: u8 = 2;
    pub(crate) const CASTS: u8 = 4;
    pub(crate) const VISIBLE: u8 = 8;
    const PAUSED: u8 = 16;
    const CONDITION_SHIFT: u32 = 5;
    /// All flags but the condition.
    pub(super) const SWITCHES: u8 = (1 << Self::CONDITION_SHIFT) - 1;

    /// A lit unit with a shadow. It plays `idle`, or else the set's first sequence by name.
    pub fn new(set: &Arc<SpriteSet>) -> Self {
        let idle = Cursor::start(&set.score, set.score.action("idle").unwrap_or(0), 0);
        Self {
            outfit: Outfit::plain(set),
            shown: idle,
            waiting: idle,
            begun: NO_BEAT,
            palette: 0,
            flags: Self::LIT | Self::HAZY | Self::CASTS | Self::VISIBLE,
            flash: 0,
            variant: 0,
        }
    }

    /// As [`Self::play`].
    pub fn playing(mut self, sequence: &str) -> Result<Self> {
        self.play(sequence).map(|()| self)
    }

    /// As [`Self::set_palette`].
    pub fn with_palette(mut self, palette: &str) -> Result<Self> {
        self.set_palette(Some(palette)).map(|()| self)
    }

    /// Multiplies the size of its texels.
    #[must_use]
    pub fn with_scale(mut self, scale: f32) -> Self {
        self.wear(Dress { scale: scale.max(0.0), ..self.outfit.dress });
        self
    }

    /// Shows the colours as they are drawn, whatever the light.
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { flags: self.flags & !Self::LIT, ..self }
    }

    /// Keeps it from fading into the sky with distance.
    #[must_use]
    pub fn without_haze(self) -> Self {
        Self { flags: self.flags & !Self::HAZY, ..self }
    }

    /// Casts no shadow.
    #[must_use]
    pub fn without_shadow(self) -> Self {
        Self { flags: self.flags & !Self::CASTS, ..self }
    }

    /// The set that it plays.
    #[inline]
    pub fn set(&self) -> &Arc<SpriteSet> {
        &self.outfit.set
    }

    /// Makes a sequence its action, from the start.
    pub fn play(&mut self, sequence: &str) -> Result<()> {
        let action = find("sequence", sequence, &self.outfit.set.score.action_names)?;
        *self.action_mut() = Cursor::start(&self.outfit.set.score, action, self.variant);
        Ok(())
    }

    /// As [`Self::play`], unless that is its action already.
    pub fn keep_playing(&mut self, sequence: &str) -> Result<()> {
        if self.action() == sequence { Ok(()) } else { self.play(sequence) }
    }

    /// The sequence that it was told to play, or the one that has followed that.
    pub fn action(&self) -> &str {
        let score = &self.outfit.set.score;
        &score.action_names[score.track_of(self.action_cursor().beat()).action]
    }

    /// The ticks since its action last began.
    pub fn tick(&self) -> u32 {
        self.action_cursor().tick(&self.outfit.set.score)
    }

    /// Goes to a tick of its action, and raises no event on the way.
    pub fn seek(&mut self, tick: u32) {
        let score = &self.outfit.set.score;
        let track = score.track_of(self.action_cursor().beat());
        *self.action_mut() = Cursor::at(score, track, tick, Phase::Running);
    }

    /// Whether its action has played once and now holds its last step.
    pub fn is_finished(&self) -> bool {
        self.action_cursor().phase == Phase::Finished
    }

    /// Stops or resumes its time.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.set_flag(Self::PAUSED, is_paused);
    }

    /// The events of the step that began in the last `Stage::Animate`.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        let beat = self.outfit.set.score.beats.get(self.begun as usize);
        beat.into_iter().flat_map(|beat| &beat.events).map(String::as_str)
    }

    /// Whether this is one of [`Self::events`].
    pub fn raised(&self, event: &str) -> bool {
        self.events().any(|it| it == event)
    }

    /// What has befallen it.
    #[inline]
    pub fn condition(&self) -> Condition {
        Condition::numbered(self.flags >> Self::CONDITION_SHIFT)
    }

    /// Overrides its action, or with [`Condition::Normal`] lets that go on from where it was.
    /// Only [`Condition::Hurt`] starts anew when it is set again.
    pub fn set_condition(&mut self, condition: Condition) {
        if condition == self.condition() && condition != Condition::Hurt {
            return;
        }
        self.waiting = self.action_cursor();
        self.set_state(self.flags, condition);
        self.shown = self.waiting;
        if condition != Condition::Normal {
            let score = &self.outfit.set.score;
            let action = score.action(condition.sequence()).or_else(|| score.action("idle"));
            self.shown = Cursor::start(score, action.unwrap_or(0), self.variant);
        }
    }

    /// Plays a variant of each sequence that has it, from the same tick on.
    pub fn set_variant(&mut self, variant: Option<&str>) -> Result<()> {
        let score = &self.outfit.set.score;
        self.variant = numbered("variant", variant, &score.variant_names)?;
        self.shown = self.shown.in_variant(score, self.variant);
        self.waiting = self.waiting.in_variant(score, self.variant);
        Ok(())
    }

    /// Swaps its colours, or with `None` shows those of the sheets.
    pub fn set_palette(&mut self, palette: Option<&str>) -> Result<()> {
        self.palette = numbered("palette", palette, &self.outfit.set.art.palette_names)?;
        Ok(())
    }

    /// Shows or hides the pieces on a layer.
    pub fn set_layer_visible(&mut self, layer: &str, is_visible: bool) -> Result<()> {
        let bit = 1 << find("layer", layer, &self.outfit.set.art.layer_names)?;
        let dress = self.outfit.dress;
        let hidden_layers = dress.hidden_layers & !bit | if is_visible { 0 } else { bit };
        self.wear(Dress { hidden_layers, ..dress });
        Ok(())
    }

    /// Shows or hides it, with all that it holds. It plays on.
    pub fn set_visible(&mut self, is_visible: bool) {
        self.set_flag(Self::VISIBLE, is_visible);
    }

    /// Multiplies its linear colours, by 0 to 1. Leaving white makes one small allocation, as
    /// a scale or a hidden layer does; [`Self::set_flash`] makes none.
    pub fn set_tint(&mut self, tint: Vec3) {
        self.wear(Dress { tint: tint.to_array().map(as_byte), ..self.outfit.dress });
    }

    /// Fades it to unlit white, from 0 to 1.
    pub fn set_flash(&mut self, flash: f32) {
        self.flash = as_byte(flash);
    }

    /// The frame that it shows in a view, and whether that is mirrored.
    pub fn frame(&self, view: View) -> (&str, bool) {
        let side = self.beat().sides[view as usize];
        (&self.outfit.set.art.frame_names[side.drawing as usize], side.is_mirrored)
    }

    /// What it shows in a view, with its palette and layers and without what it holds: a portrait
    /// for a menu. `rect` is as in [`SpriteSet::picture`].
    pub fn picture(&self, view: View, rect: [i32; 4]) -> Result<Image> {
        self.outfit.set.art.picture(rect, self.palette, |at| self.texel_at(view, at))
    }

    /// The metres by which a [leap](crate::Sequence::leap) has it above its place.
    pub fn lift(&self) -> f32 {
        self.lift_at(1.0)
    }

    /// `fraction` of the way from the step before the last to the last.
    pub(crate) fn lift_at(&self, fraction: f32) -> f32 {
        let score = &self.outfit.set.score;
        let lift = |cursor: Cursor, lag: f32| {
            let air = &score.beats[cursor.beat() as usize].air;
            let progress = air_progress(air, cursor.tick(score) as f32 - lag);
            if air.is_empty() {
                0.0
            } else {
                score.track_of(cursor.beat()).leap * parabola(progress)
            }
        };
        let stands_still = self.shown.phase != Phase::Running || self.flags & Self::PAUSED != 0;
        // A hit holds a leap up where it is.
        let held_up =
            if self.condition() == Condition::Hurt { lift(self.waiting, 0.0) } else { 0.0 };
        held_up + lift(self.shown, if stands_still { 0.0 } else { 1.0 - fraction })
    }

    /// Its texel at a point of a view: texels right of and below its anchor.
    pub(super) fn texel_at(&self, view: View, at: Vec2) -> Option<[u8; 4]> {
        let (art, beat) = (&self.outfit.set.art, self.beat());
        let side = beat.sides[view as usize];
        let at = Vec2::new(if side.is_mirrored { -at.x } else { at.x }, at.y + beat.up);
        art.texel_at(&art.drawings[side.drawing as usize], at, self.outfit.dress.hidden_layers)
    }

    #[inline]
    pub(crate) fn drawing(&self, view: View) -> &Drawing {
        &self.outfit.set.art.drawings[self.beat().sides[view as usize].drawing as usize]
    }

    #[inline]
    pub(crate) fn beat(&self) -> &Beat {
        &self.outfit.set.score.beats[self.shown.beat() as usize]
    }

    /// The tint, and then the flash.
    #[inline]
    pub(crate) fn colors(&self) -> [u8; 4] {
        let [red, green, blue] = self.outfit.dress.tint;
        [red, green, blue, self.flash]
    }

    /// Metres.
    #[inline]
    pub(crate) fn texel_size(&self) -> f32 {
        self.outfit.set.metres_per_texel * self.outfit.dress.scale
    }

    /// Its palette and then its first three flags, unless its state takes more to draw.
    #[inline(always)]
    pub(crate) fn plain_look(&self) -> Option<u32> {
        const VISIBLE: u32 = (Sprite::VISIBLE as u32) << 8;
        let look = u32::from(u16::from_le_bytes([self.palette, self.flags])).wrapping_sub(VISIBLE);
        (look < VISIBLE && self.flash == 0).then_some(look)
    }

    #[inline]
    pub(super) fn advance(&mut self) {
        if self.flags & Self::PAUSED == 0
            && let Some(is_new) = self.shown.advance(&self.outfit.set.score)
        {
            self.begun = select_unpredictable(is_new, self.shown.beat() as u16, NO_BEAT);
        } else {
            self.start_or_stop();
        }
    }

    /// Advances a sprite that is not in the middle of a sequence.
    #[cold]
    fn start_or_stop(&mut self) {
        self.begun = NO_BEAT;
        match self.shown.phase {
            _ if self.flags & Self::PAUSED != 0 => {}
            Phase::Fresh => {
                (self.shown.phase, self.begun) = (Phase::Running, self.shown.beat() as u16);
            }
            Phase::Running => {
                self.shown.phase = Phase::Finished;
                self.go_on();
            }
            Phase::Finished => {}
        }
    }

    /// Gives this tick to whatever follows the sequence that has ended.
    fn go_on(&mut self) {
        let score = &self.outfit.set.score;
        if self.condition() == Condition::Hurt {
            self.set_condition(Condition::Normal);
        } else if let Some(action) = score.track_of(self.shown.beat()).then {
            self.shown = Cursor::start(score, action, self.variant);
        } else {
            return;
        }
        self.advance();
    }

    pub(super) fn action_cursor(&self) -> Cursor {
        if self.condition() == Condition::Normal { self.shown } else { self.waiting }
    }

    fn action_mut(&mut self) -> &mut Cursor {
        if self.condition() == Condition::Normal { &mut self.shown } else { &mut self.waiting }
    }

    /// It has an outfit of its own only while that is not plain.
    pub(super) fn wear(&mut self, dress: Dress) {
        if dress == self.outfit.dress {
            return;
        }
        if dress == Dress::PLAIN {
            self.outfit = Outfit::plain(self.set());
        } else {
            Arc::make_mut(&mut self.outfit).dress = dress;
        }
    }

    pub(super) fn set_state(&mut self, switches: u8, condition: Condition) {
        self.flags = switches & Self::SWITCHES | (condition as u8) << Self::CONDITION_SHIFT;
    }

    fn set_flag(&mut self, flag: u8, is_set: bool) {
        self.flags = if is_set { self.flags | flag } else { self.flags & !flag };
    }
}

/// Counts from 1, with 0 for none.
fn numbered(kind: &str, name: Option<&str>, names: &[String]) -> Result<u8> {
    name.map_or(Ok(0), |name| Ok(find(kind, name, names)? as u8 + 1))
}

fn as_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
