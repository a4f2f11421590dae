//! Closes the cuts: joins their edges into loops, and fills those.

use super::waist::Cut;
use bunraku::anim::Influences;
use bunraku::{assets::MeshData, math::Vec3};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A chain whose ends are nearer than this share of its length is a loop with a crack in it. Any
/// other is the cut of a thin sheet, which needs no cap.
const WIDEST_CRACK: f32 = 0.2;

/// An end of an edge of the cut.
pub(super) struct Corner {
    pub(super) part: usize,
    pub(super) position: Vec3,
    /// Slots and their weights, in the whole body.
    pub(super) pulls: Vec<(u16, f32)>,
    pub(super) dual_quaternion_share: Option<f32>,
}

/// The faces that close both halves of one skin, by the part in which their outline begins. An
/// outline may run through several parts, as it does where the material changes.
pub(super) fn caps(rim: &[[Corner; 2]], cut: &Cut) -> BTreeMap<usize, MeshData> {
    let mut caps = BTreeMap::<usize, MeshData>::new();
    let is_blended = rim.iter().flatten().all(|it| it.dual_quaternion_share.is_some());
    for ring in loops(rim) {
        let points: Vec<Vec3> = ring.iter().map(|it| it.position).collect();
        let fan = points.windows(2).map(|it| (it[0] - points[0]).cross(it[1] - points[0]));
        let Some(normal) = fan.sum::<Vec3>().try_normalize() else { continue };
        let (cap, triangles) = (caps.entry(ring[0].part).or_default(), fill(&points, normal));
        for is_upper in [true, false] {
            let first = cap.positions.len();
            cap.positions.extend(&points);
            cap.normals.resize(cap.positions.len(), if is_upper { normal } else { -normal });
            for corner in &ring {
                let pulls = corner.pulls.iter().map(|&(slot, it)| (cut.within(is_upper, slot), it));
                cap.influences.get_or_insert_with(Influences::new).push_vertex(pulls);
                cap.dual_quaternion_share
                    .extend(corner.dual_quaternion_share.filter(|_| is_blended));
            }
            let wound = |&[a, b, c]: &[usize; 3]| if is_upper { [a, b, c] } else { [a, c, b] };
            cap.indices.extend(triangles.iter().flat_map(wound).map(|it| (first + it) as u32));
        }
    }
    caps
}

/// Edges join by place, since seams double vertices.
fn loops(rim: &[[Corner; 2]]) -> Vec<Vec<&Corner>> {
    let key = |corner: &Corner| (corner.position + 0.0).to_array().map(f32::to_bits);
    let edges = || rim.iter().filter(|[from, to]| key(from) != key(to));
    let ends: HashSet<_> = edges().map(|[_, to]| key(to)).collect();
    let mut leaving: HashMap<_, Vec<&Corner>> = HashMap::new();
    edges().for_each(|[from, to]| leaving.entry(key(from)).or_default().push(to));

    // Open chains are walked from their heads, before any start in the middle of one.
    let heads = edges().filter(|[from, _]| !ends.contains(&key(from)));
    let chains = heads.chain(edges()).filter_map(|[start, _]| {
        let mut chain = vec![start];
        while let Some(next) = leaving.get_mut(&key(chain[chain.len() - 1])).and_then(Vec::pop) {
            if key(next) == key(start) {
                return Some(chain);
            }
            chain.push(next);
        }
        let length: f32 = chain.windows(2).map(|it| it[0].position.distance(it[1].position)).sum();
        let crack = start.position.distance(chain[chain.len() - 1].position);
        (crack < WIDEST_CRACK * length).then_some(chain)
    });
    chains.filter(|chain| chain.len() >= 3).collect()
}

/// Clips ears off a loop that runs anticlockwise about `normal`. One that crosses itself is still
/// closed, with some overlap.
fn fill(points: &[Vec3], normal: Vec3) -> Vec<[usize; 3]> {
    let turn = |a: usize, b: usize, c: usize| {
        (points[b] - points[a]).cross(points[c] - points[a]).dot(normal)
    };
    let (mut left, mut triangles): (Vec<usize>, _) = ((0..points.len()).collect(), Vec::new());
    let mut at = 0;
    while left.len() >= 3 {
        let count = left.len();
        let corner = |it: usize| [it + count - 1, it, it + 1].map(|it| left[it % count]);
        let is_ear = |it: &usize| {
            let [a, b, c] = corner(*it);
            let holds =
                |&p: &usize| turn(a, b, p) > 0.0 && turn(b, c, p) > 0.0 && turn(c, a, p) > 0.0;
            turn(a, b, c) > 0.0 && !left.iter().any(holds)
        };
        let ear = (at..at + count).find(is_ear).unwrap_or(at) % count;
        triangles.push(corner(ear));
        left.remove(ear);
        // Going on past the next corner makes wide triangles in place of a fan of slivers.
        at = ear + 1;
    }
    triangles
}
