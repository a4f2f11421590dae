//! `inspect`

mod extras;
mod sprites;

use bunraku::anim::{Binding, humanoid::Humanoid};
use bunraku::{assets::Part, prelude::*};
use bunraku_commands::{Outcome, print};
use extras::Extras;
use serde::Serialize;
use std::{collections::BTreeSet, fmt, path::PathBuf};

#[derive(clap::Args)]
pub(crate) struct Inspect {
    /// A model, an Aseprite file or its JSON export, a sprite set, or a grid sheet or its description
    file: PathBuf,
    /// The size of the cells of a plain grid sheet
    #[arg(long, value_name = "WxH", value_parser = sprites::parse_cell)]
    cell: Option<[u32; 2]>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    vertices: usize,
    triangles: usize,
    max_influences: usize,
    skinning: &'static str,
    meshes: Vec<MeshSummary<'a>>,
    nodes: usize,
    /// The nodes that some skin uses.
    bones: Vec<BoneSummary<'a>>,
    humanoid: HumanoidSummary<'a>,
    clips: Vec<ClipSummary<'a>>,
    #[serde(flatten)]
    extras: Extras<'a>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct MeshSummary<'a> {
    name: &'a str,
    material: &'a str,
    skinned: bool,
    /// The copies of it on its node. The counts below are of one.
    instances: usize,
    uv_sets: usize,
    vertices: usize,
    triangles: usize,
    max_influences: usize,
    morph_targets: Vec<&'a str>,
    levels: Vec<LevelSummary>,
}

#[derive(Serialize)]
struct LevelSummary {
    triangles: u32,
    error: f32,
}

#[derive(Serialize)]
struct BoneSummary<'a> {
    name: &'a str,
    parent: Option<&'a str>,
}

#[derive(Serialize)]
struct HumanoidSummary<'a> {
    scheme: Option<String>,
    /// Whether it has every bone that retargeting needs.
    complete: bool,
    /// From slot to joint name, parents first.
    slots: serde_json::Map<String, serde_json::Value>,
    missing: Vec<String>,
    /// The bones that fill no slot; in a file without a skin, all such nodes.
    unmapped: Vec<&'a str>,
    refusals: Vec<String>,
}

#[derive(Serialize)]
struct ClipSummary<'a> {
    name: &'a str,
    seconds: f32,
}

impl Inspect {
    pub(crate) fn run(self) -> Result<Outcome> {
        match sprites::Summary::of(&self.file, self.cell)? {
            Some(summary) => self.report(summary),
            None => self.report(Summary::of(&Model::load(&self.file)?)),
        }
    }

    fn report(&self, summary: impl Serialize + fmt::Display) -> Result<Outcome> {
        if self.json {
            print(serde_json::to_string_pretty(&summary).map_err(Error::other)?)?;
        } else {
            print(summary)?;
        }
        Ok(Outcome::Done)
    }
}

impl<'a> Summary<'a> {
    fn of(model: &'a Model) -> Self {
        let copies = model.parts().chunk_by(|a, b| {
            (&a.name, a.joint, a.mesh, a.material) == (&b.name, b.joint, b.mesh, b.material)
        });
        let meshes: Vec<_> = copies.map(|parts| MeshSummary::of(model, parts)).collect();
        Self {
            name: model.name(),
            vertices: meshes.iter().map(|mesh| mesh.vertices * mesh.instances).sum(),
            triangles: meshes.iter().map(|mesh| mesh.triangles * mesh.instances).sum(),
            max_influences: meshes.iter().map(|mesh| mesh.max_influences).max().unwrap_or(0),
            skinning: match model.skinning_method() {
                SkinningMethod::DualQuaternion => "dual-quaternion",
                SkinningMethod::Blended => "blended",
                _ => "linear",
            },
            meshes,
            nodes: model.skeleton().joint_count(),
            bones: bones(model),
            humanoid: HumanoidSummary::of(model),
            clips: model
                .clips()
                .iter()
                .map(|clip| ClipSummary { name: clip.name(), seconds: clip.duration() })
                .collect(),
            extras: Extras::of(model),
            warnings: model.warnings(),
        }
    }
}

impl<'a> MeshSummary<'a> {
    fn of(model: &'a Model, copies: &'a [Part]) -> Self {
        let part = &copies[0];
        let (mesh, skinned) =
            (&model.meshes()[part.mesh], matches!(part.binding, Binding::Skinned { .. }));
        let levels = mesh.levels().iter();
        Self {
            name: &part.name,
            material: &model.materials()[part.material].name,
            skinned,
            instances: copies.len(),
            uv_sets: [mesh.uvs(), mesh.second_uvs()].iter().filter(|it| !it.is_empty()).count(),
            vertices: mesh.positions().len(),
            triangles: mesh.triangles().len() / 3,
            max_influences: mesh
                .influences()
                .filter(|_| skinned)
                .map_or(0, |it| it.max_per_vertex()),
            morph_targets: mesh.morph_targets().iter().map(|target| target.name.as_str()).collect(),
            levels: levels
                .map(|it| LevelSummary { triangles: it.index_count / 3, error: it.error })
                .collect(),
        }
    }
}

impl<'a> HumanoidSummary<'a> {
    fn of(model: &'a Model) -> Self {
        let (skeleton, skinned) = (model.skeleton(), skinned_joints(model));
        let humanoid = Humanoid::detect(skeleton);
        let is_bone = |joint: &usize| skinned.is_empty() || skinned.contains(joint);
        Self {
            scheme: humanoid.scheme().map(String::from),
            complete: humanoid.is_complete(),
            slots: (humanoid.mapped())
                .map(|(bone, joint)| (bone.to_string(), skeleton.name(joint).into()))
                .collect(),
            missing: humanoid.missing().map(|bone| bone.to_string()).collect(),
            unmapped: humanoid.unmapped().filter(is_bone).map(|it| skeleton.name(it)).collect(),
            refusals: humanoid.refusals().to_vec(),
        }
    }
}

fn skinned_joints(model: &Model) -> BTreeSet<usize> {
    model.skin().slots().iter().filter(|slot| !slot.rigid).map(|slot| slot.joint).collect()
}

fn bones(model: &Model) -> Vec<BoneSummary<'_>> {
    let skeleton = model.skeleton();
    let bone = |joint| BoneSummary {
        name: skeleton.name(joint),
        parent: skeleton.parent(joint).map(|it| skeleton.name(it)),
    };
    skinned_joints(model).into_iter().map(bone).collect()
}

/// Names are quoted, so that nothing in a file can pass for the terminal's commands.
impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, vertices, triangles, nodes, max_influences, skinning, .. } = self;
        writeln!(f, "{name:?}: {triangles} triangles on {vertices} vertices, {nodes} nodes")?;
        writeln!(f, "\n{} meshes", self.meshes.len())?;
        for mesh in &self.meshes {
            let levels: Vec<_> =
                mesh.levels.iter().map(|level| level.triangles.to_string()).collect();
            let binding = if mesh.skinned {
                format!("up to {} influences", mesh.max_influences)
            } else {
                "rigid".into()
            };
            write!(
                f,
                "  {:?}: {binding}, material {:?}, triangles {}",
                mesh.name,
                mesh.material,
                levels.join(" > ")
            )?;
            if mesh.instances > 1 {
                write!(f, ", {} instances", mesh.instances)?;
            }
            if mesh.uv_sets > 1 {
                write!(f, ", {} UV sets", mesh.uv_sets)?;
            }
            if !mesh.morph_targets.is_empty() {
                write!(f, ", morph targets {:?}", mesh.morph_targets)?;
            }
            writeln!(f)?;
        }
        writeln!(
            f,
            "\n{} bones, up to {max_influences} influences a vertex, {skinning} skinning",
            self.bones.len()
        )?;
        self.bones.iter().try_for_each(|bone| writeln!(f, "  {:?}", bone.name))?;
        write!(f, "\n{}", self.humanoid)?;
        writeln!(f, "\n{} clips", self.clips.len())?;
        for (index, clip) in self.clips.iter().enumerate() {
            writeln!(f, "  {index}: {:?}, {:.2} s", clip.name, clip.seconds)?;
        }
        write!(f, "{}", self.extras)?;
        write!(f, "\n{} warnings", self.warnings.len())?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\n  {warning}"))
    }
}

impl fmt::Display for HumanoidSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(scheme) = &self.scheme else {
            return writeln!(f, "humanoid: no built-in scheme fits");
        };
        let verdict = if self.complete { "can be retargeted" } else { "too few to retarget" };
        writeln!(f, "humanoid: {} slots by the {scheme} scheme, {verdict}", self.slots.len())?;
        for (slot, joint) in &self.slots {
            writeln!(f, "  {slot}: {:?}", joint.as_str().unwrap_or_default())?;
        }
        writeln!(f, "  {} slots missing: {}", self.missing.len(), self.missing.join(", "))?;
        writeln!(f, "  {} bones unmapped: {:?}", self.unmapped.len(), self.unmapped)?;
        self.refusals.iter().try_for_each(|refusal| writeln!(f, "  refused for {refusal}"))
    }
}
