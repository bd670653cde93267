//! A faulty object is named with its file and line, once.

use super::objects::CELLAR;
use super::*;

/// A map with a wall in its north-west corner, a sound object, and `faulty` on line 3.
fn with(faulty: &str) -> String {
    let sound = object("id='1' type='npc' x='200' y='200'", "npc=smith", "");
    tmx(
        20,
        20,
        &format!("{}<objectgroup>{sound}{faulty}</objectgroup>", strip("name='walls'", "1,1")),
    )
}

#[test]
fn each_fault_of_an_object_is_on_its_line() {
    let line = "<polyline points='0,0 16,0'/>";
    for (attributes, properties, shape, expected) in [
        ("type='spwan'", "", "", "unknown class of object `spwan` (did you mean `spawn`?)"),
        (
            "type='spawn'",
            "monstr=rat",
            "",
            "unknown property `monstr` of this spawn (did you mean `monster`?)",
        ),
        ("type='start'", "facing=1", "", "unknown property `facing`*a start has no properties"),
        ("type='spawn'", "", "", "this spawn needs the property `monster`"),
        ("type='spawn'", "monster=bat", "", "there is no monster `bat` (did you mean `rat`?)"),
        ("type='spawn'", "monster=r!t", "", "`monster` is not an id"),
        ("type='spawn'", "monster=rat patrol=beat", "", "there is no path `beat`"),
        ("type='spawn'", "monster=rat", line, "this spawn must be a point, a rectangle or a tile"),
        ("type='spawn' x='8' y='8'", "monster=rat", "", "this spawn: is in a wall"),
        ("type='spawn' x='165' y='160'", "monster=rat", "", "this spawn: its 1 m leash covers"),
        ("type='npc' x='-80' y='8'", "npc=smith", "", "this npc: is off the land's map"),
        ("type='npc' x='99999999' y='8'", "npc=smith", "", "`at` is far out of range"),
        ("type='npc'", "npc=smith facing=north", "", "`facing` must be a whole number"),
        ("type='prop'", "prop=chets", "", "there is no prop `chets` (did you mean `chest`?)"),
        ("type='door' width='1000' height='8'", "", "", "`size` of this object: must be"),
        ("type='region' width='8' height='8'", "", "", "this region needs a Name"),
        ("type='region' name='The Pit' width='8' height='8'", "", "", "`prop` is not an id"),
        ("type='region' name='pit'", "", "<point/>", "this region must be a rectangle"),
        ("type='path' name='beat'", "", "", "this path must be a polyline or a polygon"),
        ("type='path' name='beat'", "", "<polyline points='0,0'/>", "*a path needs two points"),
        ("type='path' name='beat'", "", "<polyline points='0,0 1'/>", "`points` must be pairs"),
        ("type='gate'", "twin=up", "", "this gate needs a Name"),
        ("type='gate' name='down' x='80' y='80'", "twin=up", "", "there is no gate `up`"),
        (
            "type='start' x='8' y='8'",
            "",
            "",
            "*players appear at (-9.5, -9.5), which is not open ground",
        ),
        ("template='gone.tx'", "", "", "`gone.tx` is not among the game's files"),
    ] {
        assert_fault(
            bake("", &with(&object(attributes, properties, shape))),
            &format!("a.tmx:3: {expected}"),
        );
    }
    let patrol = object("type='spawn'", "monster=rat patrol=1", "")
        .replace("'patrol'", "'patrol' type='object'");
    assert_fault(bake("", &with(&patrol)), "a.tmx:3: `patrol` names object 1, which is no path");
    let gate = object("type='gate' name='down' x='80' y='80'", "twin=up needs.item=kye", "");
    assert_fault(
        bake(CELLAR, &with(&gate)),
        "a.tmx:3: there is no item `kye` (did you mean `key`?)",
    );
}

#[test]
fn a_fault_marks_the_value_in_the_xml() {
    let yard = include_str!("yard.tmx").replace("\"rat\"", "\"bat\"");
    let report = bake("tile = 2", &yard).unwrap_err();
    insta::assert_snapshot!(report, @r#"
    error: there is no monster `bat`
      --> a.tmx:25:37
       |
    25 |     <property name="monster" value="bat"/>
       |                                     ^^^
       |
       = help: did you mean `rat`?

    the content has 1 fault
    "#);
}

#[test]
fn all_of_a_maps_faulty_objects_come_in_one_pass() {
    let objects =
        [("type='spwan'", ""), ("type='npc'", "npc=smiht"), ("type='prop'", "prop=chest hue=1")];
    let map = with(&objects.map(|(class, properties)| object(class, properties, "")).concat());
    let lines = Vec::from_iter(
        crate::brief(&bake("", &map).unwrap_err()).iter().map(|it| it[..2].to_owned()),
    );
    assert_eq!(lines, ["3:", "4:", "5:"]);
}

#[test]
fn a_fault_in_an_inherited_property_is_shown_at_the_object() {
    let template = format!("<template>{}</template>", object("type='spawn'", "monster=bat", ""));
    let loaded = bake_with(
        "",
        &with("<object template='t.tx' x='80' y='80'/>"),
        &[("t.tx", template.as_bytes())],
    );
    assert_fault(loaded, "a.tmx:3: there is no monster `bat`");
}

#[test]
fn what_is_given_twice_names_both_places() {
    let start = object("type='start' x='80' y='80'", "", "");
    assert_fault(
        bake("", &with(&start.repeat(2))),
        "a.tmx:4: the land's start is repeated*a.tmx:3",
    );
    assert_fault(
        bake("start = [0, 0]", &with(&start)),
        "a.tmx:3: the land's start is repeated*game.toml:10",
    );
    let path = object("type='path' name='beat'", "", "<polyline points='80,80 96,80'/>");
    let row = "[[path]]\nid = 'beat'\npoints = [[1, 1], [2, 2]]";
    assert_fault(bake(row, &with(&path)), "a.tmx:3: path `beat` is repeated*game.toml:11");
}

#[test]
fn a_faulty_map_causes_no_faults_in_what_names_its_objects() {
    assert_fault(bake(CELLAR, "<map"), "a.tmx:1: not XML");
    let gate = object("type='gaet' name='down' x='80' y='80'", "twin=up", "");
    assert_fault(bake(CELLAR, &with(&gate)), "a.tmx:3: unknown class");
    let far = object("type='npc' x='1590' y='8'", "npc=smith", "");
    let wide = tmx(100, 20, &format!("<objectgroup>{far}</objectgroup>"));
    assert_fault(bake("tile = 16", &wide), "game.toml:9: *must stay within 256 m");
}
