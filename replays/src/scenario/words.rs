//! Splits a scenario into lines and words, and reads numbers from them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use waystone_content::Diagnostic;
use waystone_core::{Angle, Length, Point, TICK_MS, Word};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// No scenario runs for longer than a day.
pub(super) const MOST_TICKS: u64 = 1_728_000;

/// What is left of one line. Commas count as spaces, and `#` starts a comment where a word would.
#[derive(Clone)]
pub(super) struct Words<'a> {
    line: &'a str,
    /// Where in the file the line starts.
    start: usize,
    /// The bytes of the line that the last word took.
    last: Range<usize>,
    /// Whether `health>=5` is three words.
    splits_at_signs: bool,
}

/// The lines that have words, and where a game's TOML starts if a line `game` ends them.
pub(super) fn lines(text: &str) -> (Vec<Words<'_>>, Option<usize>) {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let words = Words { line: line.trim_end(), start, last: 0..0, splits_at_signs: false };
        start += line.len();
        let mut heading = words.clone();
        if heading.eat("game") && heading.peek().is_none() {
            return (lines, Some(start));
        }
        lines.extend(words.peek().map(|_| words));
    }
    (lines, None)
}

impl<'a> Words<'a> {
    pub(super) fn peek(&self) -> Option<&'a str> {
        self.clone().take()
    }

    /// Takes the next word if it is `keyword`, in any case.
    pub(super) fn eat(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|word| word.eq_ignore_ascii_case(keyword)) && self.take().is_some()
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Parsed<()> {
        let word = self.word(&format!("`{keyword}`"))?;
        let wrong = || Err(self.error(format!("`{keyword}` should be here")));
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { wrong() }
    }

    /// The next word, which should be `what`.
    pub(super) fn word(&mut self, what: &str) -> Parsed<&'a str> {
        self.take().ok_or_else(|| self.error(format!("{what} should follow this")))
    }

    /// The rest of the line, as it was written.
    pub(super) fn text(&mut self) -> String {
        let text = self.line[self.last.end..].trim_start();
        self.last.end = self.line.len();
        text.into()
    }

    /// Text in double quotes, straight or curly.
    pub(super) fn quoted(&mut self) -> Parsed<&'a str> {
        const QUOTES: [char; 3] = ['"', '“', '”'];
        let rest = self.line[self.last.end..].trim_start();
        let Some((text, after)) =
            rest.strip_prefix(QUOTES).and_then(|rest| rest.split_once(QUOTES))
        else {
            return Err(self.error("words between double quotes should follow this"));
        };
        self.last = self.line.len() - rest.len()..self.line.len() - after.len();
        Ok(text)
    }

    /// From here on, a comparison needs no spaces round it.
    pub(super) fn split_at_signs(&mut self) {
        self.splits_at_signs = true;
    }

    pub(super) fn finish(&mut self) -> Parsed<()> {
        self.take().map_or(Ok(()), |word| Err(self.error(format!("`{word}` is one word too many"))))
    }

    /// A diagnostic at the last word.
    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.start + self.last.start..self.start + self.last.end, message)
    }

    /// The bytes of the file that the line takes.
    pub(super) fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.line.len()
    }

    /// The value paired with the next word in `choices`. An exact match wins over one in another
    /// case.
    pub(super) fn choose<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Parsed<T> {
        let word = self.word(what)?;
        let exact = choices.iter().find(|(name, _)| *name == word);
        let found = exact.or(choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)));
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|&(name, _)| name));
            self.error(format!("`{word}` is not {what}")).among(word, &names)
        })
    }

    /// One of `names`, which may repeat.
    pub(super) fn among(&mut self, what: &str, names: impl Iterator<Item = Word>) -> Parsed<Word> {
        self.id(what, &BTreeMap::from_iter(names.map(|name| (name, ()))))
    }

    /// One of the ids of a table.
    pub(super) fn id<K: Copy + Ord + Display + FromStr, V>(
        &mut self,
        what: &str,
        table: &BTreeMap<K, V>,
    ) -> Parsed<K> {
        if let Some(id) =
            self.peek().and_then(|word| word.parse().ok()).filter(|id| table.contains_key(id))
        {
            self.take();
            return Ok(id);
        }
        let names = Vec::from_iter(table.keys().map(K::to_string));
        self.choose(
            what,
            &Vec::from_iter(names.iter().map(String::as_str).zip(table.keys().copied())),
        )
    }

    pub(super) fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        range: RangeInclusive<T>,
    ) -> Parsed<T> {
        let word = self.word("a number")?;
        let whole =
            word.split_once('.').filter(|(_, tail)| tail.bytes().all(|digit| digit == b'0'));
        let number = whole.map_or(word, |(whole, _)| whole).replace('\u{2212}', "-").parse().ok();
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(format!(
                "`{word}` is not a number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    pub(super) fn is_at_number(&self) -> bool {
        self.peek().is_some_and(|word| {
            word.replace('\u{2212}', "-").parse::<f64>().is_ok_and(f64::is_finite)
        })
    }

    /// A count, if a number comes next.
    pub(super) fn count(&mut self) -> Parsed<Option<u32>> {
        self.is_at_number().then(|| self.number(1..=u32::MAX)).transpose()
    }

    /// Metres east and south of the middle.
    pub(super) fn point(&mut self) -> Parsed<Point> {
        let mut millimetres = || Ok((self.number(-256.0..=256.0_f64)? * 1e3).round() as i32);
        Ok(Point::millimetres(millimetres()?, millimetres()?))
    }

    /// As [`Self::point`], but not rounded to millimetres.
    pub(super) fn exact_point(&mut self) -> Parsed<Point> {
        let mut length =
            || Ok(Length::from_bits((self.number(-256.0..=256.0_f64)? * 65_536.0).round() as i32));
        Ok(Point { x: length()?, z: length()? })
    }

    pub(super) fn base64(&mut self) -> Parsed<Vec<u8>> {
        let bytes = BASE64_STANDARD.decode(self.word("some base64")?);
        bytes.map_err(|why| {
            self.error(format!("this was written by `branch`, and has been changed: {why}"))
        })
    }

    pub(super) fn heading(&mut self) -> Parsed<Angle> {
        if self.is_at_number() {
            let degrees = self.number(-360.0..=360.0_f64)?;
            return Ok(Angle((degrees * 65_536.0 / 360.0).round() as i32 as u16));
        }
        let ways = [("south", 0), ("east", 90), ("north", 180), ("west", 270)];
        self.choose("a direction or a number of degrees", &ways).map(Angle::degrees)
    }

    /// A tick, or a time with its unit. With `+` it counts from `previous`.
    pub(super) fn time(&mut self, previous: Option<u64>) -> Parsed<u64> {
        let word = self.word("a time")?;
        let (base, time) = word.strip_prefix('+').map_or((Some(0), word), |time| (previous, time));
        let base = base.ok_or_else(|| {
            self.error("a time with `+` cannot follow a `then` line; use `then NAME wait`")
        })?;
        let (number, unit) = time.split_at(time.find(char::is_alphabetic).unwrap_or(time.len()));
        let millis = match &*unit.to_ascii_lowercase() {
            "" => number.parse::<u32>().ok().map(|ticks| f64::from(ticks) * f64::from(TICK_MS)),
            "ms" => number.parse().ok(),
            "s" => number.parse().ok().map(|seconds: f64| seconds * 1e3),
            "m" => number.parse().ok().map(|minutes: f64| minutes * 6e4),
            _ => None,
        };
        let millis = millis.filter(|&millis| millis >= 0.0).ok_or_else(|| {
            self.error(format!(
                "`{word}` is not a time, such as 40 (a tick), 300ms, 1.5s, 2m or +1s"
            ))
        })?;
        let tick = (millis.round() as u64).div_ceil(TICK_MS.into()).saturating_add(base);
        if tick > MOST_TICKS {
            Err(self.error("a scenario may last a day at most"))
        } else {
            Ok(tick)
        }
    }

    fn take(&mut self) -> Option<&'a str> {
        let is_gap = |character: char| character.is_whitespace() || character == ',';
        let rest = self.line[self.last.end..].trim_start_matches(is_gap);
        let word =
            rest.split(is_gap).next().filter(|word| !word.is_empty() && !word.starts_with('#'))?;
        let is_sign = |character: char| self.splits_at_signs && "<>=!≠≤≥".contains(character);
        let word = word.split(|it| is_sign(it) != word.starts_with(is_sign)).next()?;
        let start = self.line.len() - rest.len();
        self.last = start..start + word.len();
        Some(word)
    }
}
