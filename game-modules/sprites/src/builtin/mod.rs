//! Pixel art that comes with the engine: four adventurers who share a body, and what they hold.
//!
//! ```
//! use bunraku_sprites::builtin::{Adventurer, Item};
//!
//! let knight = Adventurer::Knight.set()?;
//! assert!(knight.sequence_names().any(|name| name == "slash"));
//! assert_eq!(Adventurer::Knight.items(), [Item::Sword, Item::Shield]);
//! # Ok::<(), bunraku::Error>(())
//! ```

mod kit;
mod pose;

use crate::{Directions, Frame, Playback, Sequence, SpriteSet, SpriteSetBuilder, Step};
use bunraku::Result;
use kit::{Kit, Table, art};
use pose::{Poses, Side};
use serde::Deserialize;
use std::sync::Arc;

/// A built-in character, about 35 texels tall without a hat. All have the same sequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Adventurer {
    /// Bare-headed, with red hair.
    Squire,
    /// In a plumed helmet.
    Knight,
    /// In a pointed hat.
    Mage,
    /// In a feathered cap.
    Ranger,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Actions {
    sequences: Table<Sequence>,
    variants: Table<Table<Sequence>>,
}

impl Adventurer {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Squire, Self::Knight, Self::Mage, Self::Ranger];

    /// Makes its set. Make it once, and share it among units.
    pub fn set(self) -> Result<Arc<SpriteSet>> {
        self.builder()?.build()
    }

    /// Its parts, to add actions or to save and repaint.
    pub fn builder(self) -> Result<SpriteSetBuilder> {
        let mut kit = Kit::of([
            art!("heads.toml"),
            art!("faces.toml"),
            art!("bodies.toml"),
            art!("limbs.toml"),
            art!("effects.toml"),
        ]);
        let poses: Poses = art!("poses.toml");
        let Actions { mut sequences, mut variants } = art!("actions.toml");
        let mut set = SpriteSetBuilder::new();
        let varied = variants.values_mut().flat_map(Table::values_mut);
        for sequence in sequences.values_mut().chain(varied) {
            let sides = Side::drawn_by(sequence.directions);
            for step in &mut sequence.steps {
                let pose = step.frames.concat();
                step.frames = sides.iter().map(|side| format!("{pose}.{}", side.name())).collect();
                for (name, side) in step.frames.iter().zip(sides) {
                    set.frame(name, poses.frame(&pose, *side, self.head(), &mut kit)?);
                }
            }
        }
        (set.directions, set.sequences, set.variants) = (Directions::Two, sequences, variants);
        kit.paint(&mut set)?;
        Ok(set)
    }

    /// What suits it to hold.
    pub fn items(self) -> &'static [Item] {
        match self {
            Self::Squire => &[Item::Sword],
            Self::Knight => &[Item::Sword, Item::Shield],
            Self::Mage => &[Item::Staff],
            Self::Ranger => &[Item::Bow, Item::Arrow],
        }
    }

    fn head(self) -> &'static str {
        match self {
            Self::Squire => "squire",
            Self::Knight => "knight",
            Self::Mage => "mage",
            Self::Ranger => "ranger",
        }
    }
}

/// Something that any [`Adventurer`] can hold. Its anchor is its grip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// For `slash`.
    Sword,
    /// For `charge` and `cast`.
    Staff,
    /// For `guard`. It has the team's colours.
    Shield,
    /// For `bow_high`, `bow_mid` and `bow_low`.
    Bow,
    /// Seen only while the bow is drawn, and in flight.
    Arrow,
    /// For `stone_throw` and `quick_throw`.
    Stone,
    /// A ball of light, to cast, catch or carry.
    Orb,
}

impl Item {
    /// Every one.
    pub const ALL: &[Self] =
        &[Self::Sword, Self::Staff, Self::Shield, Self::Bow, Self::Arrow, Self::Stone, Self::Orb];

    /// Makes its set. Make it once, and share it among units.
    pub fn set(self) -> Result<Arc<SpriteSet>> {
        let mut kit = Kit::of([art!("items.toml")]);
        let holds: Table<Table<Vec<(String, f32)>>> = art!("holds.toml");
        let mut set = SpriteSetBuilder::new();
        for (hold, views) in kit::named(&holds, self.name())? {
            let mut frames = Vec::new();
            for (drawing, degrees) in views {
                let mut piece = kit.piece(drawing, [0, 0], false)?;
                piece.degrees = *degrees;
                let name = format!("{hold}.{}", frames.len());
                set.frame(&name, Frame::new().with(piece));
                frames.push(name);
            }
            let directions = if frames.len() == 1 { Directions::One } else { Directions::Two };
            let still = Sequence::new(Playback::Loop).directions(directions);
            set.sequence(hold, still.step(Step::new(frames, 1)));
        }
        kit.paint(&mut set)?;
        set.build()
    }

    /// The point of an [`Adventurer`] at which it is held.
    pub fn point(self) -> &'static str {
        match self {
            Self::Sword | Self::Staff | Self::Stone | Self::Orb => pose::HAND,
            Self::Shield | Self::Bow => pose::OFF_HAND,
            Self::Arrow => pose::ARROW,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Sword => "sword",
            Self::Staff => "staff",
            Self::Shield => "shield",
            Self::Bow => "bow",
            Self::Arrow => "arrow",
            Self::Stone => "stone",
            Self::Orb => "orb",
        }
    }
}
