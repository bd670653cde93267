//! Line plots, in SVG.

use super::html::{Html, class, join, tag, tag_with};
use crate::playtest::figure;

const SIZE: [f64; 2] = [480.0, 250.0];
/// Left, top, right and bottom.
const MARGINS: [f64; 4] = [52.0, 10.0, 14.0, 40.0];
/// These stay apart for those who confuse red and green.
const COLOURS: [&str; 8] =
    ["#2f7fc1", "#e08a1e", "#1f9e78", "#c9569b", "#8a6fd1", "#c4472b", "#6f7c85", "#9a9a1f"];

pub(super) struct Series {
    pub(super) name: String,
    pub(super) points: Vec<[f64; 2]>,
    /// The outline of a band round it, if any.
    pub(super) band: Vec<[f64; 2]>,
    pub(super) is_dashed: bool,
}

/// Both axes start at zero, unless a value is below it.
pub(super) fn plot(title: &str, [across, up]: [&str; 2], series: &[Series]) -> Html {
    let all = || series.iter().flat_map(|it| it.points.iter().chain(&it.band));
    if all().next().is_none() {
        return Html::default();
    }
    let axes = [0, 1].map(|axis| Axis::over(all().map(|point| point[axis])));
    let [left, top, right, bottom] =
        [MARGINS[0], MARGINS[1], SIZE[0] - MARGINS[2], SIZE[1] - MARGINS[3]];
    let (x, y) = (
        |it| left + axes[0].share(it) * (right - left),
        |it| bottom - axes[1].share(it) * (bottom - top),
    );
    let path = |points: &[[f64; 2]]| {
        String::from_iter(points.iter().map(|it| format!("{:.1},{:.1} ", x(it[0]), y(it[1]))))
    };
    let text = |[x, y]: [f64; 2], anchor: &str, words: &str| {
        tag_with("text", &[("x", &x.round()), ("y", &y.round()), ("text-anchor", &anchor)], words)
    };
    let grid = axes[1].marks().map(|mark| {
        let line = path(&[[axes[0].low, mark], [axes[0].high, mark]]);
        join([
            tag_with("polyline", &[("class", &"grid"), ("points", &line)], ""),
            text([left - 6.0, y(mark) + 4.0], "end", &short(mark)),
        ])
    });
    let marks = axes[0].marks().map(|mark| text([x(mark), bottom + 16.0], "middle", &short(mark)));
    let titles = [
        text([(left + right) / 2.0, SIZE[1] - 4.0], "middle", across),
        tag_with(
            "g",
            &[("transform", &"rotate(-90)")],
            text([-(top + bottom) / 2.0, 11.0], "middle", up),
        ),
    ];
    let coloured = || series.iter().zip(COLOURS.iter().cycle());
    let lines = coloured().map(|(it, colour)| {
        let dashes = if it.is_dashed { "5 4" } else { "none" };
        // A lone point is drawn as a dot.
        let points = path(&it.points).repeat(if it.points.len() == 1 { 2 } else { 1 });
        let attributes = [
            ("class", &"line" as _),
            ("stroke", colour as _),
            ("stroke-dasharray", &dashes as _),
            ("points", &points as _),
        ];
        join([
            tag_with(
                "polygon",
                &[("class", &"band"), ("fill", colour), ("points", &path(&it.band))],
                "",
            ),
            tag_with("polyline", &attributes, tag("title", &it.name)),
        ])
    });
    let key = coloured().map(|(it, colour)| {
        let style =
            format!("border-top: 3px {} {colour}", if it.is_dashed { "dashed" } else { "solid" });
        tag("span", join([tag_with("i", &[("style", &style)], ""), Html::from(&it.name)]))
    });
    let inside: Html = grid.chain(marks).chain(titles).chain(lines).collect();
    let frame = format!("0 0 {} {}", SIZE[0], SIZE[1]);
    let picture =
        tag_with("svg", &[("viewBox", &frame), ("role", &"img"), ("aria-label", &title)], inside);
    tag(
        "figure",
        join([tag("figcaption", title), picture, class("div", "key", key.collect::<Html>())]),
    )
}

struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// Its marks are 1, 2 or 5 times a power of ten apart.
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) =
            values.fold((0.0_f64, 0.0_f64), |(low, high), it| (low.min(it), high.max(it)));
        let high = if high - low > 1e-9 { high } else { 1.0 };
        let power = 10_f64.powf(((high - low) / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|it| (high - low) / (it * power) <= 6.0)
            .unwrap_or(10.0)
            * power;
        Self {
            low: (low / step + 1e-9).floor() * step,
            high: (high / step - 1e-9).ceil() * step,
            step,
        }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn marks(&self) -> impl Iterator<Item = f64> {
        (0..=((self.high - self.low) / self.step).round() as u32)
            .map(|index| self.low + f64::from(index) * self.step)
    }
}

fn short(value: f64) -> String {
    let (scale, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|it| value.abs() >= it.0)
        .unwrap_or((1.0, ""));
    let digits = figure(value / scale);
    format!(
        "{}{suffix}",
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            &digits
        }
    )
}
