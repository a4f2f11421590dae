use crate::random::Random;
use bunraku_anim::{Influence, Influences};

fn pairs(list: &[Influence]) -> Vec<(u16, u16)> {
    list.iter().map(|influence| (influence.slot, influence.weight)).collect()
}

#[test]
fn lists_are_sorted_merged_and_sum_exactly() {
    let mut random = Random::new(1);
    let mut influences = Influences::new();
    for vertex in 0..3000 {
        let (count, scale) = (1 + random.below(70), [1e-30, 0.99, 255.0, 1e38][random.below(4)]);
        let weight = |_| (random.below(50) as u16, random.range(0.1, 1.0).powi(6) * scale);
        let weights: Vec<_> = (0..count).map(weight).collect();
        assert!(influences.push_vertex(weights.iter().copied()));

        let list = influences.vertex(vertex);
        assert_eq!(list.iter().map(|entry| u32::from(entry.weight)).sum::<u32>(), 65535);
        assert!(list.is_sorted_by(|a, b| a.weight >= b.weight) && list[list.len() - 1].weight > 0);
        let total: f64 = weights.iter().map(|entry| f64::from(entry.1)).sum();
        for slot in 0..50 {
            let exact: f64 = weights.iter().filter(|e| e.0 == slot).map(|e| f64::from(e.1)).sum();
            let mut kept = list.iter().filter(|entry| entry.slot == slot);
            let weight = kept.next().map_or(0.0, |entry| f64::from(entry.weight));
            assert!((weight - exact / total * 65535.0).abs() < 1.0 && kept.next().is_none());
        }
    }
}

#[test]
fn unusable_weights_are_dropped() {
    let mut influences = Influences::new();
    assert!(!influences.push_vertex([]));
    assert!(!influences.push_vertex([(0, 0.0), (1, -1.0), (2, f32::NAN), (3, f32::INFINITY)]));
    assert!(influences.push_vertex([(4, 0.33), (9, f32::NAN), (7, 0.66)]));
    assert!(influences.vertex(0).is_empty() && influences.vertex(1).is_empty());
    assert_eq!(pairs(influences.vertex(2)), [(7, 43690), (4, 21845)]);
    assert_eq!((influences.vertex_count(), influences.max_per_vertex()), (3, 2));
}

#[test]
fn remapping_reorders_repeats_and_drops() {
    let mut influences = Influences::new();
    influences.push_vertex([(0, 1.0)]);
    influences.push_vertex([(1, 1.0), (2, 1.0)]);
    influences.push_vertex([(3, 1.0)]);
    let remapped = influences.remapped(&[2, 0, 2]);
    let lists: Vec<_> = (0..remapped.vertex_count()).map(|v| pairs(remapped.vertex(v))).collect();
    assert_eq!(lists, [[(3, 65535)], [(0, 65535)], [(3, 65535)]]);
    assert_eq!(remapped.max_per_vertex(), 1);

    let mut joined = remapped;
    joined.append(&influences);
    assert_eq!(joined, influences.remapped(&[2, 0, 2, 0, 1, 2]));
}
