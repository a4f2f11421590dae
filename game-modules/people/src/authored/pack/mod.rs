//! MakeHuman's data, read and checked.

mod items;
mod obj;
mod rig;
mod skirt;
mod sleeves;
mod slots;
mod targets;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use items::{Item, ItemName};
pub(crate) use rig::Rig;
pub(crate) use targets::height;
pub(crate) use text::{Text, fault};

use super::{
    armpits::Armpits,
    face::FaceLibrary,
    geometry::{Blend, Cage, Fitting, Nearest, Rows, ramp},
};
use crate::Appearance;
use bunraku::{Result, math::Vec3};
use obj::Obj;
use std::path::Path;
use targets::Family;

/// The pack's unit of length, in metres.
const UNIT: f32 = 0.1;
/// The vertices of the base mesh, which every other file names by number.
const BASE_VERTICES: usize = 19_158;
/// The first of them are the body. The rest are helpers, to which things are fitted.
const BODY_VERTICES: usize = 13_380;

/// Joints of the left side of the base mesh.
pub(crate) struct Landmarks {
    pub(crate) shoulder: Vec3,
    pub(crate) elbow: Vec3,
    pub(crate) wrist: Vec3,
    pub(crate) hip: Vec3,
    pub(crate) knee: Vec3,
    pub(crate) ankle: Vec3,
    pub(crate) waist: Vec3,
    pub(crate) ribs: Vec3,
    pub(crate) neck: Vec3,
    pub(crate) eye: Vec3,
}

impl Landmarks {
    /// 1 where a lowered arm presses on the ribs, and 0 well away from there.
    pub(crate) fn by_armpit(&self, place: Vec3) -> f32 {
        ramp(0.105, 0.07, place.with_x(place.x.abs()).distance(self.shoulder - Vec3::Y * 0.09))
    }

    /// Likewise, where a raised thigh presses on the belly.
    pub(crate) fn by_groin(&self, place: Vec3) -> f32 {
        ramp(-0.01, 0.04, place.z) * ramp(0.2, 0.15, (place.y - self.hip.y).abs())
    }
}

pub(crate) struct Pack {
    /// The base mesh, in metres, with its origin near the hips.
    pub(crate) base: Vec<Vec3>,
    /// The body's faces and no others. Its points keep their numbers in the base mesh.
    pub(crate) skin: Cage,
    pub(crate) on_skin: Nearest,
    /// The helper that clothes are cut from.
    pub(crate) tights: Cage,
    pub(crate) rig: Rig,
    /// For each joint, its place in the palette.
    pub(crate) slots: Vec<u16>,
    pub(crate) landmarks: Landmarks,
    /// The index of its bone.
    pub(crate) head: u32,
    pub(crate) armpits: Armpits,
    pub(crate) faces: FaceLibrary,
    families: Vec<Family>,
    items: Vec<Item>,
}

impl Pack {
    /// `None` once `goes_on`, which is asked between files, says no.
    pub(crate) fn read(
        folder: &Path,
        goes_on: &(impl Fn() -> bool + Sync),
    ) -> Result<Option<Self>> {
        // Not on the shared pool, whose threads may all be waiting for this very pack.
        std::thread::scope(|scope| {
            let families = scope.spawn(|| {
                let names = Family::NAMES.iter().take_while(|_| goes_on());
                names.map(|name| Family::read(folder, name)).collect::<Result<Vec<_>>>()
            });
            let pack = if goes_on() { Self::read_meshes(folder, goes_on) } else { Ok(None) };
            let families = families.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let (pack, families) = (pack?.filter(|_| goes_on()), families?);
            Ok(pack.map(|pack| Self { families, ..pack }))
        })
    }

    fn read_meshes(folder: &Path, goes_on: impl Fn() -> bool) -> Result<Option<Self>> {
        let mesh = Text::read(folder.join("3dobjs/base.obj"))?;
        let bones = Text::read(folder.join("rigs/default.mhskel"))?;
        let rig = Rig::read(&bones)?;
        let weights = Text::read(folder.join("rigs/default_weights.mhw"))?;
        let mut weights = rig.weights(&weights, BASE_VERTICES)?;
        let (base, mut skin) = group(&mesh, "body", &weights)?;
        let mut vertices = skin.fitting.anchors.iter().map(|(anchor, _)| anchor.points[0] as usize);
        if base.len() != BASE_VERTICES || !vertices.by_ref().eq(0..BODY_VERTICES) {
            return Err(mesh.fault("it is not the base mesh hm08"));
        }
        let bone = |name| rig.find(name).ok_or_else(|| bones.fault(format!("{name} is missing")));
        let joint = |name| bone(name).map(|index| rig.bones[index].frame(&base).1);
        let armpits =
            Armpits::new(&rig, &base).map_err(|it| bones.fault(format!("{it} is missing")))?;
        weights = armpits.graded(&rig, &base, &weights);
        skin.weights = skin.fitting.weights(&weights);
        let items = items::FILES.iter().take_while(|_| goes_on());
        let items =
            items.map(|(kind, it)| Item::read(&folder.join(kind).join(it), it, &rig, &weights));
        let (head, mut items) = (bone("head")?, items.collect::<Result<Vec<_>>>()?);
        if !goes_on() {
            return Ok(None);
        }
        let mut tights = group(&mesh, "helper-tights", &weights)?.1;
        skin.hollows = Some(armpits.hollows(&rig, &base, &skin, true));
        tights.hollows = Some(armpits.hollows(&rig, &base, &tights, false));
        let on_skin = Nearest::new(&base[..BODY_VERTICES], &skin.quads);
        let sport = &mut items[ItemName::Sport as usize].cage;
        sleeves::refit(sport, &base, (&on_skin, &weights), joint("upperarm01.L")?);
        for name in [ItemName::Jeans, ItemName::Sport, ItemName::Elegant] {
            let cage = &mut items[name as usize].cage;
            cage.hollows = Some(armpits.hollows(&rig, &base, cage, false));
        }
        let thighs = [bone("upperleg02.L")?, bone("upperleg02.R")?];
        skirt::hang(
            &mut items[ItemName::Elegant as usize].cage,
            &base,
            thighs,
            joint("upperleg01.L")?.y,
        );
        let worn = items.iter().map(|item| &item.cage.weights).chain([&weights]);
        Ok(Some(Self {
            on_skin,
            tights,
            landmarks: Landmarks {
                shoulder: joint("upperarm01.L")?,
                elbow: joint("lowerarm01.L")?,
                wrist: joint("wrist.L")?,
                hip: joint("upperleg01.L")?,
                knee: joint("lowerleg01.L")?,
                ankle: joint("foot.L")?,
                waist: joint("spine04")?,
                ribs: joint("spine02")?,
                neck: joint("neck01")?,
                eye: joint("eye.L")?,
            },
            head: head as u32,
            armpits,
            faces: FaceLibrary::read(folder, &rig, head)?,
            families: Vec::new(),
            slots: slots::of_joints(rig.bones.len(), worn),
            items,
            base,
            skin,
            rig,
        }))
    }

    pub(crate) fn item(&self, name: ItemName) -> &Item {
        &self.items[name as usize]
    }

    pub(crate) fn shape(&self, look: &Appearance) -> Vec<Vec3> {
        targets::shape(&self.base, &self.families, look)
    }
}

/// All vertices of the base mesh, and the cage of one group, whose points keep their order.
fn group(mesh: &Text, name: &str, weights: &Rows) -> Result<(Vec<Vec3>, Cage)> {
    let Obj { positions, mut quads } = Obj::read(mesh, |group| group == name)?;
    let mut used = quads.points.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= BASE_VERTICES) {
        return Err(mesh.fault("it is not the base mesh hm08"));
    }
    for point in quads.points.as_flattened_mut() {
        *point = used.partition_point(|it| it < point) as u32;
    }
    let anchors = used.into_iter().map(|vertex| (Blend::point(vertex), Vec3::ZERO)).collect();
    let fitting = Fitting { anchors, ..Fitting::default() };
    Ok((positions, Cage { weights: fitting.weights(weights), fitting, quads, hollows: None }))
}
