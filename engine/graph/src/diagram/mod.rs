//! A frame's plan, described for people and tools.

mod dot;
mod svg;

use bunraku_gpu::{Part, Scope, vk};
use serde::Serialize;

use crate::compile::{Barrier, Plan};
use crate::declare::{Labels, PassKind};
use crate::shape::{Effect, Kind, Origin, Shape};

/// The passes, barriers, lifetimes and shared memory of one frame.
///
/// Uploads and staged writes are not shown, since they are no part of a plan.
#[derive(Debug, Clone, Serialize)]
pub struct Diagram {
    version: u32,
    passes: Vec<PassView>,
    resources: Vec<ResourceView>,
    opening_barriers: Vec<BarrierView>,
    closing_barriers: Vec<BarrierView>,
    /// The bytes of each heap that transients share.
    heaps: Vec<u64>,
    /// What the transients would take with no sharing.
    unshared_bytes: u64,
}

#[derive(Debug, Clone, Serialize)]
struct PassView {
    name: &'static str,
    kind: &'static str,
    culled: bool,
    barriers: Vec<BarrierView>,
    uses: Vec<UseView>,
}

#[derive(Debug, Clone, Serialize)]
struct UseView {
    resource: usize,
    effect: &'static str,
    access: String,
    part: Option<String>,
    /// For a write: whether anything needs the result.
    stored: Option<bool>,
    /// The passes whose writes it sees.
    after: Vec<usize>,
}

#[derive(Debug, Clone, Serialize)]
struct ResourceView {
    name: &'static str,
    kind: &'static str,
    origin: &'static str,
    about: String,
    /// The first and last pass that use it.
    lifetime: Option<[usize; 2]>,
    memory: Option<MemoryView>,
    shares_memory_with: Vec<usize>,
}

#[derive(Debug, Clone, Copy, Serialize)]
struct MemoryView {
    heap: usize,
    offset: u64,
    size: u64,
}

#[derive(Debug, Clone, Serialize)]
struct BarrierView {
    resource: Option<usize>,
    src: String,
    dst: String,
    part: Option<String>,
    /// The old and the new layout, if they differ.
    layouts: Option<[String; 2]>,
}

impl Diagram {
    pub(crate) fn new(shape: &Shape, plan: &Plan, labels: &Labels) -> Self {
        let mut writers = vec![None; shape.cell_count()];
        Self {
            version: 1,
            passes: (0..shape.passes.len())
                .map(|pass| view_pass(shape, plan, labels, pass, &mut writers))
                .collect(),
            resources: (0..shape.resources.len())
                .map(|at| view_resource(shape, plan, labels, at))
                .collect(),
            opening_barriers: plan.schedule.opening.iter().map(view_barrier).collect(),
            closing_barriers: plan.schedule.closing.iter().map(view_barrier).collect(),
            heaps: plan.heaps.iter().map(|heap| heap.size).collect(),
            unshared_bytes: plan.placements.iter().flatten().map(|placement| placement.size).sum(),
        }
    }

    /// Everything, for tools. Passes and resources refer to each other by index.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data always serializes")
    }

    /// A chart of passes against resources, over a map of the shared memory.
    pub fn to_svg(&self) -> String {
        svg::draw(self)
    }

    /// The flow of data between passes, for Graphviz.
    pub fn to_dot(&self) -> String {
        dot::write(self)
    }
}

/// `writers` holds the last pass so far that wrote each cell.
fn view_pass(
    shape: &Shape,
    plan: &Plan,
    labels: &Labels,
    pass: usize,
    writers: &mut [Option<usize>],
) -> PassView {
    let (name, kind) = labels.passes[pass];
    let step = plan.schedule.steps.iter().find(|step| step.pass == pass);
    let barriers = step.map_or(&[][..], |step| &plan.schedule.barriers[step.barriers.clone()]);
    let uses = shape.passes[pass]
        .uses
        .clone()
        .map(|index| view_use(shape, plan, index, writers))
        .collect();
    for usage in shape.uses_of(pass).iter().filter(|usage| usage.effect != Effect::Read) {
        shape.resource_of(usage).for_cells(usage.part, |cell, _| writers[cell] = Some(pass));
    }
    let kind = match kind {
        PassKind::Raster => "raster",
        PassKind::Compute => "compute",
        PassKind::Transfer | PassKind::Readback => "transfer",
    };
    PassView {
        name,
        kind,
        culled: step.is_none(),
        barriers: barriers.iter().map(view_barrier).collect(),
        uses,
    }
}

fn view_use(shape: &Shape, plan: &Plan, index: usize, writers: &[Option<usize>]) -> UseView {
    let usage = &shape.uses[index];
    let resource = shape.resource_of(usage);
    let mut after = Vec::new();
    if usage.effect != Effect::Overwrite {
        resource.for_cells(usage.part, |cell, _| after.extend(writers[cell]));
    }
    after.sort_unstable();
    after.dedup();
    UseView {
        resource: usage.resource as usize,
        effect: match usage.effect {
            Effect::Read => "read",
            Effect::Overwrite => "write",
            Effect::Modify => "modify",
        },
        access: scope_text(usage.scope),
        part: (usage.part != resource.whole()).then(|| part_text(usage.part)),
        stored: (usage.effect != Effect::Read).then_some(plan.is_stored[index]),
        after,
    }
}

fn view_resource(shape: &Shape, plan: &Plan, labels: &Labels, index: usize) -> ResourceView {
    let (resource, placement) = (&shape.resources[index], plan.placements[index]);
    let (kind, about) = match resource.kind {
        Kind::Buffer(_) if resource.origin == Origin::Imported => ("buffer", "buffer".to_owned()),
        Kind::Buffer(size) => ("buffer", format!("buffer, {}", bytes_text(size))),
        Kind::Image(desc) => {
            let count =
                |count, noun| if count > 1 { format!(", {count} {noun}") } else { String::new() };
            let (mips, layers) =
                (count(desc.mip_count(), "mips"), count(desc.layer_count(), "layers"));
            (
                "image",
                format!("{}×{} {:?}{mips}{layers}", desc.size()[0], desc.size()[1], desc.format()),
            )
        }
    };
    let shares = |&other: &usize| {
        other != index && placement.zip(plan.placements[other]).is_some_and(|(a, b)| a.overlaps(&b))
    };
    ResourceView {
        name: labels.resources[index],
        kind,
        origin: match resource.origin {
            Origin::Transient => "transient",
            Origin::Imported => "imported",
            Origin::Swapchain => "swapchain",
        },
        about,
        lifetime: plan.lifetimes[index].map(|lifetime| [lifetime.first, lifetime.last]),
        memory: placement.map(|at| MemoryView { heap: at.heap, offset: at.offset, size: at.size }),
        shares_memory_with: (0..shape.resources.len()).filter(shares).collect(),
    }
}

fn view_barrier(barrier: &Barrier) -> BarrierView {
    let layout = |layout: vk::ImageLayout| format!("{layout:?}");
    BarrierView {
        resource: barrier.resource.map(|index| index as usize),
        src: scope_text(barrier.src),
        dst: scope_text(barrier.dst),
        part: barrier.image.map(|(part, ..)| part_text(part)),
        layouts: barrier
            .image
            .filter(|(_, old, new)| old != new)
            .map(|(_, old, new)| [layout(old), layout(new)]),
    }
}

fn scope_text(scope: Scope) -> String {
    match scope.access.is_empty() {
        true => format!("{:?}", scope.stages),
        false => format!("{:?}: {:?}", scope.stages, scope.access),
    }
}

fn part_text(part: Part) -> String {
    format!("mips {:?}, layers {:?}", part.mips(), part.layers())
}

fn bytes_text(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / (1024.0 * 1024.0)),
    }
}

/// The fill of a kind of pass.
fn pass_color(pass: &PassView) -> &'static str {
    match pass.kind {
        _ if pass.culled => "#e4e4e7",
        "raster" => "#bfdbfe",
        "compute" => "#bbf7d0",
        _ => "#fde68a",
    }
}
