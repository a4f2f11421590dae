//! Chooses the errors of the mesh levels, where the model's own meshes lose most triangles.

use super::{MESH_LEVELS, poses::Subject};

/// The least and the greatest error of a simplified level, as shares of the model's size.
const FINEST: f32 = 1.0 / 1024.0;
const COARSEST: f32 = 1.0 / 40.0;

/// In model units, rising from 0.
pub(super) fn errors(subject: &Subject<'_>) -> [f32; MESH_LEVELS] {
    let (finest, coarsest) = (FINEST * subject.size, COARSEST * subject.size);
    let parts = || 0..subject.model.parts().len();
    let of_part = |part| {
        subject.mesh(part).levels()[1..].iter().map(move |it| it.error * subject.scale(part))
    };
    let mut errors: Vec<_> = parts()
        .flat_map(of_part)
        .filter(|error| *error < coarsest)
        .map(|error| error.max(finest))
        .chain([0.0])
        .collect();
    errors.sort_by(f32::total_cmp);
    errors.dedup();

    let indices =
        |error| parts().map(|part| subject.level(part, error).index_count as f32).sum::<f32>();
    let mut rungs: Vec<_> = errors.into_iter().map(|error| (error, indices(error))).collect();
    while rungs.len() > MESH_LEVELS {
        // Far members are the many, but the near ones are still a frame's worst case.
        let saving = |index: usize| {
            let next = rungs.get(index + 1).map_or(coarsest, |rung| rung.0);
            (rungs[index - 1].1 - rungs[index].1) * (next.sqrt() - rungs[index].0.sqrt())
        };
        let least = (1..rungs.len()).min_by(|a, b| saving(*a).total_cmp(&saving(*b)));
        rungs.remove(least.unwrap_or(1));
    }
    let mut errors: Vec<_> = rungs.into_iter().map(|(error, _)| error).collect();
    // Spare levels have every triangle, and fewer bones.
    while errors.len() < MESH_LEVELS {
        errors.insert(1, errors.get(1).unwrap_or(&coarsest) * 0.7);
    }
    std::array::from_fn(|level| errors[level])
}
