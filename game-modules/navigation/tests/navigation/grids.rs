use bunraku::{Random, math::IVec2};
use bunraku_navigation::{Grid, GridPath, Moves, PathError};

const SIDE: i32 = 10;

fn cells() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE))
}

/// A step's cost by the manual's rules, for a climb of 1 and a drop of 2.
fn step(grid: &Grid, from: IVec2, to: IVec2, diagonal: Option<f64>) -> Option<f64> {
    let is_open = |a: IVec2, b: IVec2| {
        !grid.is_blocked(b)
            && (-2.0..=1.0).contains(&(grid.height(b).unwrap() - grid.height(a).unwrap()))
    };
    let sides = [IVec2::new(from.x, to.y), IVec2::new(to.x, from.y)];
    let length = match (to - from).length_squared() {
        1 => 1.0,
        2 if sides.iter().all(|side| is_open(from, *side) && is_open(*side, to)) => diagonal?,
        _ => return None,
    };
    is_open(from, to).then(|| length * f64::from(grid.cost(to).unwrap()))
}

/// Relaxes every pair of cells until nothing improves.
fn brute_force(grid: &Grid, from: IVec2, diagonal: Option<f64>) -> Vec<f64> {
    let pairs = cells().enumerate().flat_map(|a| cells().enumerate().map(move |b| (a, b)));
    let steps: Vec<_> =
        pairs.filter_map(|((i, a), (j, b))| Some((i, j, step(grid, a, b, diagonal)?))).collect();
    let mut costs: Vec<_> =
        cells().map(|it| if it == from { 0.0 } else { f64::INFINITY }).collect();
    while let Some((a, b, cost)) = steps.iter().find(|(a, b, cost)| costs[*a] + cost < costs[*b]) {
        costs[*b] = costs[*a] + cost;
    }
    costs
}

#[test]
fn paths_and_reach_agree_with_brute_force() {
    let (mut random, mut unreachable) = (Random::new(1), 0);
    let kinds = [
        (Moves::FOUR, None),
        (Moves::EIGHT, Some(std::f64::consts::SQRT_2)),
        (Moves::FOUR.with_diagonal_cost(1.5), Some(1.5)),
    ];
    for (moves, diagonal) in kinds.into_iter().cycle().take(24) {
        let (mut grid, moves) = (Grid::new(10, 10).unwrap(), moves.with_climb(1.0).with_drop(2.0));
        for cell in cells() {
            grid.set_height(cell, random.below(6) as f32 * 0.5).unwrap();
            grid.set_cost(cell, [0.25, 1.0, 1.0, 3.5][random.below(4)]).unwrap();
            grid.set_blocked(cell, random.below(8) == 0).unwrap();
        }
        let from = cells().nth(random.below(100)).unwrap();
        let reach = grid.reach(from, 6.0, moves).unwrap();
        for (to, expected) in cells().zip(brute_force(&grid, from, diagonal)) {
            let check = |path: GridPath| {
                let steps = path.cells().windows(2).map(|it| step(&grid, it[0], it[1], diagonal));
                assert!((steps.map(Option::unwrap).sum::<f64>() - expected).abs() < 1e-3);
                assert!((f64::from(path.cost()) - expected).abs() < 1e-3);
                assert_eq!((path.cells()[0], path.cells().last()), (from, Some(&to)));
            };
            match grid.path(from, to, moves) {
                Ok(path) => check(path),
                Err(error) => assert_eq!((error, expected), (PathError::NoWay, f64::INFINITY)),
            }
            unreachable += usize::from(expected.is_infinite());
            assert_eq!(reach.path(to).map(check).is_some(), expected <= 6.0);
        }
    }
    assert!((200..1500).contains(&unreachable), "{unreachable}");
}

#[test]
fn a_budget_and_a_climb_in_decimals_are_met_exactly() {
    let mut grid = Grid::new(10, 1).unwrap();
    for x in 0..10 {
        grid.set_cost(IVec2::new(x, 0), 0.1).unwrap();
        grid.set_height(IVec2::new(x, 0), x as f32 * 0.3).unwrap();
    }
    let reach = grid.reach(IVec2::ZERO, 0.7, Moves::FOUR.with_climb(0.3)).unwrap();
    assert_eq!(reach.cells().last(), Some((IVec2::new(7, 0), 0.7)));
    assert_eq!(grid.reach(IVec2::ZERO, f32::NAN, Moves::FOUR).unwrap().cells().len(), 1);
}

#[test]
fn wrong_cells_and_numbers_are_refused() {
    let mut grid = Grid::new(4, 4).unwrap();
    assert_eq!(grid.path(IVec2::MIN, IVec2::ONE, Moves::FOUR), Err(PathError::StartOffMap));
    assert_eq!(grid.path(IVec2::ONE, IVec2::new(4, 0), Moves::FOUR), Err(PathError::GoalOffMap));
    let outside = grid.set_blocked(IVec2::new(4, 0), true).unwrap_err().to_string();
    assert!(outside.contains("no cell [4, 0]") && outside.contains("to [3, 3]"), "{outside}");
    assert!(
        grid.set_cost(IVec2::ONE, 0.0).is_err() && grid.set_height(IVec2::ONE, f32::NAN).is_err()
    );
    assert!(Grid::new(0, 9).is_err() && Grid::new(u32::MAX, u32::MAX).is_err());
}
