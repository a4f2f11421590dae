//! Draws a mesh and lines over it, into the folder that `BUNRAKU_PLOTS` names.

use bunraku::prelude::*;
use bunraku_navigation::NavMesh;
use std::{fmt::Write, path::Path};

pub(crate) fn plot(name: &str, mesh: &NavMesh, lines: &[Vec<Vec3>]) {
    let Some(folder) = std::env::var_os("BUNRAKU_PLOTS") else { return };
    let list =
        |points: &[Vec3]| points.iter().map(|it| format!("{},{} ", it.x, it.z)).collect::<String>();
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-7 -7 14 14' stroke-width='0.02'>\n",
    );
    let mut triangles: Vec<_> = mesh.triangles().collect();
    triangles.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
    for triangle in triangles {
        let light = 90.0 - 8.0 * triangle[0].y;
        let paint = format!("fill='hsl(200,30%,{light:.0}%)' stroke='silver'");
        writeln!(svg, "<polygon points='{}' {paint}/>", list(&triangle)).unwrap();
    }
    for (index, line) in lines.iter().enumerate() {
        let paint = format!("fill='none' stroke='hsl({},90%,40%)'", index * 47 % 360);
        writeln!(svg, "<polyline points='{}' {paint}/>", list(line)).unwrap();
    }
    std::fs::write(Path::new(&folder).join(format!("{name}.svg")), svg + "</svg>").unwrap();
}
