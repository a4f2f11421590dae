//! The three files of a report.

use crate::{run, runner, tiny};
use std::fs;

const NAME: &str = "../z <script>alert(1)</script> & \"q\" 'é'";
const ESCAPED: &str = "../z &lt;script&gt;alert(1)&lt;/script&gt; &amp; &quot;q&quot; &#39;é&#39;";

#[test]
fn names_stay_text_and_failures_come_first() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let (baselines, out) = (folder.path().join("baselines"), folder.path().join("out"));
    assert!(run(&runner.clone().update(true), &baselines, [tiny(NAME), tiny("a")]).has_passed());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "a name led out of the baselines");

    let changed = tiny(NAME).about(NAME).set("post.exposure", 1);
    let panics =
        bunraku_regress::Case::new("b", format!("scene {NAME}")).set("fault.kind", "panic");
    run(&runner, &baselines, [tiny("a"), changed, panics]).save(&out).unwrap();
    let read = |name| fs::read_to_string(out.join(name)).unwrap();

    let html = read("index.html");
    assert!(
        html.contains(&format!("<b>{ESCAPED}</b>")) && html.contains(&format!("scene {ESCAPED}"))
    );
    assert_eq!((html.matches("<script").count(), html.matches("<panic>").count()), (1, 0));
    assert!(html.find("<b>b</b>").unwrap() < html.find("<b>a</b>").unwrap());
    assert_eq!(html.matches(" src=\"").count(), html.matches(" src=\"data:image/png").count());
    for class in ["expected", "heat", "wipe"] {
        assert_eq!(html.matches(&format!("<figure class=\"{class}\"")).count(), 1);
    }

    let xml = read("junit.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let cases = xml.descendants().filter(|node| node.has_tag_name("testcase")).map(|case| {
        (
            case.attribute("name").unwrap(),
            case.first_element_child().and_then(|it| it.attribute("type")),
        )
    });
    assert_eq!(
        cases.collect::<Vec<_>>(),
        [(NAME, Some("picture")), ("b", Some("crash")), ("a", None)]
    );
    assert_eq!(
        ["tests", "failures"].map(|key| xml.root_element().attribute(key)),
        [Some("3"), Some("2")]
    );

    let json: serde_json::Value = serde_json::from_str(&read("report.json")).unwrap();
    let first = &json["cases"][0];
    assert_eq!(
        [&first["name"], &first["status"], &first["failures"][0]["kind"]],
        [NAME, "failed", "picture"]
    );
    assert!(first["pictures"][0]["difference"]["mean"].as_f64().unwrap() > 0.1);
}
