//! Results as JUnit XML, which CI services show.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::case::Case;

pub(super) fn report(cases: &[Case]) -> io::Result<Vec<u8>> {
    let failed = cases.iter().filter(|case| !case.failures.is_empty()).count();
    let (tests, failures) = (cases.len().to_string(), failed.to_string());
    let counts = [("name", "scenarios"), ("tests", &tests), ("failures", &failures)];
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(counts).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(counts);
        suite
            .write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case)))
            .map(drop)
    })?;
    Ok(xml.into_inner())
}

fn write_case(xml: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let time = format!("{:.3}", case.seconds);
    let element = xml.create_element("testcase");
    let element = element.with_attributes([
        ("classname", "scenarios"),
        ("name", &legal(&case.scenario)),
        ("time", &time),
    ]);
    let Some(first) = case.failures.first() else { return element.write_empty().map(drop) };
    let all = Vec::from_iter(case.failures.iter().map(ToString::to_string)).join("\n");
    let (all, message) = (legal(&all), legal(&first.expected));
    let failure = |xml: &mut Writer<Vec<u8>>| {
        let failure = xml.create_element("failure").with_attribute(("message", &*message));
        failure.write_text_content(BytesText::new(&all)).map(drop)
    };
    element.write_inner_content(failure).map(drop)
}

/// Control characters are gone already, and XML forbids only these beside.
fn legal(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
