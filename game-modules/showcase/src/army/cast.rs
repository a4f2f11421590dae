//! Who fights: the models, their clips, their gear and their colours.

use super::{banner, dye, prop::placed};
use bunraku::{assets::pack_folder, prelude::*};
use bunraku_figure::Prop;
use std::{path::Path, sync::Arc};

const GEAR: &[Prop] = &[Prop::Sword, Prop::Shield, Prop::Spear, Prop::Helmet];
/// KayKit's helmets are dark, so they take a brighter tint, and the banners are darker to match.
const KNIGHT_BRIGHTNESS: f32 = 1.4;
const SKELETON_BRIGHTNESS: f32 = 3.0;
const FETCH: &str = "`bunraku assets fetch kaykit-adventurers kaykit-skeletons`";
const KNIGHT: &str = "kaykit/adventurers/Knight.glb";
const SKELETON: &str = "kaykit/skeletons/Skeleton_Warrior.glb";
const BLADE: &str = "kaykit/skeletons/weapons/Skeleton_Blade.gltf";
const BUCKLER: &str = "kaykit/skeletons/weapons/Skeleton_Shield_Small_A.gltf";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cast {
    Auto,
    Figure,
    KayKit,
}

/// The clips that every soldier plays.
#[derive(Clone, Copy)]
pub(super) struct Moves<T> {
    pub(super) stand: T,
    pub(super) march: T,
    pub(super) charge: T,
    pub(super) guard: T,
    pub(super) cheer: T,
    pub(super) fall: T,
}

/// What a regiment carries.
#[derive(Clone, Copy)]
pub(super) struct Kit {
    pub(super) parts: &'static [&'static str],
    pub(super) attack: &'static str,
}

/// One host's kind of soldier.
#[derive(Clone)]
pub(super) struct Troops {
    pub(super) model: Arc<Model>,
    pub(super) scale: f32,
    /// In the model's units: the room that one takes up, and the height that the camera looks at.
    pub(super) radius: f32,
    pub(super) eye_height: f32,
    /// Metres from which the camera frames its face.
    pub(super) portrait: f32,
    pub(super) moves: Moves<&'static str>,
    /// Each soldier has the parts of its own kit, and those that no kit names.
    pub(super) kits: &'static [Kit],
    pub(super) tinted: &'static [&'static str],
    pub(super) colours: &'static [Vec3],
    /// Multiplies the colours.
    pub(super) brightness: f32,
    /// One in so many wears a banner.
    pub(super) banner_rarity: usize,
}

const REDS: &[Vec3] = &[
    Vec3::new(0.72, 0.035, 0.02),
    Vec3::new(0.8, 0.09, 0.02),
    Vec3::new(0.55, 0.02, 0.025),
    Vec3::new(0.9, 0.42, 0.03),
];
const BLUES: &[Vec3] = &[
    Vec3::new(0.03, 0.17, 0.72),
    Vec3::new(0.03, 0.32, 0.7),
    Vec3::new(0.03, 0.09, 0.5),
    Vec3::new(0.3, 0.62, 0.85),
];

impl Cast {
    pub(super) const CHOICES: &[(&str, Self)] =
        &[("auto", Self::Auto), ("figure", Self::Figure), ("kaykit", Self::KayKit)];

    pub(super) fn troops(self) -> Result<[Troops; 2]> {
        let packs = pack_folder().unwrap_or_default();
        let has_packs =
            [KNIGHT, SKELETON, BLADE, BUCKLER].iter().all(|it| packs.join(it).is_file());
        match (self, has_packs) {
            (Self::Figure, _) => figures(),
            (_, true) => kaykit(&packs),
            (Self::Auto, false) => {
                log::info!("the soldiers are built-in figures; {FETCH} gets knights and skeletons");
                figures()
            }
            (Self::KayKit, false) => {
                Err(Error::other(format!("{}: no KayKit packs; run {FETCH}", packs.display())))
            }
        }
    }
}

fn figures() -> Result<[Troops; 2]> {
    let blue = bunraku_figure::model_with(GEAR)?;
    let mut red = dye::dyed(&blue, Vec3::new(0.3, 0.018, 0.014), Vec3::new(0.02, 0.02, 0.025))?;
    for prop in GEAR {
        let socket = prop.socket();
        red =
            red.with_prop(&placed(prop.name(), socket.offset(), &prop.model()?)?, socket.joint())?;
    }
    let banner = banner::model(Vec3::new(0.0, -0.2, -0.15), 1.0, 1.0)?;
    let reds = Troops {
        model: Arc::new(red.with_prop(&banner, "chest")?),
        scale: 1.0,
        radius: 0.3,
        eye_height: 1.64,
        portrait: 1.7,
        moves: Moves {
            stand: "idle",
            march: "walk",
            charge: "charge",
            guard: "combat_idle",
            cheer: "cheer",
            fall: "death",
        },
        kits: &[
            Kit { parts: &["sword", "shield"], attack: "sword_attack" },
            Kit { parts: &["spear"], attack: "polearm_attack" },
        ],
        tinted: &["shield", "helmet", banner::NAME],
        colours: REDS,
        brightness: 1.0,
        banner_rarity: 3,
    };
    let model = Arc::new(blue.with_prop(&banner, "chest")?);
    Ok([reds.clone(), Troops { model, colours: BLUES, ..reds }])
}

fn kaykit(packs: &Path) -> Result<[Troops; 2]> {
    let load = |file| Model::load(packs.join(file));
    let banner =
        |brightness: f32| banner::model(Vec3::new(0.0, -0.3, -0.6), 1.9, brightness.recip());
    let knight = load(KNIGHT)?;
    let skeleton = load(SKELETON)?
        .with_clips_from(&knight)?
        .with_prop(&load(BLADE)?, "handslot.r")?
        .with_prop(&load(BUCKLER)?, "handslot.l")?
        .with_prop(&banner(SKELETON_BRIGHTNESS)?, "chest")?;
    let knights = Troops {
        model: Arc::new(knight.with_prop(&banner(KNIGHT_BRIGHTNESS)?, "chest")?),
        scale: 0.74,
        radius: 0.52,
        eye_height: 1.95,
        portrait: 3.4,
        moves: Moves {
            stand: "Idle",
            march: "Walking_A",
            charge: "Running_A",
            guard: "Blocking",
            cheer: "Cheer",
            fall: "Death_A",
        },
        kits: &[
            Kit { parts: &["1H_Sword", "Badge_Shield"], attack: "1H_Melee_Attack_Chop" },
            Kit { parts: &["2H_Sword"], attack: "2H_Melee_Attack_Slice" },
            Kit { parts: &["1H_Sword", "Rectangle_Shield"], attack: "1H_Melee_Attack_Stab" },
            Kit { parts: &["1H_Sword", "Round_Shield"], attack: "1H_Melee_Attack_Chop" },
            Kit { parts: &["1H_Sword", "Spike_Shield"], attack: "1H_Melee_Attack_Stab" },
            Kit { parts: &["1H_Sword", "1H_Sword_Offhand"], attack: "Dualwield_Melee_Attack_Chop" },
        ],
        tinted: &["Knight_Helmet", banner::NAME],
        colours: REDS,
        brightness: KNIGHT_BRIGHTNESS,
        banner_rarity: 6,
    };
    let skeletons = Troops {
        model: Arc::new(skeleton),
        kits: &[
            Kit { parts: &[], attack: "1H_Melee_Attack_Chop" },
            Kit { parts: &[], attack: "1H_Melee_Attack_Slice_Diagonal" },
        ],
        tinted: &["Skeleton_Warrior_Helmet", banner::NAME],
        colours: BLUES,
        brightness: SKELETON_BRIGHTNESS,
        ..knights.clone()
    };
    Ok([knights, skeletons])
}
