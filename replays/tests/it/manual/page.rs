//! Reads as much of Markdown as the manual's tests need.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub(super) struct Page {
    pub(super) path: PathBuf,
    /// The lines outside its blocks.
    pub(super) prose: Vec<String>,
    pub(super) blocks: Vec<Block>,
}

/// A fenced block.
pub(super) struct Block {
    pub(super) kind: String,
    /// The file that the reader adds it to, if its lead-in ends in that name and a colon.
    pub(super) file: Option<String>,
    pub(super) text: String,
}

impl Page {
    pub(super) fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_else(|why| panic!("{path:?}: {why}"));
        Self::parse(path, &text)
    }

    pub(super) fn parse(path: &Path, text: &str) -> Self {
        let mut page = Self { path: path.into(), prose: Vec::new(), blocks: Vec::new() };
        let (mut lines, mut lead_in) = (text.lines(), "");
        while let Some(line) = lines.next() {
            if let Some(kind) = line.trim_start().strip_prefix("```") {
                let inside = lines.by_ref().take_while(|line| line.trim() != "```");
                let text = String::from_iter(inside.flat_map(|line| [line, "\n"]));
                let file = lead_in.strip_suffix("`:").and_then(|it| it.rsplit('`').next());
                page.blocks.push(Block { kind: kind.into(), file: file.map(String::from), text });
                lead_in = "";
            } else if !line.is_empty() {
                page.prose.push(line.into());
                lead_in = line;
            }
        }
        page
    }

    pub(super) fn named(name: &str) -> Self {
        Self::read(&Path::new(ROOT).join("docs").join(name))
    }

    /// The README, and then each page of `docs/`.
    pub(super) fn all() -> Vec<Self> {
        let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
        let docs = docs.map(|entry| entry.unwrap().path());
        let docs = docs.filter(|path| path.extension().is_some_and(|end| end == "md"));
        let paths = [Path::new(ROOT).join("README.md")].into_iter().chain(docs);
        paths.map(|path| Self::read(&path)).collect()
    }

    pub(super) fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    pub(super) fn blocks_of(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |it| it.kind == kind).map(|it| it.text.as_str())
    }

    /// Where its relative links and images lead.
    pub(super) fn links(&self) -> impl Iterator<Item = &str> {
        let rests = self.prose.iter().flat_map(|line| line.split("](").skip(1));
        let targets = rests.filter_map(|rest| rest.split([')', ' ']).next());
        targets.filter(|target| !target.contains(':'))
    }

    /// The anchors of its headings, as GitHub makes them.
    pub(super) fn anchors(&self) -> BTreeSet<String> {
        let mut anchors = BTreeSet::new();
        for heading in self.prose.iter().filter(|line| line.starts_with('#')) {
            let plain = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            let plain = plain.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "");
            let (mut anchor, mut repeats) = (plain.clone(), 0);
            while !anchors.insert(anchor) {
                repeats += 1;
                anchor = format!("{plain}-{repeats}");
            }
        }
        anchors
    }

    /// The folder of `content/examples` that its commands give as `--content`.
    pub(super) fn example_game(&self) -> Option<PathBuf> {
        let (_, rest) =
            self.blocks_of("sh").find_map(|it| it.split_once("--content content/examples/"))?;
        Some(Path::new(ROOT).join("content/examples").join(rest.split_whitespace().next()?))
    }
}
