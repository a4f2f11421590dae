//! The diagram of a frame whose plan can be worked out by hand.

use bunraku_gpu::{ImageDesc, vk};
use bunraku_graph::{Diagram, FrameGraph};
use serde_json::{Value, json};

const AWKWARD: &str = "<b>&amp; \"quoted\" \\N";

/// A chain of three blits with a dead end, and a depth image that nothing reads.
fn chain() -> Diagram {
    let mut graph = FrameGraph::headless();
    assert!(graph.diagram().is_none());
    let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, [64, 64]);
    let mut images = ["first", "second", "third", AWKWARD].map(|name| graph.image(name, desc));
    let mut depth = graph.image("depth", ImageDesc::new(vk::Format::D32_SFLOAT, [64, 64]));
    graph
        .raster("draw")
        .clear_color(&mut images[0], [0.0; 4])
        .clear_depth(&mut depth, 0.0)
        .commands(|_| {});
    graph.blit("one", images[0], &mut images[1]);
    graph.blit(AWKWARD, images[0], &mut images[3]);
    graph.blit("two", images[1], &mut images[2]);
    drop(graph.read_image(images[2]));
    graph.execute().unwrap();
    graph.diagram().unwrap()
}

#[test]
fn json_tells_culling_stores_lifetimes_and_sharing() {
    let all: Value = serde_json::from_str(&chain().to_json()).unwrap();
    let column = |list: &Value, key: &str| {
        list.as_array().unwrap().iter().map(|it| it[key].clone()).collect::<Value>()
    };
    assert_eq!(column(&all["passes"], "culled"), json!([false, false, true, false, false]));
    assert_eq!(column(&all["passes"][0]["uses"], "stored"), json!([true, false]));
    assert_eq!(
        column(&all["resources"], "lifetime"),
        json!([[0, 1], [1, 3], [3, 4], null, [0, 0]])
    );
    assert_eq!(column(&all["resources"], "shares_memory_with"), json!([[2], [4], [0], [], [1]]));
    assert_eq!((&all["heaps"], &all["unshared_bytes"]), (&json!([2 * 16384]), &json!(4 * 16384)));
    assert_eq!(
        all["passes"][4]["barriers"][0]["layouts"],
        json!(["TRANSFER_DST_OPTIMAL", "TRANSFER_SRC_OPTIMAL"])
    );
}

#[test]
fn names_stay_text_in_svg_and_dot() {
    let (svg, dot) = (chain().to_svg(), chain().to_dot());
    assert!(svg.contains(">&lt;b&gt;&amp;amp; \"quoted\" \\N</text>") && !svg.contains("<b>"));
    assert!(dot.contains(r#"p2 [label="<b>&amp;amp; \"quoted\" \\N\nculled""#), "{dot}");
    assert!(dot.contains("p1 -> p3 [label=\"second\""));
}

#[test]
fn neighbouring_mips_and_layers_share_one_barrier() {
    let mut graph = FrameGraph::headless();
    let history = graph
        .history_image("layers", ImageDesc::new(vk::Format::R8_UNORM, [8, 8]).mips(3).layers(4));
    for mip in 0..3 {
        graph.raster("clear").clear_color(&mut history.current.mip(mip), [0.0; 4]).commands(|_| {});
    }
    graph.execute().unwrap();
    let all: Value = serde_json::from_str(&graph.diagram().unwrap().to_json()).unwrap();
    for batch in ["opening_barriers", "closing_barriers"] {
        let parts: Vec<_> =
            all[batch].as_array().unwrap().iter().filter_map(|it| it["part"].as_str()).collect();
        assert_eq!(parts, ["mips 0..3, layers 0..4"]);
    }
}
