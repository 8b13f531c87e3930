//! Which column gets which role.

use crate::*;
use ballstorm::formats::{Legend, Size};

#[test]
fn x_and_y_are_of_one_kind() {
    for (names, row) in [
        ("x xu yu", "9 1 2"),
        ("xu yu y", "1 2 9"),
        ("x y xu yu", "1 2 9 9"),
        ("xs ys x", "0.1 0.2 9"),
        ("x ys", "1 0.2"),
        ("xu yu c_x", "1 2 9"),
        ("xs ys c_x c_y", "0.1 0.2 9 9"),
    ] {
        assert_eq!(places(&read(dump_step(0, names, &[row]))), [[1.0, 2.0]], "{names}");
    }
    for text in ["x,pos_x,pos_y\n9,1,2\n", "y,lat,lon\n9,2,1\n", "cx,umap1,umap2\n9,1,2\n"] {
        assert_eq!(places(&read(text)), [[1.0, 2.0]], "{text}");
    }
    let mixed = dump_step(0, "id x yu", &["1 1 2"]);
    assert!(
        refusal(&mixed, &ReadOptions::default())
            .contains("ReadOptions::coordinates[0] x ReadOptions::coordinates[1] yu")
    );
    assert_eq!(places(&read_with(mixed, &choosing("x", "")).unwrap()), [[1.0, 2.0]]);
    let both = dump_step(0, "x y xu yu", &["9 9 1 2"]);
    assert_eq!(places(&read_with(both, &choosing("xu", "")).unwrap()), [[1.0, 2.0]]);
}

#[test]
fn a_lammps_prefix_is_part_of_a_name() {
    let dump = dump_step(0, "x y vx vy v_x v_y d_m c_3", &["1 2 3 4 70 70 -1 8"]);
    let range = |column| match read_with(&dump, &by(column)).unwrap().legend() {
        Some(Legend::Viridis { range, .. }) => *range.start(),
        other => panic!("{other:?}"),
    };
    assert_eq!(["speed", "v_x", "c_3", "c3"].map(range), [5.0, 70.0, 8.0, 3.0]);
}

#[test]
fn a_column_that_an_option_takes_has_no_second_role() {
    let cylinder = read_with("r,z\n-30,0\n0,5\n", &choosing("r", "z")).unwrap();
    assert_eq!(balls(&cylinder), [[[-30.0, 0.0, 1.0], [0.0, 5.0, 1.0]]]);
    let series = read_with("step,heat\n1,5\n2,6\n", &choosing("step", "heat")).unwrap();
    assert_eq!(frame_sizes(&series), [2]);
    let by_size = read_with("x,y,r\n0,0,7\n", &by("r")).unwrap();
    assert_eq!(balls(&by_size), [[[0.0, 0.0, 7.0]]], "colouring only shows a column");
}

#[test]
fn a_column_with_two_roles_obeys_both() {
    for (column, axes) in [("z", None), ("z", Some("xz")), ("y", None)] {
        let options = ReadOptions {
            size: Some(Size::Radii(column.into())),
            axes: axes.and_then(|it| it.parse().ok()),
            ..by(column)
        };
        assert!(refusal("x,y,z\n0,1,1\n1,-1,-1\n", &options).contains("is `-1`, which is not pos"));
        assert!(refusal("x,y,z\n0,1,1\n1,nan,nan\n", &options).contains("not a number"));
    }
}

#[test]
fn columns_of_one_name_must_agree() {
    assert_eq!(frame_sizes(&read("frame,x,y,frame\n0,1,2,0.0\n0,1,2,0.0\n7,1,2,7.0\n")), [2, 1]);
    let problem = refusal("frame,x,y,frame\n5,1,2,7\n", &ReadOptions::default());
    assert!(problem.contains("ReadOptions::frame c1 or ReadOptions::frame c4"), "{problem}");
}

#[test]
fn numbered_groups_are_categories_and_measures_are_not() {
    let is_categories = |name: &str, value: &str| {
        let data = read_with(format!("x,y,{name}\n0,0,1\n1,1,{value}\n"), &by(name)).unwrap();
        matches!(data.legend(), Some(Legend::Categories { .. }))
    };
    for name in [
        "cluster",
        "Cluster ID",
        "leiden",
        "leiden_res_0.5",
        "seurat_clusters",
        "RNA_snn_res.0.8",
        "cell_type",
        "labels",
        "particle",
        "TRACK_ID",
    ] {
        assert!(is_categories(name, "2"), "{name}");
    }
    assert!(!is_categories("cluster_size", "2") && !is_categories("distance_to_cluster", "2.5"));
}
