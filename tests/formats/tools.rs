//! Tables in the forms that other programs write.

use crate::*;
use ballstorm::formats::{Legend, Note, read_start};

const PLACES: [[f64; 2]; 2] = [[1.5, -2.5], [3.5, 4.5]];

/// `X` and `Y` stand for the coordinates, and `N` for the row's number from 1.
fn table(header: &str, row: &str) -> String {
    let row = |(number, [x, y]): (u8, [f64; 2])| {
        row.replace('X', &x.to_string())
            .replace('Y', &y.to_string())
            .replace('N', &number.to_string())
    };
    format!("{header}\n{}\n", (1..).zip(PLACES).map(row).collect::<Vec<_>>().join("\n"))
}

#[test]
fn a_table_whose_header_names_the_coordinates_opens_with_no_options() {
    for (tool, header, row) in [
        ("pandas", ",0,1", "N,X,Y"),
        ("pandas, some columns", ",3,7", "N,X,Y"),
        ("pandas, with labels", ",0,1,label", "N,X,Y,7"),
        ("pandas, read and written again", ",Unnamed: 0,0,1", "N,N,X,Y"),
        ("pandas, between spaces", " x y", "N X Y"),
        ("pandas, grouped", ",x,y\n,mean,mean\nparticle,,", "N,X,Y"),
        ("pandas, with levels", ",pos,pos\n,x,y\nparticle,,", "N,X,Y"),
        ("polars", "column_0,column_1", "X,Y"),
        ("R's write.csv", r#""","x","y""#, r#""N",X,Y"#),
        ("R's write.csv, twice", r#""","X","x","y""#, r#""N",N,X,Y"#),
        ("R's write.csv, twice, of some rows", r#""","X","x","y""#, r#""N",7N,X,Y"#),
        ("R's write.csv, of a matrix", r#""","V1","V2""#, r#""N",X,Y"#),
        ("R's write.table", r#""x" "y" "kind""#, r#""7N" X Y "a b""#),
        ("R's write.table, of a matrix", r#""V1" "V2""#, r#""N" X Y"#),
        ("R's write.table, with no quotes", "x\ty", "N\tX\tY"),
        ("R's write.table, of some rows", "x\ty", "7N\tX\tY"),
        ("R, with units", r#""x..m.","y..m.""#, "X,Y"),
        ("ParaView", r#""radius","Points:0","Points:1","Points:2""#, "1,X,Y,0"),
        ("ParaView's sheet", "Point ID,Points_0,Points_1,Points_2,Points_Magnitude", "N,X,Y,0,9"),
        ("YADE", "#format x_y_z_r", "X\tY\t0\t0.5"),
        ("YADE, with ids", "#format id_x_y_z_r_matId\n# a remark", "N\tX\tY\t0\t0.5\t0"),
        ("OVITO", "# Particle_Identifier Position.X Position.Y Position.Z", "N X Y 0"),
        ("trackpy", "frame,y,x,mass,size,frame,particle", "0,Y,X,100,2,0,N"),
        ("CellProfiler", "ObjectNumber,Location_Center_X,Location_Center_Y", "N,X,Y"),
        ("a map", "name,latitude,longitude", "a,Y,X"),
        ("a short map", "Lat,Lng", "Y,X"),
        ("GTFS", "stop_id,stop_lat,stop_lon", "7N,Y,X"),
        ("an embedding", "cell,UMAP-1,UMAP-2", "a,X,Y"),
        ("umap-learn", ",umap0,umap1,umap2", "N,X,Y,0"),
        ("scanpy", "X_pca1,X_pca2,X_pca3,X_umap1,X_umap2", "7,8,9,X,Y"),
        ("scanpy's obs_df", ",leiden,X_tsne-0,X_tsne-1", "AAC-N,3,X,Y"),
        ("Seurat", "PC_1\tPC_2\tumap_1\tumap_2", "AAC-N\t7\t8\tX\tY"),
        ("t-SNE", "t-SNE 1,t-SNE 2", "X,Y"),
        ("PCA", "PC1 (45.2%),PC2 (12%),PC3 (3%)", "X,Y,-N"),
    ] {
        let file = Scratch::new(table(header, row));
        let data = file.open(&ReadOptions::default()).unwrap_or_else(|e| panic!("{tool}: {e}"));
        assert_eq!((places(&data), data.notes()), (PLACES.into(), &[][..]), "{tool}");
        let (start, _) = read_start(&file.path, 2).unwrap();
        assert_eq!((start.x, start.y), (vec![1.5, 3.5], vec![-2.5, 4.5]), "{tool}");
    }
}

#[test]
fn any_other_table_is_told_which_options_to_add() {
    for (header, row, x, y) in [
        ("name,width,height", "a,X,Y", "width", "height"),
        (",id,frame,east,north", "N,7N,0,X,Y", "east", "north"),
        ("mass,head_x,head_y", "9,X,Y", "head_x", "head_y"),
        ("type,way in,way;out$", "1,X,Y", "c2", "c3"),
        (",0,1,2", "N,X,Y,0.5", "c2", "c3"),
        ("", "N X Y", "c2", "c3"),
        (r#""across" "up""#, r#""N" X Y"#, "across", "up"),
    ] {
        let text = table(header, row);
        let problem = refusal(&text, &ReadOptions::default());
        assert!(
            problem.contains(&format!(
                "ReadOptions::coordinates[0] {x} ReadOptions::coordinates[1] {y};"
            )),
            "{problem}"
        );
        assert_eq!(places(&read_with(text, &choosing(x, y)).unwrap()), PLACES, "{header}");
    }
}

#[test]
fn pandas_numbers_are_no_ball_wherever_they_recur() {
    let appended = table(",0,1", "N,X,Y").repeat(2);
    for options in [ReadOptions::default(), choosing("c2", "c3"), choosing("0", "1")] {
        assert_eq!(places(&read_with(&appended, &options).unwrap()), PLACES.repeat(2));
    }
    assert_eq!(places(&read(",0,1\n0,7,8\n")), [[7.0, 8.0]]);
    for (header, row) in [("0,1,label", "X,Y,a"), ("cell,0,1", "a,X,Y")] {
        let data = read(table(header, row));
        assert_eq!((places(&data), data.notes()), (PLACES.into(), &[Note::IgnoredRows(1)][..]));
    }
}

#[test]
fn pandas_numbers_with_no_index_are_a_header_or_get_a_note() {
    for (header, row) in [("0,1", "X,Y"), ("0,1,label", "X,Y,a")] {
        assert_eq!(places(&read(table(header, row).repeat(2))), PLACES.repeat(2), "{header}");
    }
    for text in ["0,1\n5,7\n8,9\n", "0,1\n10,0.5\n20,0.25\n", "2 10\n5 7\n8 9\n"] {
        let data = read(text);
        assert_eq!((data.ball_count(0), data.notes()), (3, &[Note::FirstRowMayBeHeader][..]));
    }
    for text in ["x,y\n0,1\n5,7\n", "0,0\n5,7\n"] {
        assert_eq!(read(text).notes(), [], "{text}");
    }
}

#[test]
fn every_row_of_trackmates_header_names_its_columns() {
    let header = "LABEL,POSITION_X,POSITION_Y,FRAME,RADIUS,SNR_CH1\n\
                  Label,X,Y,Frame,Radius,Signal/Noise ratio ch1\n\
                  Label,X,Y,Frame,R,SNR ch1\n\
                  ,(micron),(micron),,(micron),";
    let text = table(header, "IDN,X,Y,0,2,N").replace(",2,2\n", ",2,Infinity\n");
    for name in ["SNR_CH1", "Signal/Noise ratio ch1", "SNR ch1"] {
        let options = ReadOptions { paint: by(name).paint, ..choosing("POSITION_X", "Y") };
        let data = read_with(&text, &options).unwrap();
        assert_eq!(places(&data), PLACES);
        assert_eq!(data.legend(), Some(&Legend::Viridis { title: name.into(), range: 1.0..=1.0 }));
        assert_eq!(colors(&data, 0)[1], Color::rgb(128, 128, 128));
    }
    assert_eq!(places(&read(text.repeat(2))), PLACES.repeat(2), "two exports joined");

    let tracks = "LABEL,TRACK_X_LOCATION,TRACK_Y_LOCATION\nLabel,Track mean X,Track mean Y\n\
                  Label,Track X,Track Y\n,(pixel),(pixel)";
    assert_eq!(places(&read(table(tracks, "a,X,Y"))), PLACES);
    let unknown = table("A_B,C_D\nFirst,Second\n1st,2nd\n(m),(m)", "X,Y");
    for options in [choosing("A_B", "C_D"), choosing("First", "2nd"), choosing("c1", "c2")] {
        assert_eq!(places(&read_with(&unknown, &options).unwrap()), PLACES);
    }
}

#[test]
fn paraviews_velocity_gives_a_speed() {
    let text = "Velocity:0,Velocity:1,Velocity:2,Points:0,Points:1,Points:2\n0,3,4,1,2,3\n";
    let legend = Legend::Viridis { title: "speed".into(), range: 5.0..=5.0 };
    assert_eq!(read_with(text, &by("speed")).unwrap().legend(), Some(&legend));
}
