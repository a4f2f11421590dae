//! Textbook vectors, quaternions and matrices in double precision.

use std::array::from_fn;

pub(crate) type Point = [f64; 3];
/// x, y, z, w.
pub(super) type Quaternion = [f64; 4];
/// Three rows, with the translation in the last column.
pub(super) type Matrix = [[f64; 4]; 3];

pub(super) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `a + b * weight`
pub(super) fn add<const N: usize>(a: [f64; N], b: [f64; N], weight: f64) -> [f64; N] {
    from_fn(|i| a[i] + b[i] * weight)
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    let offset = add(a, b, -1.0);
    dot(offset, offset).sqrt()
}

pub(super) fn unit(q: Quaternion) -> Quaternion {
    q.map(|part| part / dot(q, q).sqrt())
}

pub(super) fn product([x, y, z, w]: Quaternion, q: Quaternion) -> Quaternion {
    [[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]].map(|row| dot(row, q))
}

pub(super) fn conjugate([x, y, z, w]: Quaternion) -> Quaternion {
    [-x, -y, -z, w]
}

pub(super) fn rotate(q: Quaternion, [x, y, z]: Point) -> Point {
    let [x, y, z, _] = product(product(q, [x, y, z, 0.0]), conjugate(q));
    [x, y, z]
}

pub(super) fn slerp(a: Quaternion, b: Quaternion, t: f64) -> Quaternion {
    let (a, b) = (unit(a), unit(b));
    let angle = dot(a, b).abs().min(1.0).acos().max(1e-9);
    let near = a.map(|part| part * ((1.0 - t) * angle).sin());
    unit(add(near, b, (t * angle).sin().copysign(dot(a, b))))
}

pub(super) fn compose(translation: Point, rotation: Quaternion, scale: Point) -> Matrix {
    let axis = |axis| rotate(unit(rotation), from_fn(|i| if i == axis { scale[i] } else { 0.0 }));
    from_fn(|row| [axis(0)[row], axis(1)[row], axis(2)[row], translation[row]])
}

pub(super) fn from_columns(numbers: &[f64]) -> Matrix {
    from_fn(|row| from_fn(|column| numbers[4 * column + row]))
}

pub(super) fn multiply(a: Matrix, b: Matrix) -> Matrix {
    a.map(|row| from_fn(|i| dot(row, [b[0][i], b[1][i], b[2][i], f64::from(i == 3)])))
}

pub(super) fn apply(matrix: Matrix, [x, y, z]: Point) -> Point {
    matrix.map(|row| dot(row, [x, y, z, 1.0]))
}

/// A uniform scale, then a rigid motion as a dual quaternion.
#[derive(Clone, Copy, Default)]
pub(super) struct Similarity {
    pub(super) scale: f64,
    pub(super) real: Quaternion,
    pub(super) dual: Quaternion,
}

impl Similarity {
    /// `None` if the matrix mirrors, shears or scales unevenly.
    pub(super) fn of(matrix: Matrix) -> Option<Self> {
        let scale = distance(matrix.map(|row| row[0]), [0.0; 3]);
        let [[a, b, c, _], [d, e, f, _], [g, h, i, _]] = matrix.map(|row| row.map(|it| it / scale));
        // Each row is the quaternion times four times one of its own parts.
        let multiples = [
            [1.0 + a - e - i, b + d, c + g, h - f],
            [b + d, 1.0 - a + e - i, f + h, c - g],
            [c + g, f + h, 1.0 - a - e + i, d - b],
            [h - f, c - g, d - b, 1.0 + a + e + i],
        ];
        let real = unit(multiples.into_iter().max_by(|p, q| dot(*p, *p).total_cmp(&dot(*q, *q)))?);
        let [x, y, z] = matrix.map(|row| row[3]);
        let rebuilt = compose([x, y, z], real, [scale; 3]);
        let mut errors = rebuilt.as_flattened().iter().zip(matrix.as_flattened());
        errors.all(|(a, b)| (a - b).abs() < 1e-3 * scale).then(|| Self {
            scale,
            real,
            dual: product([x / 2.0, y / 2.0, z / 2.0, 0.0], real),
        })
    }

    /// The dual quaternion may have any length.
    pub(super) fn apply(&self, point: Point) -> Point {
        let [x, y, z, _] = product(self.dual, conjugate(self.real));
        let turned = rotate(unit(self.real), point.map(|it| it * self.scale));
        add(turned, [x, y, z], 2.0 / dot(self.real, self.real))
    }
}
