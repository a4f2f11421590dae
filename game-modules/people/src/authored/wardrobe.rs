//! Chooses a person's pieces, and makes each of them once.

use super::{
    Detail,
    geometry::{Blend, Surface},
    materials::materials,
    pack::{ItemName, Pack},
    pieces::hair::{self, Cut, Tier},
    pieces::{
        Complexion, Depths, Garment, Piece, cloth, features, fitted, hair_fit, headwear, skin,
    },
};
use crate::{Appearance, Glasses, Hair, Hat, Outfit};
use bunraku::{Result, assets::Material};
use parking_lot::Mutex;
use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, OnceLock},
};

/// Makes each value once, while others are made on other threads.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K: Eq + Hash, V> Memo<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let cell = Arc::clone(self.0.lock().entry(key).or_default());
        Arc::clone(cell.get_or_init(|| Arc::new(make())))
    }

    /// Whether any thread has begun on it.
    fn is_begun(&self, key: &K) -> bool {
        self.0.lock().contains_key(key)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SurfaceName {
    Skin,
    Tights { is_loose: bool },
    Item(ItemName),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PieceName {
    Head,
    Body { outfit: Outfit, shoes: bool },
    Clothes(Outfit),
    Shoes { under_trousers: bool },
    Eyes,
    Teeth,
    Tongue,
    Brows,
    Lashes,
    Hair(Cut, Tier),
    Hat(Hat),
    Frame(Glasses),
    Lenses(Glasses),
}

pub(crate) struct Wardrobe {
    pub(crate) pack: Pack,
    pub(crate) materials: [Material; 3],
    complexion: OnceLock<Complexion>,
    surfaces: Memo<(SurfaceName, u32), Surface>,
    pieces: Memo<(PieceName, u32), Piece>,
    depths: Memo<(Garment, u32), Depths>,
    under_hair: Memo<(ItemName, u32), Vec<Blend>>,
}

impl Wardrobe {
    pub(crate) fn new(pack: Pack) -> Result<Self> {
        Ok(Self {
            pack,
            materials: materials()?,
            complexion: OnceLock::new(),
            surfaces: Memo(Mutex::default()),
            pieces: Memo(Mutex::default()),
            depths: Memo(Mutex::default()),
            under_hair: Memo(Mutex::default()),
        })
    }

    /// All that one person is made of. Skin comes only with the clothes that it was cut for.
    pub(crate) fn pieces(&self, look: &Appearance, detail: Detail) -> Vec<Arc<Piece>> {
        use PieceName::{Body, Brows, Clothes, Eyes, Frame, Head, Lashes, Lenses, Teeth, Tongue};
        let (outfit, shoes, under_hat) = (look.worn(), look.shoes, look.hat != Hat::None);
        let mut names = vec![Clothes(outfit), Body { outfit, shoes }, Head, Eyes, Teeth, Tongue];
        let under_trousers = matches!(outfit, Outfit::Casual | Outfit::Jeans | Outfit::Sport);
        names.extend(shoes.then_some(PieceName::Shoes { under_trousers }));
        names.extend(under_hat.then_some(PieceName::Hat(look.hat)));
        names.extend([Brows, Lashes]);
        if matches!(look.hair, Hair::Short | Hair::Long) {
            let cut = Cut { is_long: look.hair == Hair::Long, under_hat };
            names.extend(Tier::ALL.map(|tier| PieceName::Hair(cut, tier)));
        }
        if look.glasses != Glasses::None {
            names.extend([Frame(look.glasses), Lenses(look.glasses)]);
        }
        let levels = detail as u32;
        let piece = |name| self.pieces.get((name, levels), || self.make(name, levels));
        // Before it waits for another thread, it makes what none has begun.
        let open = names.iter().filter(|name| !self.pieces.is_begun(&(**name, levels)));
        open.for_each(|name| drop(piece(*name)));
        names.into_iter().map(piece).collect()
    }

    fn make(&self, name: PieceName, levels: u32) -> Piece {
        // What is small or hidden gains nothing from a second subdivision.
        let once = levels.min(1);
        match name {
            PieceName::Head => skin::head(self, levels),
            PieceName::Body { outfit, shoes } => skin::body(self, outfit, shoes, levels),
            PieceName::Clothes(outfit) => match fitted::item_of(outfit) {
                Some(item) => fitted::clothes(self, item, levels.max(1)),
                None => cloth::outfit(self, outfit, levels.max(1)),
            },
            PieceName::Shoes { under_trousers } => fitted::shoes(self, under_trousers, once),
            PieceName::Eyes => features::eyes(self, once),
            PieceName::Teeth => features::teeth(self),
            PieceName::Tongue => features::tongue(self, once),
            PieceName::Brows => features::brows(self),
            PieceName::Lashes => features::lashes(self),
            PieceName::Hair(cut, tier) => hair::hair(self, cut, tier, once),
            PieceName::Hat(hat) => headwear::hat(&self.pack, hat),
            PieceName::Frame(glasses) => headwear::frame(&self.pack, glasses),
            PieceName::Lenses(glasses) => headwear::lenses(&self.pack, glasses),
        }
    }

    pub(crate) fn surface(&self, name: SurfaceName, levels: u32) -> Arc<Surface> {
        let pack = &self.pack;
        self.surfaces.get((name, levels), || {
            let (cage, drape) = match name {
                SurfaceName::Tights { is_loose: false } => {
                    (&cloth::shrunk(pack), Some(cloth::drape(pack, false)))
                }
                SurfaceName::Skin => (&pack.skin, None),
                SurfaceName::Tights { is_loose: true } => {
                    (&pack.tights, Some(cloth::drape(pack, true)))
                }
                SurfaceName::Item(item) => (&pack.item(item).cage, None),
            };
            Surface::new(cage, drape, levels, &pack.base)
        })
    }

    pub(crate) fn item(&self, item: ItemName, levels: u32) -> Arc<Surface> {
        self.surface(SurfaceName::Item(item), levels)
    }

    pub(crate) fn depths(&self, garment: Garment, levels: u32) -> Arc<Depths> {
        self.depths.get((garment, levels), || {
            let helper = self.surface(SurfaceName::Tights { is_loose: garment.is_loose() }, levels);
            Depths::new(&self.pack, &helper, garment)
        })
    }

    /// The skin under each point of a head of hair.
    pub(crate) fn under_hair(&self, item: ItemName, levels: u32) -> Arc<Vec<Blend>> {
        self.under_hair.get((item, levels), || {
            let shell = self.item(item, levels);
            shell.neutral.positions.iter().map(|it| hair_fit::skin_under(&self.pack, *it)).collect()
        })
    }

    pub(crate) fn complexion(&self) -> &Complexion {
        self.complexion.get_or_init(|| Complexion::new(&self.pack))
    }
}
