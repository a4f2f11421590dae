//! The diagram as a chart: a column for each pass, a row for each resource, and below them the
//! transients' memory on the same axis of time.

use super::{BarrierView, Diagram, ResourceView, UseView, bytes_text, pass_color};

const COLUMN: f64 = 34.0;
const ROW: f64 = 21.0;
const MARGIN: f64 = 16.0;
/// A generous width for one character of the 12-pixel font.
const LETTER: f64 = 7.2;
const MAP_HEIGHT: f64 = 240.0;
const BARRIER: &str = "#dc2626";
const FAINT: &str = "#71717a";
const PALETTE: [&str; 8] =
    ["#93c5fd", "#fdba74", "#86efac", "#d8b4fe", "#fde047", "#67e8f9", "#f9a8d4", "#bef264"];

struct Chart<'a> {
    diagram: &'a Diagram,
    body: String,
    /// Where the descriptions, the first column and the first row begin.
    about_left: f64,
    left: f64,
    top: f64,
    /// The resources that some pass names, in order of first use.
    rows: Vec<usize>,
}

pub(super) fn draw(diagram: &Diagram) -> String {
    let mut chart = Chart::new(diagram);
    chart.heading();
    chart.columns();
    for row in 0..chart.rows.len() {
        chart.row(row);
    }
    let height = chart.memory_map() + MARGIN;
    let slant = text_width(diagram.passes.iter().map(|pass| pass.name)) * 0.6;
    let width = (chart.x(diagram.passes.len() + 1) + slant + MARGIN).max(860.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
        chart.body
    )
}

fn text_width<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts.map(|text| text.chars().count()).max().unwrap_or(0).max(8) as f64 * LETTER
}

fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

impl<'a> Chart<'a> {
    fn new(diagram: &'a Diagram) -> Self {
        let mut rows = Vec::new();
        for usage in diagram.passes.iter().flat_map(|pass| &pass.uses) {
            if !rows.contains(&usage.resource) {
                rows.push(usage.resource);
            }
        }
        let shown = || rows.iter().map(|&index| &diagram.resources[index]);
        let about_left = MARGIN + text_width(shown().map(|it| it.name)) + 8.0;
        let left = about_left + text_width(shown().map(|it| it.about.as_str())) * 0.92 + COLUMN;
        let top = 116.0 + text_width(diagram.passes.iter().map(|pass| pass.name)) * 0.8;
        Self { diagram, body: String::new(), about_left, left, top, rows }
    }

    /// The left edge of a pass's column.
    fn x(&self, pass: usize) -> f64 {
        self.left + pass as f64 * COLUMN
    }

    fn y(&self, row: usize) -> f64 {
        self.top + row as f64 * ROW
    }

    fn color(&self, resource: usize) -> &'static str {
        let row = self.rows.iter().position(|&it| it == resource).unwrap_or(0);
        self.diagram.resources[resource].memory.map_or("#d4d4d8", |_| PALETTE[row % PALETTE.len()])
    }

    fn text(&mut self, x: f64, y: f64, style: &str, text: &str) {
        self.body += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>\n", escape(text));
    }

    fn rect(&mut self, [x, y, width, height]: [f64; 4], style: &str, tip: &str) {
        self.body += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {style}>\
             <title>{}</title></rect>\n",
            escape(tip)
        );
    }

    fn heading(&mut self) {
        let Diagram { passes, opening_barriers, closing_barriers, heaps, unshared_bytes, .. } =
            self.diagram;
        let culled = passes.iter().filter(|pass| pass.culled).count();
        let barriers = passes.iter().map(|pass| pass.barriers.len()).sum::<usize>();
        let title = format!(
            "{} passes run, {culled} culled; {} barriers; {} of transients in {}",
            passes.len() - culled,
            barriers + opening_barriers.len() + closing_barriers.len(),
            bytes_text(*unshared_bytes),
            bytes_text(heaps.iter().sum()),
        );
        self.text(MARGIN, 28.0, "font-size=\"16\" font-weight=\"bold\"", &title);
        let kinds = [
            ("raster", "#bfdbfe"),
            ("compute", "#bbf7d0"),
            ("transfer", "#fde68a"),
            ("culled", "#e4e4e7"),
        ];
        for (at, (name, color)) in kinds.into_iter().enumerate() {
            let x = MARGIN + at as f64 * 90.0;
            self.rect([x, 42.0, 14.0, 14.0], &format!("rx=\"3\" fill=\"{color}\""), name);
            self.text(x + 19.0, 53.5, "", name);
        }
        for (x, has_transition, name) in
            [(380.0, false, "barrier"), (460.0, true, "barrier with a layout transition")]
        {
            self.barrier_mark(x, 49.0, has_transition, name);
            self.text(x + 10.0, 53.5, "", name);
        }
        let key = "R reads, W overwrites, M modifies; a coloured bar is a transient's lifetime, a grey one an import's";
        self.text(MARGIN, 74.0, &format!("fill=\"{FAINT}\""), key);
    }

    fn columns(&mut self) {
        let (diagram, height) = (self.diagram, self.y(self.rows.len()) - self.top);
        for (index, pass) in diagram.passes.iter().enumerate() {
            let (x, fill) = (self.x(index), pass_color(pass));
            self.rect(
                [x + 1.0, self.top, COLUMN - 2.0, height],
                &format!("fill=\"{fill}\" opacity=\"0.22\""),
                pass.name,
            );
            self.rect(
                [x + 1.0, self.top - 14.0, COLUMN - 2.0, 12.0],
                &format!("rx=\"3\" fill=\"{fill}\""),
                pass.kind,
            );
            let culled = format!("fill=\"{FAINT}\" text-decoration=\"line-through\"");
            self.slanted(x + COLUMN / 2.0, if pass.culled { &culled } else { "" }, pass.name);
        }
        let faint = format!("fill=\"{FAINT}\" font-style=\"italic\"");
        self.slanted(self.left - COLUMN / 2.0, &faint, "opening");
        self.slanted(self.x(diagram.passes.len()) + COLUMN / 2.0, &faint, "closing");
    }

    fn slanted(&mut self, x: f64, style: &str, text: &str) {
        let y = self.top - 19.0;
        self.text(x, y, &format!("transform=\"rotate(-52 {x:.1} {y:.1})\" {style}"), text);
    }

    fn row(&mut self, row: usize) {
        let (diagram, index, y) = (self.diagram, self.rows[row], self.y(row));
        let (resource, middle, end) =
            (&diagram.resources[index], y + ROW / 2.0, self.x(diagram.passes.len()));
        self.rect(
            [MARGIN, y + ROW - 0.5, end + COLUMN - MARGIN, 0.5],
            "fill=\"#e4e4e7\"",
            resource.name,
        );
        self.text(MARGIN, middle + 4.0, "", resource.name);
        self.text(
            self.about_left,
            middle + 4.0,
            &format!("fill=\"{FAINT}\" font-size=\"10\""),
            &resource.about,
        );
        if let Some([first, last]) = resource.lifetime {
            let bar =
                [self.x(first) + 3.0, middle - 4.0, self.x(last + 1) - self.x(first) - 6.0, 8.0];
            self.rect(bar, &format!("rx=\"4\" fill=\"{}\"", self.color(index)), resource.origin);
        }
        self.barriers(self.left - COLUMN / 2.0, middle, index, &diagram.opening_barriers);
        self.barriers(end + COLUMN / 2.0, middle, index, &diagram.closing_barriers);
        for (column, pass) in diagram.passes.iter().enumerate() {
            let uses: Vec<_> = pass.uses.iter().filter(|usage| usage.resource == index).collect();
            self.use_mark(self.x(column), middle, &uses, pass.culled);
            self.barriers(self.x(column) + 1.0, middle, index, &pass.barriers);
        }
    }

    fn use_mark(&mut self, x: f64, middle: f64, uses: &[&UseView], is_culled: bool) {
        let has = |effect| uses.iter().any(|usage| usage.effect == effect);
        let letters = match (has("modify"), has("read"), has("write")) {
            (true, ..) => "M",
            (_, true, true) => "RW",
            (_, true, false) => "R",
            (_, false, true) => "W",
            (_, false, false) => return,
        };
        let ink = if is_culled { "#a1a1aa" } else { "#27272a" };
        let (fill, letter) = if letters == "R" { ("white", ink) } else { (ink, "white") };
        let tip: Vec<_> = uses
            .iter()
            .map(|it| format!("{} {}", it.access, it.part.as_deref().unwrap_or("")))
            .collect();
        let style = format!("rx=\"3\" fill=\"{fill}\" stroke=\"{ink}\"");
        self.rect([x + 8.0, middle - 7.0, COLUMN - 14.0, 14.0], &style, &tip.join("; "));
        let style = format!(
            "fill=\"{letter}\" font-size=\"10\" text-anchor=\"middle\" pointer-events=\"none\""
        );
        self.text(x + COLUMN / 2.0 + 1.0, middle + 3.6, &style, letters);
    }

    fn barriers(&mut self, x: f64, middle: f64, resource: usize, batch: &[BarrierView]) {
        let own: Vec<_> =
            batch.iter().filter(|barrier| barrier.resource == Some(resource)).collect();
        let describe = |it: &&BarrierView| {
            let layouts = it.layouts.as_ref().map(|[old, new]| format!(", {old} to {new}"));
            format!("{} before {}{}", it.src, it.dst, layouts.unwrap_or_default())
        };
        if !own.is_empty() {
            let tip = own.iter().map(describe).collect::<Vec<_>>().join("; ");
            self.barrier_mark(x, middle, own.iter().any(|it| it.layouts.is_some()), &tip);
        }
    }

    fn barrier_mark(&mut self, x: f64, middle: f64, has_transition: bool, tip: &str) {
        if has_transition {
            let style = format!("fill=\"{BARRIER}\" transform=\"rotate(45 {x:.1} {middle:.1})\"");
            self.rect([x - 3.7, middle - 3.7, 7.4, 7.4], &style, tip);
        } else {
            self.rect([x - 1.2, middle - 7.0, 2.4, 14.0], &format!("fill=\"{BARRIER}\""), tip);
        }
    }

    /// Returns the bottom of the chart.
    fn memory_map(&mut self) -> f64 {
        let (diagram, mut top) = (self.diagram, self.y(self.rows.len()) + 28.0);
        let scale = MAP_HEIGHT / diagram.heaps.iter().sum::<u64>().max(1) as f64;
        for (heap, &bytes) in diagram.heaps.iter().enumerate() {
            let (width, height) =
                (self.x(diagram.passes.len()) - self.left, (bytes as f64 * scale).max(36.0));
            self.text(
                MARGIN,
                top + 12.0,
                "font-weight=\"bold\"",
                &format!("Heap {heap}: {}", bytes_text(bytes)),
            );
            self.text(
                MARGIN,
                top + 29.0,
                &format!("fill=\"{FAINT}\""),
                "boxes side by side share memory",
            );
            self.rect(
                [self.left, top, width, height],
                "fill=\"#fafafa\" stroke=\"#d4d4d8\"",
                "free",
            );
            for (index, resource) in diagram.resources.iter().enumerate() {
                if resource.memory.is_some_and(|memory| memory.heap == heap) {
                    self.tenant(resource, self.color(index), top, height / bytes as f64);
                }
            }
            top += height + 14.0;
        }
        top
    }

    fn tenant(&mut self, resource: &ResourceView, fill: &str, top: f64, scale: f64) {
        let Some((memory, [first, last])) = resource.memory.zip(resource.lifetime) else { return };
        let (x, y) = (self.x(first) + 1.0, top + memory.offset as f64 * scale);
        let (width, height) = (self.x(last + 1) - x - 1.0, (memory.size as f64 * scale).max(1.0));
        let tip = format!(
            "{}: {} at {}",
            resource.name,
            bytes_text(memory.size),
            bytes_text(memory.offset)
        );
        self.rect(
            [x, y, width, height],
            &format!("fill=\"{fill}\" stroke=\"#52525b\" stroke-width=\"0.5\""),
            &tip,
        );
        if height >= 11.0 {
            let name: String = resource.name.chars().take(((width - 4.0) / 5.8) as usize).collect();
            self.text(x + 3.0, y + height / 2.0 + 3.5, "font-size=\"10\"", &name);
        }
    }
}
