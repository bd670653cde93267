//! Joins the tables of all files into one game, and has the core check it.

use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use waystone_core::content::{self, LandKind, Table, TileKind};
use waystone_core::{
    AreaId, Content, GateId, ItemId, LandId, MonsterKindId, NpcKindId, PathId, PlayerClassId,
    Point, PropKindId, QuestId, RecipeId, SkillId, StatusId, StructureKindId, TileId, Word,
};

use crate::Report;
use crate::locate::{Document, Origin, Origins};
use crate::maps::{Assets, Baked, Baker};
use crate::read::{Read, Reader, Row, Value};
use crate::report::{Findings, Span};
use crate::tables::{File, Land, filled};
use crate::text::Text;

pub(crate) fn compile(texts: &[Text], assets: &mut Assets) -> Result<Content, Report> {
    let mut joiner = Joiner { findings: Findings::new(texts), origins: Origins::default() };
    let roots =
        texts.iter().enumerate().map(|(file, text)| parse(&mut joiner.findings, file, text));
    let roots = Vec::from_iter(roots);
    let slots = roots.iter().flatten().find_map(worn_slots).unwrap_or_default();
    let files = roots.into_iter().zip(texts).enumerate();
    let mut files =
        Vec::from_iter(files.map(|(file, (root, text))| joiner.read(file, text, root, &slots)));
    let game = joiner.join(&mut files, assets);
    let Joiner { mut findings, origins } = joiner;
    let faults = game.check();
    for fault in &faults {
        origins.report(fault, &faults, &mut findings);
    }
    findings.finish()?;
    assert!(faults.is_empty(), "a fault is held back only behind another: {faults:?}");
    Ok(game)
}

/// The number of the format that this build reads. A new key needs no new one.
const FORMAT: u32 = 1;

/// The tables to which a map adds rows that others may name.
const FROM_MAPS: [Table; 3] = [Table::Gate, Table::Path, Table::Prop];

/// The TOML in `text`, or `None` after reporting why there is none.
fn parse<'a>(findings: &mut Findings<'_>, file: usize, text: &'a Text) -> Option<Value<'a>> {
    if !findings.is_utf8(file) {
        return None;
    }
    // An editor's failed save leaves an empty file, and reloading it would empty a running world.
    if text.is_blank_on_disk {
        let help = || Some("delete it, or leave a comment in it if that is meant".into());
        findings.add(Some(Span { file, bytes: 0..0 }), "this file is empty", help);
        return None;
    }
    // Only the first syntax error is reported, because later ones mostly follow from it.
    match DeTable::parse(&text.text) {
        Ok(table) => {
            let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
            is_in_our_format(findings, file, &root).then_some(root)
        }
        Err(error) => {
            let span = Span { file, bytes: error.span().unwrap_or_default() };
            let help = || syntax_hint(&text.text, span.bytes.start).map(String::from);
            findings.add(Some(span.clone()), format_args!("not TOML: {}", error.message()), help);
            None
        }
    }
}

/// Checks the `format` key first, so that a file in another format gives one fault and not one for
/// each key.
fn is_in_our_format(findings: &mut Findings<'_>, file: usize, root: &Value<'_>) -> bool {
    let Some(value) = root.get_ref().get("format") else { return true };
    let why = match Reader::new(findings, file).read_key("format", value) {
        Some(FORMAT) => return true,
        None => return false,
        Some(0) => "there is no format 0".into(),
        Some(format) => format!("this file is in format {format}, which needs a newer Waystone"),
    };
    let help = || Some(format!("this one reads format {FORMAT}"));
    findings.add(Some(Span { file, bytes: value.span() }), why, help);
    false
}

/// The `slots` of a file's `[world]`. They are found first, since items in any file may name them.
fn worn_slots(root: &Value<'_>) -> Option<Vec<String>> {
    let slots = root.get_ref().get("world")?.get_ref().get("slots")?.get_ref().as_array()?;
    Some(slots.iter().map(|slot| slot.get_ref().as_str().unwrap_or_default().into()).collect())
}

/// A hint if the line at `offset` is prose, or holds a character that is hard to see.
fn syntax_hint(text: &str, offset: usize) -> Option<&'static str> {
    let line = text.lines().nth(text[..text.floor_char_boundary(offset)].matches('\n').count())?;
    let invisible = line.chars().find_map(|character| match character {
        '\u{a0}' | '\u{3000}' => Some("this line has a no-break or wide space; use a plain one"),
        '‘' | '’' | '“' | '”' => Some("this line has curly quotes; use straight ones"),
        '\r' => Some("lines must end in LF or CRLF, not in CR alone"),
        _ => None,
    });
    let is_prose = line.trim_start().starts_with(char::is_alphabetic) && !line.contains('=');
    invisible.or(is_prose
        .then_some("this line is plain words; start a comment with `#`, or write `key = value`"))
}

struct Joiner<'a> {
    findings: Findings<'a>,
    origins: Origins<'a>,
}

impl<'a> Joiner<'a> {
    fn read(
        &mut self,
        file: usize,
        text: &Text,
        root: Option<Value<'a>>,
        slots: &[String],
    ) -> File {
        let mut reader = Reader::new(&mut self.findings, file);
        reader.slots = slots;
        let tables = root.as_ref().and_then(|root| File::read(&mut reader, root));
        self.origins.add(file, &text.text, Document { root, repairs: reader.repairs });
        tables.filter(|file| file.format == FORMAT).unwrap_or_else(File::guess)
    }

    fn join(&mut self, files: &mut Vec<File>, assets: &mut Assets) -> Content {
        let lands = self.rows(Table::Land, files, |file| file.land.drain(..), |row| Some(row.id));
        let first_open = lands.iter().find(|land| land.kind == LandKind::Open);
        let first_open = LandId(first_open.map(|land| land.id).unwrap_or_default());
        let tiles = self.rows(Table::Tile, files, |file| file.tile.drain(..), |row| Some(row.id));
        let mut tiles = by_id(tiles, |row| TileId(row.id));
        let lands = self.lands(lands, files, &mut tiles, assets);
        let world = self.only(Table::World, files.iter_mut().map(|file| file.world.take()));
        let player = self.only(Table::Player, files.iter_mut().map(|file| file.player.take()));
        let gates = self.rows(Table::Gate, files, |file| file.gate.drain(..), |row| Some(row.id));
        let monsters =
            self.rows(Table::Monster, files, |file| file.monster.drain(..), |row| Some(row.id));
        let npcs = self.rows(Table::Npc, files, |file| file.npc.drain(..), |row| Some(row.id));
        let items = self.rows(Table::Item, files, |file| file.item.drain(..), |row| Some(row.id));
        let skills =
            self.rows(Table::Skill, files, |file| file.skill.drain(..), |row| Some(row.id));
        let quests =
            self.rows(Table::Quest, files, |file| file.quest.drain(..), |row| Some(row.id));
        let statuses =
            self.rows(Table::Status, files, |file| file.status.drain(..), |row| Some(row.id));
        let areas = self.rows(Table::Area, files, |file| file.area.drain(..), |row| Some(row.id));
        let paths = self.rows(Table::Path, files, |file| file.path.drain(..), |row| Some(row.id));
        let props = self.rows(Table::Prop, files, |file| file.prop.drain(..), |row| Some(row.id));
        let recipes =
            self.rows(Table::Recipe, files, |file| file.recipe.drain(..), |row| Some(row.id));
        let structures =
            self.rows(Table::Structure, files, |file| file.structure.drain(..), |row| Some(row.id));
        let mut game = filled!(Content {
            world: world.compile(first_open),
            player: player.into(),
            lands,
            gates: by_id(gates, |row| GateId(row.id)),
            monsters: by_id(monsters, |row| MonsterKindId(row.id)),
            npcs: by_id(npcs, |row| NpcKindId(row.id)),
            items: by_id(items, |row| ItemId(row.id)),
            skills: by_id(skills, |row| SkillId(row.id)),
            quests: by_id(quests, |row| QuestId(row.id)),
            statuses: by_id(statuses, |row| StatusId(row.id)),
            areas: by_id(areas, |row| AreaId(row.id)),
            tiles,
            paths: by_id(paths, |row| PathId(row.id)),
            props: by_id(props, |row| PropKindId(row.id)),
            recipes: by_id(recipes, |row| RecipeId(row.id)),
            structures: by_id(structures, |row| StructureKindId(row.id)),
            retired: retired(files),
        });

        let classes =
            self.rows(Table::Class, files, |file| file.class.drain(..), |row| Some(row.id));
        let classes =
            classes.into_iter().map(|row| (PlayerClassId(row.id), row.compile(&game.player)));
        game.classes = classes.collect();
        let spawns = self.rows(Table::Spawn, files, |file| file.spawn.drain(..), |_| None);
        let camps = self.rows(Table::Camps, files, |file| file.camps.drain(..), |_| None);
        let stands = self.rows(Table::NpcSpawn, files, |file| file.npc_spawn.drain(..), |_| None);
        game.spawns = spawns.into_iter().map(|row| row.compile(&game)).collect();
        game.camps = camps.into_iter().map(|row| row.compile(&game)).collect();
        game.npc_spawns = stands.into_iter().map(|row| row.compile(&game)).collect();
        let props = self.rows(Table::PropSpawn, files, |file| file.prop_spawn.drain(..), |_| None);
        game.prop_spawns = props.into_iter().map(|row| row.compile(&game)).collect();
        game.face_gates();
        game
    }

    /// Bakes each land's map, whose objects join `files` as one more.
    fn lands(
        &mut self,
        rows: Vec<Land>,
        files: &mut Vec<File>,
        tiles: &mut BTreeMap<TileId, TileKind>,
        assets: &mut Assets,
    ) -> BTreeMap<LandId, content::Land> {
        let props = files.iter().flat_map(|file| &file.prop).filter_map(|row| row.value.as_ref());
        let props = props.map(|prop| prop.id.to_string()).collect();
        let mut baker = Baker::new(&mut self.findings, assets, tiles, props);
        let maps = Vec::from_iter(rows.iter().map(|row| baker.bake(row, row.map.as_ref()?)));
        let mut lands = BTreeMap::new();
        // A land that could not be read may have had a map.
        if self.origins.short_of_rows.contains(&Table::Land) {
            self.origins.short_of_rows.extend(FROM_MAPS);
        }
        for (mut row, baked) in rows.into_iter().zip(maps) {
            if row.map.is_some() && baked.as_ref().is_none_or(|baked| !baked.is_whole) {
                self.origins.short_of_rows.extend(FROM_MAPS);
            }
            let map = baked.map(|Baked { map, file, tables, starts, .. }| {
                let mut reader = Reader::of_a_map(&mut self.findings, file);
                files.extend(File::read(&mut reader, &tables));
                self.origins
                    .add_map(file, Document { root: Some(tables), repairs: reader.repairs });
                starts.into_iter().for_each(|(start, span)| self.start(&mut row, start, span));
                map
            });
            lands.insert(LandId(row.id), row.compile(map));
        }
        lands
    }

    /// Gives `land` the start that an object marks, unless it has one.
    fn start(&mut self, land: &mut Land, start: Point, span: Span) {
        let id = land.id.to_string();
        let written = || land.start.and(self.origins.span_of(Table::Land, &id, "start"));
        match self.origins.starts.get(&id).cloned().or_else(written) {
            Some(first) => self.findings.repeated("the land's start", span, first),
            None => {
                land.start = Some(start);
                self.origins.starts.insert(id, span);
            }
        }
    }

    /// A table that at most one file may have, or its defaults.
    fn only<T: Read>(&mut self, table: Table, files: impl Iterator<Item = Option<Row<T>>>) -> T {
        let mut first = None;
        for Row { value, span, guessed } in files.flatten() {
            let origin = Origin { span, position: None, guessed };
            if self.origins.claim(table, String::new(), origin, &mut self.findings) {
                first = value;
            }
        }
        first.unwrap_or_else(T::guess)
    }

    /// A table's rows from all files, except those whose id is invalid or repeated.
    fn rows<T>(
        &mut self,
        table: Table,
        files: &mut [File],
        take: fn(&mut File) -> std::vec::Drain<'_, Row<T>>,
        id: fn(&T) -> Option<Word>,
    ) -> Vec<T> {
        let mut rows = Vec::new();
        for (position, Row { value, span, guessed }) in
            files.iter_mut().flat_map(|file| take(file).enumerate())
        {
            let Some(row) = value.filter(|row| id(row) != Some(Word::guess())) else {
                self.origins.short_of_rows.insert(table);
                continue;
            };
            let name = id(&row).map_or_else(|| rows.len().to_string(), |id| id.to_string());
            let origin = Origin { span, position: Some(position), guessed };
            if self.origins.claim(table, name, origin, &mut self.findings) {
                rows.push(row);
            }
        }
        rows
    }
}

fn by_id<T: Into<V>, K: Ord, V>(rows: Vec<T>, id: fn(&T) -> K) -> BTreeMap<K, V> {
    rows.into_iter().map(|row| (id(&row), row.into())).collect()
}

fn retired(files: &[File]) -> BTreeSet<ItemId> {
    files.iter().flat_map(|file| &file.retired).copied().map(ItemId).collect()
}
