//! The diagram as Graphviz text: passes are nodes, and resources label the edges.

use super::{Diagram, PassView, UseView, pass_color};

pub(super) fn write(diagram: &Diagram) -> String {
    let mut lines = vec![
        "digraph frame {".to_owned(),
        "  node [shape=box, style=\"filled,rounded\", fontname=\"sans-serif\"];".to_owned(),
        "  edge [fontname=\"sans-serif\", fontsize=10];".to_owned(),
    ];
    for (index, resource) in diagram.resources.iter().enumerate() {
        if resource.origin != "transient" && resource.lifetime.is_some() {
            lines.push(format!(
                "  r{index} [label={}, shape=cylinder, style=solid];",
                quoted(resource.name)
            ));
        }
    }
    for (index, pass) in diagram.passes.iter().enumerate() {
        lines.push(format!(
            "  p{index} [label={}, fillcolor=\"{}\"];",
            quoted(&caption(pass)),
            pass_color(pass)
        ));
        lines.extend(pass.uses.iter().flat_map(|usage| edges(diagram, index, usage)));
    }
    lines.push("}\n".to_owned());
    lines.join("\n")
}

fn caption(pass: &PassView) -> String {
    match pass.culled {
        true => format!("{}\nculled", pass.name),
        false => format!("{}\nbarriers: {}", pass.name, pass.barriers.len()),
    }
}

fn edges(diagram: &Diagram, pass: usize, usage: &UseView) -> Vec<String> {
    let resource = &diagram.resources[usage.resource];
    let style = if diagram.passes[pass].culled { "dashed" } else { "solid" };
    let sharers: Vec<_> =
        resource.shares_memory_with.iter().map(|&at| diagram.resources[at].name).collect();
    let tooltip =
        quoted(&format!("{}; shares memory with [{}]", resource.about, sharers.join(", ")));
    let label = quoted(resource.name);
    let edge =
        |from| format!("  p{from} -> p{pass} [label={label}, tooltip={tooltip}, style={style}];");
    let mut edges: Vec<_> = usage.after.iter().map(edge).collect();
    if resource.origin != "transient" && resource.lifetime.is_some() {
        if usage.effect != "write" && usage.after.is_empty() {
            edges.push(format!("  r{} -> p{pass} [style={style}];", usage.resource));
        }
        if usage.effect != "read" {
            edges.push(format!("  p{pass} -> r{};", usage.resource));
        }
    }
    edges
}

/// Graphviz reads escapes and HTML entities even in quoted text.
fn quoted(text: &str) -> String {
    let text =
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("\"{}\"", text.replace(char::is_control, " "))
}
