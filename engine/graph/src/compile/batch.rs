//! Joining the barriers of neighbouring mips and layers.

use bunraku_gpu::Part;

use super::Barrier;

/// Adds a barrier to the batch that starts at `start`. Cells must come mip by mip within a layer,
/// and layer by layer.
pub(super) fn push(barriers: &mut Vec<Barrier>, start: usize, mut barrier: Barrier) {
    while let Some(joined) = barriers[start..].last().and_then(|last| join(last, &barrier)) {
        barriers.pop();
        barrier = joined;
    }
    barriers.push(barrier);
}

fn join(first: &Barrier, second: &Barrier) -> Option<Barrier> {
    if (first.resource, first.src, first.dst) != (second.resource, second.src, second.dst) {
        return None;
    }
    let ((a, old, new), (b, other_old, other_new)) = (first.image?, second.image?);
    let part = if (old, new) != (other_old, other_new) {
        return None;
    } else if a.layers() == b.layers() && a.mips().end == b.mip {
        Part { mip_count: a.mip_count + b.mip_count, ..a }
    } else if a.mips() == b.mips() && a.layers().end == b.layer {
        Part { layer_count: a.layer_count + b.layer_count, ..a }
    } else {
        return None;
    };
    Some(Barrier { image: Some((part, old, new)), ..*first })
}
