//! Reads one primitive into a mesh, with only the attributes that its material uses.

use super::accessor::Accessors;
use super::draco::Draco;
use super::materials::{Needs, has_textures};
use super::schema::{Attributes, Document, Primitive, Shape};
use super::{Warnings, inconsistent, item, weights};
use crate::error::{AssetError, Result};
use crate::{Mesh, MeshData, limits};
use bunraku_anim::{MorphDelta, MorphTarget};
use glam::{Vec2, Vec3, Vec4};
use std::fmt;
use std::hash::Hash;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// A primitive and the way that it is bound. It prints as its JSON path.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) mesh: usize,
    pub(super) primitive: usize,
    /// How many joints its skin has; `None` if it is rigid.
    pub(super) skin_joints: Option<usize>,
}

pub(super) struct Geometry {
    pub(super) mesh: Mesh,
    /// Whether some vertices follow the mesh's node, through the slot after the skin's last.
    pub(super) uses_node_slot: bool,
}

impl Source {
    pub(super) fn describe(self, document: &Document) -> &Primitive {
        &document.meshes[self.mesh].primitives[self.primitive]
    }

    /// Equal for drawable sources that give the same mesh, such as one shape in many colours.
    pub(super) fn content(self, document: &Document) -> impl Eq + Hash {
        let Primitive { attributes, indices, material, mode, targets, extensions } =
            self.describe(document);
        let textured = material.filter(|&material| has_textures(&document.materials[material]));
        let morphed = (!targets.is_empty()).then_some((self.mesh, self.primitive));
        (attributes, indices, mode, textured, morphed, &extensions.draco, self.skin_joints)
    }

    pub(super) fn is_drawable(self, document: &Document, warnings: &Warnings) -> Result<bool> {
        let primitive = self.describe(document);
        if let Some(material) = primitive.material {
            item(&document.materials, "materials", material).map_err(|error| error.at(self))?;
        }
        let positions = primitive.attributes.get("POSITION").copied();
        let corners = primitive.indices.or(positions).and_then(|i| document.accessors.get(i));
        let reason = match primitive.mode.unwrap_or(TRIANGLES) {
            0..TRIANGLES => "points and lines are not drawn",
            mode if mode > TRIANGLE_FAN => {
                return Err(inconsistent(format!("mode {mode} does not exist")).at(self));
            }
            _ if positions.is_none() => "it has no POSITION",
            _ if primitive.extensions.draco.is_some() => return Ok(true),
            _ if corners.is_some_and(|corners| corners.count == 0) => "it has no triangles",
            _ => return Ok(true),
        };
        warnings.add(self, format!("skipped, since {reason}"));
        Ok(false)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "meshes[{}].primitives[{}]", self.mesh, self.primitive)
    }
}

pub(super) fn read(
    document: &Document,
    source: Source,
    needs: &Needs,
    accessors: &Accessors,
    warnings: &Warnings,
) -> Result<Geometry> {
    let primitive = source.describe(document);
    check_size(primitive, accessors)?;
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|packing| Draco::decode(packing, accessors.buffers)).transpose()?;
    let vertices = Vertices::new(&primitive.attributes, draco.as_ref(), accessors)?;
    let positions = vertices.floats("POSITION")?;
    let indices = match &draco {
        Some(draco) => Ok(draco.triangles()),
        None => triangles(primitive, vertices.count, accessors),
    };
    let mut data = MeshData::new(positions, indices.map_err(|error| error.at("indices"))?);
    data.normals = vertices.floats("NORMAL")?;
    data.colors = vertices.colors()?;
    for (uvs, set) in [&mut data.uvs, &mut data.second_uvs].into_iter().zip(&needs.uv_sets) {
        *uvs = vertices.floats(&format!("TEXCOORD_{set}"))?;
        if uvs.is_empty() {
            warnings.add(source, format!("its material needs TEXCOORD_{set}, which it lacks"));
            *uvs = vec![Vec2::ZERO; vertices.count];
        }
    }
    if let Some(uv_set) = needs.normal_map_uv_set {
        (data.needs_tangents, data.tangents_follow_second_uvs) = (true, uv_set == 1);
        // glTF has tangents ignored where there are no normals.
        if !data.normals.is_empty() {
            data.tangents = vertices.floats("TANGENT")?;
        }
    }
    data.morph_targets = morph_targets(document, source, &data, accessors)?;

    let mut unweighted = 0;
    if let Some(joint_count) = source.skin_joints {
        let influences;
        (influences, unweighted) = weights::read(&vertices, joint_count)?;
        data.influences = Some(influences);
    }
    if unweighted > 0 {
        let text = format!("{unweighted} vertices have no skin weight and follow the mesh's node");
        warnings.add(source, text);
    }
    Ok(Geometry { mesh: data.build_finest_level()?, uses_node_slot: unweighted > 0 })
}

/// By the stated counts, before any data is read.
fn check_size(primitive: &Primitive, accessors: &Accessors) -> Result<()> {
    let count = |index: usize| accessors.describe(index).map_or(0, |accessor| accessor.count);
    let vertices = count(primitive.attributes["POSITION"]);
    let place = format!("accessors[{}]", primitive.attributes["POSITION"]);
    limits::check(vertices, limits::MESH_VERTICES, "vertices")
        .map_err(|error| error.at(place).at("POSITION"))?;
    let Some(indices) = primitive.indices else { return Ok(()) };
    let triangles = match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => count(indices) / 3,
        _ => count(indices).saturating_sub(2),
    };
    limits::check(triangles, limits::MESH_TRIANGLES, "triangles")
        .map_err(|error| error.at(format!("accessors[{indices}]")).at("indices"))
}

/// Reads attributes by name. Each has `count` elements, or none if it is absent.
pub(super) struct Vertices<'a> {
    pub(super) attributes: &'a Attributes,
    pub(super) count: usize,
    draco: Option<&'a Draco<'a>>,
    accessors: &'a Accessors<'a>,
}

impl<'a> Vertices<'a> {
    fn new(
        attributes: &'a Attributes,
        draco: Option<&'a Draco<'a>>,
        accessors: &'a Accessors<'a>,
    ) -> Result<Self> {
        let positions = accessors.describe(attributes["POSITION"]).map_err(|e| e.at("POSITION"))?;
        let count = draco.map_or(positions.count, Draco::vertex_count);
        Ok(Self { attributes, count, draco, accessors })
    }

    pub(super) fn floats<const N: usize, T: From<[f32; N]>>(&self, name: &str) -> Result<Vec<T>> {
        let values = self.unpacked(name).unwrap_or_else(|| self.read(name, Accessors::floats))?;
        Ok(values.into_iter().map(T::from).collect())
    }

    pub(super) fn integers<const N: usize>(&self, name: &str) -> Result<Vec<[u32; N]>> {
        match self.unpacked::<N>(name).transpose()? {
            Some(values) => Ok(values.into_iter().map(|it| it.map(|it| it as u32)).collect()),
            None => self.read(name, Accessors::integers),
        }
    }

    /// `None` for an attribute that is not in the Draco data.
    fn unpacked<const N: usize>(&self, name: &str) -> Option<Result<Vec<[f32; N]>>> {
        let (draco, &index) =
            self.draco.filter(|it| it.holds(name)).zip(self.attributes.get(name))?;
        let values = self.accessors.describe(index).and_then(|it| draco.floats(name, it));
        Some(values.map_err(|error| error.at(name)))
    }

    fn read<T>(
        &self,
        name: &str,
        read: fn(&Accessors<'a>, usize) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let Some(&index) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let values = self.accessors.describe(index).and_then(|accessor| match accessor.count {
            count if count == self.count => read(self.accessors, index),
            count => Err(inconsistent(format!(
                "accessors[{index}] has {count} elements for {} positions",
                self.count
            ))),
        });
        values.map_err(|error| error.at(name))
    }

    /// None where all are white.
    fn colors(&self) -> Result<Vec<Vec4>> {
        let accessor = self.attributes.get("COLOR_0").map(|&index| self.accessors.describe(index));
        let colors: Vec<Vec4> = match accessor {
            Some(Ok(accessor)) if accessor.shape == Shape::Vec3 => {
                self.floats("COLOR_0")?.into_iter().map(|rgb: Vec3| rgb.extend(1.0)).collect()
            }
            _ => self.floats("COLOR_0")?,
        };
        Ok(if colors.iter().all(|&color| color == Vec4::ONE) { Vec::new() } else { colors })
    }
}

fn triangles(
    primitive: &Primitive,
    vertex_count: usize,
    accessors: &Accessors,
) -> Result<Vec<u32>> {
    let corners: Vec<u32> = match primitive.indices {
        Some(index) => accessors.integers::<1>(index)?.into_flattened(),
        None => (0..vertex_count as u32).collect(),
    };
    let triangle: fn(usize) -> [usize; 3] = match primitive.mode {
        Some(TRIANGLE_STRIP) => |i| [i, i + 1 + i % 2, i + 2 - i % 2],
        Some(TRIANGLE_FAN) => |i| [i + 1, i + 2, 0],
        _ => return Ok(corners),
    };
    let all = (0..corners.len().saturating_sub(2)).map(|i| triangle(i).map(|at| corners[at]));
    // Strips are stitched together with triangles that repeat a vertex.
    Ok(all.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect())
}

fn morph_targets(
    document: &Document,
    source: Source,
    data: &MeshData,
    accessors: &Accessors,
) -> Result<Vec<MorphTarget>> {
    let names = &document.meshes[source.mesh].extras["targetNames"];
    let target = |(index, attributes): (usize, &Attributes)| {
        let vertices = Vertices { attributes, count: data.positions.len(), draco: None, accessors };
        let at_target = |error: AssetError| error.at(format!("targets[{index}]"));
        Ok(MorphTarget {
            name: names[index].as_str().map_or_else(|| format!("target {index}"), str::to_owned),
            deltas: morph_deltas(&vertices, data).map_err(at_target)?,
        })
    };
    source.describe(document).targets.iter().enumerate().map(target).collect()
}

fn morph_deltas(target: &Vertices, data: &MeshData) -> Result<Vec<MorphDelta>> {
    let kept = [true, !data.normals.is_empty(), !data.tangents.is_empty()];
    let mut entries = Vec::new();
    for (field, name) in ["POSITION", "NORMAL", "TANGENT"].into_iter().enumerate() {
        if kept[field] {
            let values = target.read(name, Accessors::non_zero::<3>)?;
            entries.extend(values.into_iter().map(|(vertex, value)| (vertex, field, value)));
        }
    }
    entries.sort_by_key(|&(vertex, ..)| vertex);
    let delta = |entries: &[(u32, usize, [f32; 3])]| {
        let mut fields = [Vec3::ZERO; 3];
        for &(_, field, value) in entries {
            fields[field] = value.into();
        }
        let [position, normal, tangent] = fields;
        MorphDelta { vertex: entries[0].0, position, normal, tangent }
    };
    Ok(entries.chunk_by(|a, b| a.0 == b.0).map(delta).collect())
}
