//! Visits every component of a kind, as fast as memory gives them.

use bunraku::ecs::{Component, World};

/// It walks `WAYS` parts of each list side by side: a processor fetches ahead only a little on
/// each page, so one walk leaves a third of its bandwidth unused.
#[inline]
pub(super) fn sweep<T: Component, const WAYS: usize>(world: &World, visit: impl Fn(&mut T)) {
    for mut column in world.archetypes().filter_map(|it| it.get::<&mut T>()) {
        let (length, mut rest) = (column.len() / WAYS, &mut column[..]);
        let mut parts: [&mut [T]; WAYS] = std::array::from_fn(|_| {
            let part;
            (part, rest) = std::mem::take(&mut rest).split_at_mut(length);
            part
        });
        for index in 0..length {
            parts.iter_mut().for_each(|part| visit(&mut part[index]));
        }
        rest.iter_mut().for_each(&visit);
    }
}
