//! Sheets of equal cells, plain or in layers.

mod cutter;
mod description;

pub(super) use cutter::read;

use super::Bitmap;
use crate::{Frame, Piece, Playback, Sequence, SpriteSetBuilder, Step, Tile};
use bunraku::{Error, Result, assets::Image};

const USUAL_TICKS: u32 = 6;
const MAX_CELLS: usize = 1 << 18;

impl SpriteSetBuilder {
    /// A plain sheet of cells that are `cell` texels wide and tall. Each row, up to its last cell
    /// that is not empty, becomes a loop: `row0`, `row1` and so on. For views, layers and timing,
    /// describe the sheet in a file and [import](Self::import) that.
    pub fn from_grid(sheet: Image, cell: [u32; 2]) -> Result<Self> {
        let [columns, rows] = cells_of(&sheet, cell).map_err(Error::other)?;
        let (mut set, corner) = (Self::new(), [-(cell[0] as i32 / 2), -(cell[1] as i32)]);
        let rect = |column, row| [column * cell[0], row * cell[1], cell[0], cell[1]];
        for row in 0..rows {
            let is_drawn = |column: &u32| {
                let cut = Bitmap::cut(&sheet, rect(*column, row).map(|it| it as usize));
                cut.is_some_and(|it| it.texels.iter().any(|texel| texel[3] > 0))
            };
            let Some(last) = (0..columns).rfind(is_drawn) else { continue };
            let mut sequence = Sequence::new(Playback::Loop);
            for column in 0..=last {
                let name = format!("row{row}.{column}");
                set.tile(&name, Tile::new("sheet", rect(column, row)));
                set.frame(&name, Frame::new().with(Piece::new(&name, corner)));
                sequence.steps.push(Step::new([name], USUAL_TICKS));
            }
            set.sequence(format!("row{row}"), sequence);
        }
        set.sheet("sheet", sheet);
        Ok(set)
    }
}

fn cells_of(sheet: &Image, [wide, tall]: [u32; 2]) -> Result<[u32; 2], String> {
    let (width, height) = (sheet.width(), sheet.height());
    let misfit = |problem| {
        format!("the {width}x{height} sheet is {problem} {wide}x{tall} cells; correct their size")
    };
    if !width.is_multiple_of(wide) || !height.is_multiple_of(tall) {
        return Err(misfit("no whole number of"));
    }
    let cells = [width / wide, height / tall];
    if (cells[0] * cells[1]) as usize > MAX_CELLS { Err(misfit("too many")) } else { Ok(cells) }
}
