//! Reads the models, icons and sounds that a server sends to its players.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use waystone_core::Content;
use waystone_core::content::AssetKind;

use crate::source::read_up_to;

/// The files of a game that may be sent.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AssetFiles {
    /// Each one's bytes, by the name that content gives it.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Why each of the others is left out.
    pub warnings: Vec<String>,
}

/// Reads the files that `game` names from `dir`, in the order of their names.
pub fn read_assets(game: &Content, dir: &Path) -> AssetFiles {
    let (mut found, mut room) = (AssetFiles::default(), AssetKind::MOST_TOTAL_BYTES);
    for (file, kind) in game.assets() {
        let bytes = if found.files.len() < AssetKind::MOST_FILES {
            read(dir, file, kind, room)
        } else {
            Err(format!("is not sent to players: a game may send {} files", AssetKind::MOST_FILES))
        };
        match bytes {
            Ok(bytes) => {
                room -= bytes.len();
                found.files.insert(file.into(), bytes);
            }
            Err(why) => found.warnings.push(format!("the {kind} `{file}` {why}")),
        }
    }
    found
}

fn read(dir: &Path, file: &str, kind: AssetKind, room: usize) -> Result<Vec<u8>, String> {
    let refuse = |why: &str| Err(format!("is not sent to players: {why}"));
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "is not in the game's folder".to_owned(),
        _ => format!("cannot be read: {error}"),
    };
    let folder = Path::new(".").join(dir).canonicalize().map_err(unreadable)?;
    let path = folder.join(file).canonicalize().map_err(unreadable)?;
    if !path.starts_with(folder) {
        return refuse("it is a link that leads out of the game's folder; copy the file in");
    }
    let size = path.metadata().map_err(unreadable)?.len();
    if size > AssetKind::MOST_FILE_BYTES as u64 {
        return refuse(&format!("a file may take {} MiB", AssetKind::MOST_FILE_BYTES >> 20));
    }
    if size > room as u64 {
        let most = AssetKind::MOST_TOTAL_BYTES >> 20;
        return refuse(&format!("models, images and sounds may take {most} MiB in all"));
    }
    let bytes = read_up_to(&path, size as usize).map_err(unreadable)?;
    // A slip in a name must not publish the loot tables, or a key that lies in the folder.
    let (signature, extension): (&[u8], _) = match kind {
        AssetKind::Model => (b"glTF", "glb"),
        AssetKind::Image => (b"\x89PNG", "png"),
        _ => (b"RIFF", "wav"),
    };
    if bytes.starts_with(signature) {
        Ok(bytes)
    } else {
        refuse(&format!("it is not a .{extension} file"))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn game(models: &[&str]) -> Content {
        let item = |(number, file)| {
            format!("[[item]]\nid = \"i{number}\"\nlook.model.file = \"{file}\"\n")
        };
        let items = String::from_iter(models.iter().enumerate().map(item));
        crate::parse(&format!("land = [{{ id = \"yard\" }}]\n{items}")).unwrap()
    }

    /// A file that begins as a model does, and takes no room on the disk.
    fn model(path: &Path, size: usize) {
        fs::write(path, "glTF").unwrap();
        fs::File::options().write(true).open(path).unwrap().set_len(size as u64).unwrap();
    }

    #[test]
    #[cfg(unix)]
    fn only_files_of_their_kind_that_lie_inside_the_folder_are_sent() {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("game");
        fs::create_dir_all(dir.join("folder")).unwrap();
        model(&dir.join("elf.glb"), 9);
        model(&root.path().join("private.glb"), 9);
        fs::write(dir.join("server.key"), [7; 32]).unwrap();
        for (target, link) in [("elf.glb", "in.glb"), ("../private.glb", "out.glb"), ("..", "up")] {
            std::os::unix::fs::symlink(target, dir.join(link)).unwrap();
        }
        let names =
            ["elf.glb", "folder", "gone.glb", "in.glb", "out.glb", "server.key", "up/private.glb"];
        let found = read_assets(&game(&names), &dir);
        assert_eq!(Vec::from_iter(found.files.keys()), ["elf.glb", "in.glb"]);
        let causes = ["not a plain file", "not in the game's", "leads out", "a .glb", "leads out"];
        assert_eq!(found.warnings.len(), causes.len());
        for (warning, cause) in found.warnings.iter().zip(causes) {
            assert!(warning.contains(cause), "{warning}");
        }
    }

    #[test]
    fn files_past_a_limit_are_left_out_and_the_rest_are_sent() {
        let (dir, names) = (tempfile::tempdir().unwrap(), ["a", "b", "c", "d", "e", "f", "g"]);
        let most = AssetKind::MOST_FILE_BYTES;
        for (name, size) in names.iter().zip([most + 1, most, most, most, most - 9, 10, 9]) {
            model(&dir.path().join(name), size);
        }
        let found = read_assets(&game(&names), dir.path());
        assert_eq!(Vec::from_iter(found.files.keys()), ["b", "c", "d", "e", "g"]);
        assert_eq!(
            found.warnings,
            [
                "the model `a` is not sent to players: a file may take 64 MiB",
                "the model `f` is not sent to players: models, images and sounds may take 256 MiB \
                 in all"
            ]
        );
    }
}
