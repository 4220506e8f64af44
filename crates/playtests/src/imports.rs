//! glTF models in packs, and that a pack reads no file outside itself.

use std::{fs, path::Path, sync::Arc};

use bevy::prelude::*;
use oddshift_game::{load_content, load_with};
use oddshift_kit::{
    Content,
    content::{Problems, Shape},
};
use serde_json::{Value, json};

/// One red triangle, in an object that is moved and doubled in size.
pub fn triangle() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "translation": [0, 1, 0], "children": [1] }, { "scale": [2, 2, 2], "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "the%20sail.bin", "byteLength": 36 }],
    })
}

fn load(root: &Path, named: &str, gltf: &Value) -> Result<Arc<Content>, Problems> {
    let (pack, points) =
        (root.join("my pack"), [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes));
    fs::create_dir_all(pack.join("modèles")).unwrap();
    for folder in [root.into(), pack.join("modèles")] {
        fs::write(folder.join("sail.gltf"), gltf.to_string()).unwrap();
        fs::write(folder.join("the sail.bin"), points.concat()).unwrap();
    }
    fs::write(pack.join("notes.txt"), "not for others").unwrap();
    fs::write(pack.join("sail.toml"), format!("[model.sail]\nparts = [{{ gltf = '{named}' }}]"))
        .unwrap();
    load_content(Some(&pack))
}

#[test]
fn a_model_gets_its_shape_size_and_colour_and_is_the_same_from_the_shared_pack() {
    let root = tempfile::tempdir().unwrap();
    for named in ["modèles/sail.gltf", "modèles\\sail.gltf"] {
        let content = load(root.path(), named, &triangle()).unwrap();
        let model = &content.models["sail"];
        let Shape::Mesh(mesh) = &model.groups[0].parts[0].shape else { panic!("no mesh") };
        let corners: Vec<_> =
            mesh.corners.iter().map(|corner| (corner.at, corner.normal, corner.colour)).collect();
        assert_eq!(
            corners,
            [Vec3::Y, vec3(2.0, 1.0, 0.0), vec3(0.0, 3.0, 0.0)].map(|at| (at, Vec3::Z, Vec3::X))
        );
        assert_eq!(model.centre, vec3(1.0, 2.0, 0.0));

        let shared = content.shared.clone().unwrap();
        assert_eq!(shared.files[0].name, "sail.toml");
        assert!(shared.assets.keys().eq(["modèles/sail.gltf", "modèles/the sail.bin"]));
        assert_eq!(load_with(Some(shared)).unwrap().digest, content.digest);
    }
}

#[test]
fn a_pack_cannot_name_a_file_outside_itself() {
    let root = tempfile::tempdir().unwrap();
    let mut reaching = triangle();
    reaching["buffers"][0]["uri"] = "../../the sail.bin".into();
    let absolute = root.path().join("sail.gltf").display().to_string();
    for (named, gltf) in [
        ("../sail.gltf", triangle()),
        ("../absent.gltf", triangle()),
        (&absolute, triangle()),
        ("modèles/sail.gltf", reaching),
    ] {
        let cause = load(root.path(), named, &gltf).unwrap_err().0.remove(0).cause;
        assert!(cause.ends_with("is outside the pack"), "{cause}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, root.path().join("my pack/link.gltf")).unwrap();
        assert!(
            load(root.path(), "link.gltf", &triangle())
                .unwrap_err()
                .to_string()
                .contains("is outside the pack")
        );
    }
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    let root = tempfile::tempdir().unwrap();
    for (place, value, cause) in [
        ("/accessors/0/count", json!(30), "cut short"),
        ("/accessors/0/count", json!(0), "cannot be read"),
        ("/accessors/0/count", json!(90_000), "more than 20000 triangles"),
        ("/accessors/0/componentType", json!(5121), "cannot be read"),
        ("/nodes/0/children", json!([0]), "holds itself"),
        ("/nodes/0/children", json!([]), "no triangles"),
        ("/nodes/1/scale", json!([1e9, 1, 1]), "export it in metres"),
        ("/nodes/1/mesh", json!(7), "not glTF that can be read"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(255), "not glTF that can be read"),
        ("/buffers/0/uri", json!("gone.bin"), "the pack has no file `modèles/gone.bin`"),
    ] {
        let mut gltf = triangle();
        *gltf.pointer_mut(place).unwrap() = value;
        let problems = load(root.path(), "modèles/sail.gltf", &gltf).unwrap_err().0;
        assert!(
            problems.len() == 1
                && problems[0].position == Some((2, 19))
                && problems[0].cause.contains(cause),
            "{place}: {problems:?}"
        );
    }
}

#[test]
fn a_texture_too_large_and_too_many_large_ones_are_refused() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my pack/modèles");
    fs::create_dir_all(&folder).unwrap();
    let textured = |side: u32, count: usize| {
        let mut png =
            png::Encoder::new(fs::File::create(folder.join("skin.png")).unwrap(), side, side);
        png.set_depth(png::BitDepth::One);
        png.write_header()
            .unwrap()
            .write_image_data(&vec![0; (side.div_ceil(8) * side) as usize])
            .unwrap();
        let (mut gltf, each) =
            (triangle(), |one: fn(usize) -> Value| Value::from_iter((0..count).map(one)));
        gltf["images"] = each(|_| json!({ "uri": "skin.png" }));
        gltf["textures"] = each(|n| json!({ "source": n }));
        gltf["materials"] =
            each(|n| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": n } } }));
        gltf["meshes"][0]["primitives"] =
            each(|n| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": n }));
        let places = json!({ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" });
        gltf["accessors"].as_array_mut().unwrap().push(places);
        load(root.path(), "modèles/sail.gltf", &gltf)
            .err()
            .map(|problems| problems.0[0].cause.clone())
    };
    assert_eq!(textured(2048, 2), None);
    assert!(textured(2049, 1).unwrap().contains("at most 2048 pixels"));
    assert!(textured(2048, 33).unwrap().contains("too many large textures"));
}
