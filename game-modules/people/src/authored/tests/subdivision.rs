use crate::authored::geometry::{Blend, Cage, Surface};
use bunraku::{
    Random,
    math::{Vec2, Vec3},
};

/// A cube whose corners lie at ±1, each wholly on a joint of its own number.
fn cube() -> (Cage, Vec<Vec3>) {
    let corner =
        |index: u32| Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
    let mut cage = Cage::default();
    cage.quads.points =
        vec![[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    cage.quads.corners = vec![[0, 1, 2, 3]; 6];
    cage.quads.uvs = vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    for index in 0..8 {
        cage.fitting.anchors.push((Blend::point(index), Vec3::ZERO));
        cage.weights.push([(index, 1.0)]);
    }
    (cage, (0..8).map(corner).collect())
}

#[test]
fn a_cube_subdivides_to_the_textbook_points() {
    let (cage, corners) = cube();
    let surface = Surface::new(&cage, None, 1, &corners);
    assert_eq!((surface.quads.points.len(), surface.neutral.positions.len()), (24, 26));
    for (index, (point, normal)) in
        surface.neutral.positions.iter().zip(&surface.neutral.normals).enumerate()
    {
        let mut sorted = point.abs().to_array();
        sorted.sort_by(f32::total_cmp);
        let expected = match index {
            ..8 => [5.0 / 9.0; 3],
            8..14 => [0.0, 0.0, 1.0],
            _ => [0.0, 0.75, 0.75],
        };
        assert!(Vec3::from(sorted).abs_diff_eq(expected.into(), 1e-6), "{index}: {point}");
        assert!(normal.abs_diff_eq(point.normalize(), 1e-5));
    }
    let first =
        surface.quads.corners[0].map(|corner| surface.quads.uvs[corner as usize].to_array());
    assert_eq!(first, [[0.0, 0.0], [0.5, 0.0], [0.5, 0.5], [0.0, 0.5]]);
}

#[test]
fn weights_take_the_stencils_that_positions_do() {
    let (mut cage, _) = cube();
    // An open box has a border too.
    cage.quads.points.pop();
    cage.quads.corners.pop();
    let mut random = Random::new(3);
    let corners: Vec<_> =
        (0..8).map(|_| Vec3::from([0; 3].map(|_| random.between(-1.0..1.0)))).collect();
    let surface = Surface::new(&cage, None, 2, &corners);
    for (position, weights) in surface.neutral.positions.iter().zip(surface.weights.rows()) {
        let mixed: Vec3 = weights.iter().map(|&(joint, it)| corners[joint as usize] * it).sum();
        assert!(position.abs_diff_eq(mixed, 1e-5));
        assert!((weights.iter().map(|it| it.1).sum::<f32>() - 1.0).abs() < 1e-5);
    }
    let on_border = corners[1] * 0.6875 + (corners[3] + corners[5]) * 0.15625;
    assert!(surface.neutral.positions[1].abs_diff_eq(on_border, 1e-5));
}
