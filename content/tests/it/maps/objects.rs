//! An object gives the game that its row in TOML would.

use super::*;

/// A second land, whose gate leads to `down`.
pub(super) const CELLAR: &str =
    "[[land]]\nid = 'cellar'\n[[gate]]\nid = 'up'\nland = 'cellar'\nat = [9, 9]\ntwin = 'down'\n";

/// `rows` is TOML, with `;` between lines.
#[track_caller]
fn assert_is(map: &str, files: &[(&str, &[u8])], rows: &str) {
    let [drawn, written] = [bake_with("", map, files), bake(&rows.replace("; ", "\n"), &field(""))]
        .map(|game| game.unwrap());
    let placed = |game: &Content| {
        format!(
            "{:?}",
            (&game.spawns, &game.npc_spawns, &game.prop_spawns, &game.paths, &game.props)
        )
    };
    assert_eq!(placed(&drawn), placed(&written));
    assert_eq!(drawn.hash(), written.hash());
}

#[test]
fn spawns_npcs_and_the_start_stand_at_their_objects_middles() {
    let objects = [
        object("type='Spawn' x='40' y='24'", "Monster=rat", "<point/>"),
        object(
            "type='spawn' x='256' y='256' width='32' height='16'",
            "monster=rat patrol=",
            "<ellipse/>",
        ),
        object("class='npc' name='Old Tom' x='160.5' y='200'", "npc=smith facing=90", ""),
        object("type='start' x='176' y='160'", "", "<point/>"),
        object("name='a note' x='1' y='1'", "colour=red", "<text>Hello &amp; welcome</text>"),
    ];
    let rows = "start = [1, 0]; [[spawn]]; monster = 'rat'; at = [-7.5, -8.5]; [[spawn]]; monster = 'rat'; \
        at = [7, 6.5]; [[npc_spawn]]; npc = 'smith'; at = [0.031, 2.5]; yaw = 90";
    assert_is(&field(&objects.concat()), &[], rows);
}

#[test]
fn a_prop_takes_its_size_from_a_rectangle_and_its_label_from_its_name() {
    let objects = [
        object("type='prop' name='left' x='32' y='32'", "prop=chest facing=90", "<point/>"),
        object("type='prop' name='A chest' x='64' y='64' width='48' height='16'", "prop=chest", ""),
        object(
            "type='prop' name='x' x='64' y='96' width='48' height='16'",
            "prop=chest facing=270 label=y",
            "",
        ),
    ];
    let rows = "[[prop_spawn]]; prop = 'chest'; at = [-8, -8]; facing = 90; label = 'left'; \
        [[prop_spawn]]; prop = 'chest'; at = [-4.5, -5.5]; size = [3, 1]; \
        [[prop_spawn]]; prop = 'chest'; at = [-4.5, -3.5]; size = [1, 3]; facing = 270; label = 'y'";
    assert_is(&field(&objects.concat()), &[], rows);
}

#[test]
fn a_door_covers_its_rectangle_and_faces_across_its_thin_side() {
    let built_in = "[[prop]]; id = 'door'; door = true; use = {}; [[prop_spawn]]; prop = 'door'; size = [2, 0.5]";
    for (shape, rest) in [
        ("width='32' height='8'", "at = [-5, -5.75]"),
        ("width='8' height='32'", "at = [-5.75, -5]; facing = 90"),
        ("width='32' height='8' rotation='90'", "at = [-6.25, -5]; facing = 270"),
        ("width='8' height='32' rotation='-90'", "at = [-5, -6.25]; facing = 180"),
    ] {
        let door = object(&format!("type='door' x='64' y='64' {shape}"), "", "");
        assert_is(&field(&door), &[], &format!("{built_in}; {rest}"));
    }
    let own = "[[prop]]\nid = 'door'\ndoor = true\nopen = true";
    let game = bake(own, &field(&object("type='door' x='64' y='64'", "", "<point/>"))).unwrap();
    assert!(game.props[&game.prop_spawns[0].prop].starts_open);
}

#[test]
fn a_region_needs_no_row() {
    let region = object("type='region' name='pit' x='0' y='0' width='64' height='32'", "", "");
    let spawn = "[[prop_spawn]]; prop = 'pit'; at = [-8, -9]; size = [4, 2]";
    let rows = format!("[[prop]]; id = 'pit'; look.shape = 'none'; {spawn}; {spawn}");
    assert_is(&field(&region.repeat(2)), &[], &rows);
}

#[test]
fn a_spawn_patrols_a_path_by_its_name_or_by_reference() {
    let spawn =
        |patrol| object("type='spawn' x='16' y='16'", &format!("monster=rat patrol={patrol}"), "");
    let objects = [
        spawn("beat"),
        spawn("7").replace("name='patrol'", "name='patrol' type='object'"),
        object("id='6' type='path' name='beat' x='16' y='16'", "", "<polyline points='0,0 32,0'/>"),
        object(
            "id='7' type='path' x='48' y='16' rotation='90'",
            "",
            "<polygon points='0,0 16,0 16,8'/>",
        ),
    ];
    let spawn = "[[spawn]]; monster = 'rat'; at = [-9, -9]; patrol";
    let rows = format!(
        "{spawn} = 'beat'; {spawn} = 'yard-7'; [[path]]; id = 'beat'; points = [[-9, -9], [-7, -9]]; \
        [[path]]; id = 'yard-7'; points = [[-7, -9], [-7, -8], [-7.5, -8]]; loops = true"
    );
    assert_is(&field(&objects.concat()), &[], &rows);
}

#[test]
fn a_gates_needs_may_be_dotted_flat_or_a_custom_class() {
    let gate = "[[gate]]\nid = 'down'\nland = 'yard'\nat = [0, -5]\ntwin = 'up'\nfacing = 90\n\
        needs = { item = 'key', level = 3 }";
    let written = bake(&format!("{CELLAR}{gate}"), &field("")).unwrap();
    let gate = |needs| {
        object("type='gate' name='down' x='160' y='80'", &format!("twin=up facing=90 {needs}"), "")
    };
    let class = "<property name='needs' type='class' propertytype='Needs'><properties>\
        <property name='item' value='key'/><property name='level' type='int' value='3'/></properties></property>";
    let nested = gate("").replace("</properties>", &format!("{class}</properties>"));
    for object in [gate("needs.item=key needs.level=3"), gate("item=key level=3"), nested] {
        assert_eq!(bake(CELLAR, &field(&object)).unwrap().gates, written.gates);
    }
}

#[test]
fn offsets_and_rotation_move_an_object() {
    let npc =
        object("type='npc' x='100' y='100' width='64' height='0' rotation='30'", "npc=smith", "");
    let body = format!(
        "<group offsetx='50' offsety='-4'><objectgroup offsetx='10'>{npc}</objectgroup></group>"
    );
    assert_is(
        &tmx(20, 20, &body),
        &[],
        "[[npc_spawn]]; npc = 'smith'; at = [1.732, -3]; yaw = -30",
    );
}

#[test]
fn a_tile_object_hangs_from_its_tilesets_anchor_and_takes_its_tiles_class() {
    let tile = "<tile id='2' type='prop'><properties><property name='prop' value='chest'/></properties></tile>";
    for (alignment, size, place) in [
        ("", "width='32' height='32'", "[-5, -7]"),
        ("", "", "[-5.5, -6.5]"),
        ("objectalignment='center'", "width='32' height='32'", "[-6, -6]"),
        ("objectalignment='topright'", "width='32' height='32'", "[-7, -5]"),
    ] {
        let body = format!(
            "<tileset firstgid='5' tilewidth='16' tileheight='16' {alignment}>{tile}</tileset>\
            <objectgroup><object gid='2147483655' x='64' y='64' {size}/><object gid='5'/></objectgroup>"
        );
        assert_is(
            &tmx(20, 20, &body),
            &[],
            &format!("[[prop_spawn]]; prop = 'chest'; at = {place}"),
        );
    }
}

#[test]
fn an_object_inherits_from_its_template_whatever_it_does_not_set() {
    let template = format!(
        "<template><tileset firstgid='1' source='../b.tsx'/>{}</template>",
        object("gid='1' name='tom' width='32' height='32'", "facing=90", "")
    );
    let tileset = "<tileset><tile id='0' type='npc'><properties><property name='npc' value='smith'/>\
        <property name='facing' value='1'/></properties></tile></tileset>";
    let objects = [
        "<object template='t/npc.tx' x='64' y='64'/>".into(),
        object("template='t/npc.tx' x='64' y='64' width='64'", "facing=180", ""),
    ];
    let rows = "[[npc_spawn]]; npc = 'smith'; at = [-5, -7]; yaw = 90; [[npc_spawn]]; npc = 'smith'; at = [-4, -7]; yaw = 180";
    let files = [("t/npc.tx", template.as_bytes()), ("b.tsx", tileset.as_bytes())];
    assert_is(&field(&objects.concat()), &files, rows);
}
