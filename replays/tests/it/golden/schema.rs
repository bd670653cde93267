//! Reads every golden replay with nothing but `docs/journal.md` and `docs/schema.md`. It shares no
//! code with Waystone's reader, so it shows that those pages are true and whole.

use std::fs;
use std::sync::LazyLock;

use zstd::bulk::Decompressor;

use super::notation::{SCHEMA, Type};
use super::replays;

/// An intent goes in the columns of its record, and the realm mails none, so neither is encoded.
const NEVER_STORED: [&str; 2] = ["Input::Intent", "ZoneInput::Intent"];

type Outcome<T = ()> = Result<T, String>;

static READ: LazyLock<Reader> = LazyLock::new(|| {
    let mut reader = Reader { met: vec![false; SCHEMA.declarations.len()], faults: Vec::new() };
    for path in replays() {
        let is_torn = path.ends_with("torn.replay");
        if let Err(fault) = reader.journal(&fs::read(&path).unwrap(), is_torn) {
            reader.faults.push(format!("{}: {fault}", path.display()));
        }
    }
    reader
});

struct Reader {
    /// Whether some replay has held each of the schema's declarations.
    met: Vec<bool>,
    faults: Vec<String>,
}

impl Reader {
    fn journal(&mut self, mut bytes: &[u8], is_torn: bool) -> Outcome {
        let (keyframe, input) = match take(&mut bytes, 32)?[10] {
            0 => ("RealmKeyframe", "Input"),
            _ => ("ZoneKeyframe", "ZoneInput"),
        };
        let (mut last_keyframe, mut parts) = (Vec::new(), Vec::new());
        while let Ok((kind, length, frame)) = record(&mut bytes) {
            let declared = SCHEMA.declarations.get(&format!("record {kind}"));
            self.met[*declared.ok_or_else(|| format!("no record is of kind {kind}"))?] = true;
            parts.push((frame, length));
            if kind == 6 {
                continue;
            }
            let dictionary: &[u8] = if kind == 5 { &last_keyframe } else { &[] };
            let body = unpack(&std::mem::take(&mut parts), dictionary)?;
            let mut rest = body.as_slice();
            let outcome = match kind {
                1 => self.named("ContentRecord", &mut rest),
                2 | 5 => self.named(keyframe, &mut rest),
                3 => self.ticks(input, &mut rest),
                128 => self.named("Clock", &mut rest),
                129 => self.named("Focus", &mut rest),
                _ => Ok(()),
            };
            outcome.and_then(|()| spent(rest)).map_err(|why| format!("kind {kind}: {why}"))?;
            if matches!(kind, 2 | 5) {
                last_keyframe = body;
            }
        }
        if is_torn { Ok(()) } else { spent(bytes) }
    }

    fn ticks(&mut self, input: &str, bytes: &mut &[u8]) -> Outcome {
        let mut head = *bytes;
        self.named("TicksHead", bytes)?;
        let (ticks, has_hashes) = (count(&mut head)?, flag(&mut head)?);
        if has_hashes {
            number(&mut head)?;
        }
        let mut columns: [&[u8]; 6] = [&[]; 6];
        for column in &mut columns {
            *column = take(bytes, count(&mut head)?)?;
        }
        let [counts, tags, players, headings, others, hashes] = &mut columns;
        for _ in 0..ticks {
            for &tag in take(tags, count(counts)?)? {
                if tag == 8 {
                    self.named(input, others)?;
                } else {
                    number(players)?;
                    take(headings, 2)?;
                }
            }
            take(hashes, if has_hashes { 4 } else { 0 })?;
        }
        columns.into_iter().try_for_each(spent)
    }

    fn named(&mut self, name: &str, bytes: &mut &[u8]) -> Outcome {
        let defined = SCHEMA.types.get(name).ok_or_else(|| format!("{name} is not defined"))?;
        self.value(defined, bytes).map_err(|why| format!("{name}: {why}"))
    }

    fn value(&mut self, of: &Type, bytes: &mut &[u8]) -> Outcome {
        match of {
            Type::Byte => take(bytes, 1).map(drop),
            Type::Bool => flag(bytes).map(drop),
            Type::Number(bits) => {
                require(number(bytes)?.leading_zeros() >= 128 - *bits, "a number is too large")
            }
            Type::Text => {
                let length = count(bytes)?;
                require(std::str::from_utf8(take(bytes, length)?).is_ok(), "a text is not UTF-8")
            }
            Type::Named(name) => self.named(name, bytes),
            Type::Option(inner) => self.repeated(inner, flag(bytes)?.into(), bytes),
            Type::List(item) => self.repeated(item, count(bytes)?, bytes),
            Type::Array(item, length) => self.repeated(item, *length, bytes),
            Type::Tuple(fields) => fields.iter().try_for_each(|field| self.value(field, bytes)),
            Type::Tagged(fields) => self.tagged(fields, bytes),
            Type::Enum(variants) => {
                self.value(variants.get(count(bytes)?).ok_or("an unknown variant")?, bytes)
            }
            Type::Declared(declaration, inner) => {
                self.met[*declaration] = true;
                self.value(inner, bytes)
            }
        }
    }

    fn repeated(&mut self, item: &Type, times: usize, bytes: &mut &[u8]) -> Outcome {
        (0..times).try_for_each(|_| self.value(item, bytes))
    }

    fn tagged(&mut self, fields: &[(u8, Type)], bytes: &mut &[u8]) -> Outcome {
        let mut left = count(bytes)?;
        for (tag, field) in fields {
            if left > 0 && bytes.first() == Some(tag) {
                take(bytes, 1)?;
                self.value(field, bytes)?;
                left -= 1;
            } else if let Some(variant) = default_variant(field) {
                self.met[variant] = true;
            }
        }
        require(left == 0, "a field is unknown, or out of order")
    }
}

/// The declaration of the variant that a field stores by being left out, if it is such an enum.
fn default_variant(field: &Type) -> Option<usize> {
    let Type::Declared(_, field) = field else { return None };
    let Type::Named(name) = **field else { return None };
    let Type::Enum(variants) = SCHEMA.types.get(name)? else { return None };
    let Type::Declared(first, fields) = variants.first()? else { return None };
    matches!(&**fields, Type::Tuple(fields) if fields.is_empty()).then_some(*first)
}

/// Takes a whole record or nothing. It gives its kind, the length of its body, and its frame.
fn record<'a>(bytes: &mut &'a [u8]) -> Outcome<(u8, usize, &'a [u8])> {
    let mut rest = *bytes;
    let head = take(&mut rest, 23)?;
    let frame = take(&mut rest, little_endian(&head[3..7]) as usize)?;
    take(&mut rest, 9)?;
    *bytes = rest;
    Ok((head[1], little_endian(&head[7..11]) as usize, frame))
}

/// The body that these frames make, each of which has the length beside it.
fn unpack(parts: &[(&[u8], usize)], dictionary: &[u8]) -> Outcome<Vec<u8>> {
    let mut zstd = Decompressor::with_dictionary(dictionary).map_err(|it| it.to_string())?;
    let mut body = Vec::new();
    for &(frame, length) in parts.iter().filter(|part| part.1 > 0) {
        body.extend(zstd.decompress(frame, length).map_err(|it| it.to_string())?);
    }
    Ok(body)
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Outcome<&'a [u8]> {
    let (taken, rest) = bytes.split_at_checked(length).ok_or("the bytes end too soon")?;
    *bytes = rest;
    Ok(taken)
}

fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |sum, &byte| (sum << 8) | u128::from(byte))
}

fn number(bytes: &mut &[u8]) -> Outcome<u128> {
    match take(bytes, 1)?[0] {
        small @ 0..=250 => Ok(small.into()),
        255 => Err("no number begins with ff".into()),
        width => take(bytes, 2_usize << (width - 251)).map(little_endian),
    }
}

fn count(bytes: &mut &[u8]) -> Outcome<usize> {
    usize::try_from(number(bytes)?).map_err(|it| it.to_string())
}

fn flag(bytes: &mut &[u8]) -> Outcome<bool> {
    let byte = take(bytes, 1)?[0];
    require(byte <= 1, "a bool or an option is neither 0 nor 1").map(|()| byte == 1)
}

fn spent(bytes: &[u8]) -> Outcome {
    require(bytes.is_empty(), "bytes are left over")
}

fn require(holds: bool, fault: &str) -> Outcome {
    if holds { Ok(()) } else { Err(fault.into()) }
}

#[test]
fn the_manual_is_enough_to_read_every_golden_replay() {
    assert!(READ.faults.is_empty(), "docs/schema.md does not describe {:#?}", READ.faults);
}

#[test]
fn all_that_the_schema_declares_is_in_some_golden_replay() {
    let unmet = SCHEMA.declarations.iter().filter(|&(_, &declaration)| !READ.met[declaration]);
    let unmet = Vec::from_iter(unmet.map(|(name, _)| name.as_str()));
    assert_eq!(unmet, NEVER_STORED, "what no golden replay holds, and what is exempt");
}
