use waystone_core::Length;
use waystone_core::content::PropShape::*;

use super::*;
use crate::land::tests::{HOUSE, mapped};

/// The box round all that is drawn of a shape, which is 2 m tall on ground 3 m east by 1 m south.
fn extent(shape: PropShape, yaw: Angle, open: f32) -> Bounds {
    let (island, mut look, mut mesh) = (mapped(HOUSE, 0), PropLook::default(), Mesh::default());
    (look.shape, look.height) = (shape, Some(Length::metres(2)));
    let rect = Rect::placed(Point::MIDDLE, Point::metres(3, 1), Angle::default());
    Piece { look, rect, yaw, open }.draw(&mut mesh, Ground(&island));
    let floor = Ground(&island).at(Vec2::ZERO);
    let corners = || mesh.vertices.iter().map(|vertex| vertex.position - floor);
    Bounds { min: corners().fold(Vec3::MAX, Vec3::min), max: corners().fold(Vec3::MIN, Vec3::max) }
}

#[test]
fn a_shape_fills_its_ground_and_its_height_whichever_way_it_faces() {
    let shapes = [
        Crate, Door, Portcullis, Lever, Chest, Plate, Barrel, Table, Anvil, Fire, Well, Sign, Lamp,
        Pillar, Rock, Bush, Tree, Palisade, Wall, Tent,
    ];
    for (shape, degrees) in shapes.into_iter().flat_map(|it| [0, 90, 170].map(|yaw| (it, yaw))) {
        let Bounds { min, max } = extent(shape, Angle::degrees(degrees), 0.0);
        let (half, said) = (max.max(-min), format!("{shape:?} at {degrees}: {min} to {max}"));
        assert!(half.x < 1.75 && (1.7..2.2).contains(&max.y), "{said}");
        assert!(half.x > 1.0 || (shape, degrees) == (Sign, 90), "a board is thin: {said}");
        // A crown and a handle hang over their ground.
        assert!(half.z < 0.6 || matches!(shape, Tree | Lever), "{said}");
    }
}

#[test]
fn a_door_swings_clear_a_lid_rises_and_a_tree_leaves_a_stump() {
    let open = |shape| extent(shape, Angle::default(), 1.0);
    assert!(open(Door).min.z < -1.3 && open(Door).max.z < 0.2, "both leaves go the same way");
    assert!(open(Chest).max.y > 2.0 && open(Tree).max.y < 0.6 && open(Rock).max.y < 0.6);
}
