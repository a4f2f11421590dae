//! The report as the XML that CI services show.

use super::{CaseResult, Report, Status, markup::escape};

pub(super) fn document(report: &Report) -> String {
    let totals = format!(
        r#"name="regress" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3}""#,
        report.cases.len(),
        report.count(Status::Failed),
        report.count(Status::Skipped),
        report.cases.iter().fold(0.0, |sum, case| sum + case.seconds),
    );
    let (device, driver) = (escape(&report.device), escape(&report.driver));
    let cases: String = report.cases.iter().map(test_case).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite {totals}>
    <properties>
      <property name="device" value="{device}"/>
      <property name="driver" value="{driver}"/>
    </properties>
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn test_case(case: &CaseResult) -> String {
    let mut inner = String::new();
    // Many readers take only one failure for each case.
    if let Some(first) = case.failures.first() {
        let all: Vec<_> = case.failures.iter().map(|failure| escape(&failure.message)).collect();
        inner += &format!(
            r#"<failure type="{}" message="{}">{}</failure>"#,
            first.kind,
            all[0],
            all.join("\n")
        );
    }
    if let Some(file) = &case.needs {
        inner += &format!(r#"<skipped message="needs asset pack: {}"/>"#, escape(file));
    }
    if !case.output.is_empty() {
        inner += &format!("<system-err>{}</system-err>", escape(&case.output));
    }
    format!(
        "    <testcase classname=\"regress\" name=\"{}\" time=\"{:.3}\">{inner}</testcase>\n",
        escape(&case.name),
        case.seconds
    )
}
