//! Delimited text, clean and as people save it.

use crate::*;
use ballstorm::{
    Color,
    formats::{DecimalMark, Legend, Note, Size},
};

const TWO: [[[f64; 3]; 2]; 1] = [[[1.5, -2.0, 0.25], [1234.5, 4.0, 3.0]]];

#[test]
fn what_pandas_and_numpy_write_gives_the_same_frames_in_any_row_order() {
    for name in ["pandas.csv", "pandas-by-ball.csv", "pandas-utf16.tsv", "savetxt.txt"] {
        let data = open_fixture(&format!("frames-{name}"), &ReadOptions::default());
        assert_eq!((balls(&data), data.notes()), (three_frames(), &[][..]), "{name}");
    }
    let data = open_fixture("frames-pandas-utf16.tsv", &ReadOptions::default());
    let values = data.values(&data.frame(1).unwrap(), 2).unwrap();
    assert_eq!(values[1], ("name".into(), "ball \"2\", big".into()));
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    for text in [
        "x,y,r\n1.5,-2,0.25\n1234.5,4,3\n",
        "\u{feff}X,Y,Radius\r\n1.5,-2,0.25\r\n1234.5,4,3",
        "x,y,r\r1.5,-2,0.25\r1234.5,4,3\r",
        " x , y , r ,\n\n 1.5 , -2 , .25 ,\n,,,\n  \n1234.5 , +4 , 3e0 ,\n,,\n",
        "Run 5 of 10, x and y\n\nDate,2024\nx,y,r\n1.5,-2,0.25\n1234.5,4,3\n",
        "# x and y\n# id x/m y/m r/m\n1\t1.5\t-2\t0.25\n2\t1234.5\t4\t3\n",
        "% Columns: x [m] y [m] r [mm]\n  1.5   -2  250\n# a remark\n1234.5 4 3000 # last\n",
        "x vs y\n# x y r\n1.5 -2 0.25\n1234.5 4 3\n",
        "x,y,r\n# x y z\n1.5,-2,0.25\nx,y,r\n1234.5,4,3\n",
        "x/m;y;r/mm\n1,5;-2;250\n1.234,5;4;3.000\n",
        "{\"run\": 5}\n\"x\",\"y\",\"r\"\n1.5,-2,0.25\n1234.5,4,3\n",
        "sep=;\nx;y;r\n1,5;-2;0,25\n1.234,5;4;3\n",
        "x\ty\tr\n1,5\t\u{2212}2\t0,250\n1\u{a0}234,5\t4\t3\n",
        "\"x\",\"y\",\"r\"\n\"1,5\",\"-2\",\"0,25\"\n\"1234,5\",4,3\n",
        "pos_x,Position Y,diameter,r\nm,m,m,-\n1.5,-2,0.5,9\n\"1,234.5\",4,6,9\n",
        "note,y,x,r\n\"two\nlines\",-2,1.5,0.25\n5\" pipe,4,1234.5,3\n",
        "color,r,y,x\n#ff0000,0.25,-2,1.5\n# a remark\n#0f0,3,4,1234.5\n",
        "x,y,r,\"long\nname\"\n1.5,-2,0.25,\"a\nb\"\nx,y,r,\"long\nname\"\n1234.5,4,3,c\n",
        "\"long\r\nname\";x;\"y\r\n(m)\";r\r\na;1.5;-2;0.25\r\nb;1234.5;4;3\r\n",
        "x y r q\n(m) (m) ly s\n1.5 -2 0.25 0\n1234.5 4 3 0\n",
        "2\nx y r\n1.5 -2 0.25\n1234.5 4 3\n",
        "x y r\n2\n1.5 -2 0.25\n1234.5 4 3\n",
        "x,y,r\n\n1.5,-2,0.25\n\n\n1234.5,4,3\n\n",
    ] {
        let data = read_with(text, &ReadOptions::default()).unwrap_or_else(|e| panic!("{text}{e}"));
        assert_eq!(balls(&data), TWO, "{text}");
        assert_eq!(data.notes(), [], "{text}");
    }
}

#[test]
fn a_bad_value_gets_its_line_and_column() {
    for (text, line, column, cause) in [
        ("x,y\n1,2\n\n3,abc\n", 4, 2, "`y` is `abc`, which is not a number"),
        ("title\r\nx,y\r\nabc,def\r\n1,2\r\n", 3, 1, "`abc`"),
        ("x,y\r1,2\r,4\r", 3, 1, "`x` has no value"),
        ("x,y\n1,2\n3,inf", 3, 2, "not finite"),
        ("x,y\n1,2\n#N/A,4\n", 3, 1, "not a number"),
        ("x y r\n1 2 3\n1 2 -3\n", 3, 3, "not positive"),
        ("x y r\n1 2\n1 2 3\n", 2, 3, "expected 3 values, but the row has 2"),
        ("x,y\n1,5,2,5\n", 2, 3, "decimal commas need semicolons"),
        ("x,y,color\n1,2,#12345\n", 2, 3, "not a colour"),
        ("x\ty\n1,234\t5\n", 2, 1, "may mean 1.234 or 1234"),
        ("x;y\n1,5;1.234\n", 2, 2, "may mean 1.234 or 1234"),
        ("name,x,y\na,1,2\nTotal,1,2\n", 3, 1, "a row of totals"),
        ("x,y\n1,2,3\n4,5,6\n", 2, 3, "expected 2 values, but the row has 3"),
        ("id x y\n1 .5 .5 .5\n2 .5 .5 .5\n", 2, 4, "expected 3 values, but the row has 4"),
        ("1 2\n3 4\n5\n6 7\n", 3, 2, "expected 2 values, but the row has 1"),
        ("1 oops\n1 2\n3 4\n", 1, 2, "`oops`"),
    ] {
        let error =
            read_with(text, &ReadOptions::default()).err().unwrap_or_else(|| panic!("{text}"));
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{text}{error}");
        assert!(error.problem.contains(cause), "{error}");
        assert!(error.to_string().contains(&format!("data, line {line}, column {column}: ")));
    }
}

#[test]
fn a_file_that_gives_no_positions_says_why() {
    for (text, cause) in [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("PK\x03\x04 sheet", "zip archive"),
        ("dear diary\n", "not a table"),
        (
            "up,down\n1,2\n",
            "ReadOptions::coordinates[0] up ReadOptions::coordinates[1] down; the columns are up, down",
        ),
        ("1 2 3\n4 5 6\n", "the columns are c1, c2, c3"),
        ("x,y,X\n1,2,3\n", "same meaning"),
        ("x,y,X\n0,5,7.5\n1,6,8.5\n", "same meaning"),
        ("X,Y,x\n1,5,7.5\n2,6,8.5\n", "same meaning"),
    ] {
        let error = read_with(text, &ReadOptions::default()).err().unwrap();
        assert!(error.problem.contains(cause), "{error}");
    }
    assert!(read_with("x,y\n1,2\n", &by("heat")).err().unwrap().wrong_call);
}

#[test]
fn words_that_look_like_something_else_are_not_taken_for_it() {
    assert_eq!(places(&read("HEADER    run 7\nx,y\n1,2\n")), [[1.0, 2.0]], "not a PDB file");
    let plain = balls(&read("x,y\n1,2\n3,4\n"));
    assert_eq!(balls(&read("x,y,d(x)/dt\n1,2,50\n3,4,60\n")), plain, "not a diameter");
}

#[test]
fn a_line_of_counts_is_a_title() {
    for title in ["3", "3 2 1", "3 2", "2 3", "3 points", "500", "run 7\n3\n10 10 10", "3\n\n"] {
        let text = format!("{title}\n1.5 2.5\n3.5 4.5\n5.5 6.5\n");
        let data =
            read_with(text, &ReadOptions::default()).unwrap_or_else(|e| panic!("{title}{e}"));
        assert_eq!(places(&data), [[1.5, 2.5], [3.5, 4.5], [5.5, 6.5]], "{title}");
    }
    assert_eq!(places(&read("My points\n1.5,2.5\n")), [[1.5, 2.5]], "words are a title too");
    assert_eq!(frame_sizes(&read("3 2\n1 2\n3 4\n5 6\n")), [3], "rows, then columns");
    let wider = read_with("2 3\n7 1 2\n8 3 4\n", &choosing("c2", "c3")).unwrap();
    assert_eq!(places(&wider), [[1.0, 2.0], [3.0, 4.0]]);
    let long = format!("100000 2\n{}", "1.5 2.5\n".repeat(100_000));
    assert_eq!(frame_sizes(&read(long)), [100_000]);
    for rows in ["0 0\n0.5 0.25\n1.5 2.25\n", "2 7\n3 4\n5 6\n"] {
        assert_eq!(frame_sizes(&read(rows)), [3], "whole numbers may be a row");
    }
}

#[test]
fn two_empty_lines_part_frames_as_in_gnuplot_and_other_gaps_are_mentioned() {
    let blocks = |head: &str, gap: &str, rows: usize| {
        let block = |frame| format!("# t = {frame}\n{}", format!("{frame} 1\n").repeat(rows));
        format!("{head}{}{gap}# done\n", [1, 2, 3, 4].map(block).join(gap))
    };
    // The counts put a gap before, across and after the end of the reader's first block.
    for rows in [2, 65_532, 65_533, 65_534] {
        for text in [blocks("# x y\n", "\n\n", rows), blocks("", " \n \n\n", rows)] {
            let data = read(text);
            assert_eq!((frame_sizes(&data), data.notes()), (vec![rows; 4], &[][..]));
        }
    }
    for end in ["\r\n", "\r", "\r\r\n"] {
        let with_gap = |gap| read(blocks("", gap, 2).replace('\n', end));
        assert_eq!(frame_sizes(&with_gap("\n\n")), [2; 4], "{end:?}");
        assert_eq!(with_gap("\n").notes(), [Note::BlocksInOneFrame(4)], "{end:?}");
        assert_eq!(with_gap("").notes(), [], "{end:?}");
    }
    for text in [blocks("# x y\n", "\n", 2), blocks("x y\n", "\n\n", 2)] {
        let data = read(text);
        assert_eq!((frame_sizes(&data), data.notes()), (vec![8], &[Note::BlocksInOneFrame(4)][..]));
    }
    assert_eq!(read("1 2\n\n\n3 4\n5 6\n").notes(), [Note::BlocksAsFrames]);
}

#[test]
fn a_foreign_format_is_named_with_a_way_to_convert_it() {
    let data_file = b"a title\n\n2 atoms\n\n0 10 xlo xhi\n0 10 ylo yhi\n\nAtoms\n\n1 1 2 2 0\n";
    for (start, format, way) in [
        (&b"BZh91AY&SY\x01\x02"[..], "bzip2", "bzcat"),
        (b"\xfd7zXZ\0\0\x04", "xz", "xzcat"),
        (b"\x28\xb5\x2f\xfd\x24", "Zstandard", "zstdcat"),
        (b"PAR1\x15\x04\x15", "Parquet", "read_parquet"),
        (b"\x89HDF\r\n\x1a\n\0\0\0\0", "HDF5", "h5py"),
        (b"[{\"x\":1,\"y\":2}]", "JSON", "read_json"),
        (b"{\n  \"x\": [1, 2]\n}", "JSON", "read_json"),
        (b"[[1, 2],\n [3, 4]]", "JSON", "read_json"),
        (b"# vtk DataFile Version 3.0\n", "VTK", "ParaView"),
        (data_file, "LAMMPS data file", "write_dump"),
    ] {
        let problem = refusal(start, &ReadOptions::default());
        assert!(problem.contains(format) && problem.contains(way), "{problem}");
    }
    assert_eq!(places(&read("# 0 10 xlo xhi\nPAR1,x,y\n0,1,2\n")), [[1.0, 2.0]]);
}

#[test]
fn a_header_past_the_limit_is_refused() {
    let commas = ",".repeat(200_000);
    for text in [format!("{commas}x,y\n1,2\n"), format!("x,y{commas}\n1,2\n")] {
        assert!(refusal(text, &ReadOptions::default()).contains("over 100000 columns"));
    }
}

#[test]
fn balls_on_one_spot_with_no_radius_are_small() {
    for spot in ["0,0\n", "3e20,-1\n"] {
        let data = read(spot.repeat(3));
        let radius = f64::from(data.frame(0).unwrap().circles[0].radius);
        assert!((data.world_size().y / radius - 200.0).abs() < 0.01);
    }
}

#[test]
fn options_choose_columns_and_settle_doubts() {
    let choose = |[x, y, r]: [&str; 3]| ReadOptions {
        coordinates: [Some(x.into()), Some(y.into()), None],
        size: Some(Size::Radii(r.into())),
        ..Default::default()
    };
    let under_a_remark = "# x and y\nr x y\n0.25 1.5 -2\n3 1234.5 4\n";
    assert_eq!(balls(&read_with(under_a_remark, &choose(["x", "y", "r"])).unwrap()), TWO);
    let rows = "0.25 1.5 -2\n3 1234.5 4\n";
    assert_eq!(balls(&read_with(rows, &choose(["c2", "c3", "c1"])).unwrap()), TWO);
    for choice in [["lon", "LAT", "size"], ["c2", "c3", "c1"]] {
        let data = read_with(format!("size Lon(deg) lat\n{rows}"), &choose(choice));
        assert_eq!(balls(&data.unwrap()), TWO);
    }
    for (mark, x) in [(DecimalMark::Point, 1234.0), (DecimalMark::Comma, 1.234)] {
        let options = ReadOptions { decimal_mark: Some(mark), ..Default::default() };
        assert_eq!(balls(&read_with("x\ty\n1,234\t5\n", &options).unwrap())[0][0][0], x);
    }
}

#[test]
fn no_row_is_left_out_in_silence() {
    let skipping = ReadOptions { skip_bad_rows: true, ..Default::default() };
    let data = read_with("0,0\nx,y\n1,2\n3,?\n#5,6\n7\n9,10\n", &skipping).unwrap();
    assert_eq!(balls(&data)[0].len(), 2);
    let [Note::BadRows { count: 2, first }, Note::IgnoredRows(2)] = data.notes() else {
        panic!("{:?}", data.notes())
    };
    assert_eq!(first.line, Some(4));

    let numbered_by_pandas = read("0,1\n2.5,3.0\n4.0,5.0\n");
    assert_eq!(numbered_by_pandas.ball_count(0), 2);
    assert_eq!(numbered_by_pandas.notes(), [Note::IgnoredRows(1)]);
    assert_eq!(read("0,1\n2,3\n").ball_count(0), 2);
}

#[test]
fn a_table_cut_inside_its_last_frame_plays_the_rest_and_says_so() {
    let whole = "frame,x,y,r\n0,1,2,1\n0,3,4,1\n10,1,2,1\n10,3,5,1\n";
    let smaller = read("frame,x,y\n0,1,2\n0,3,4\n1,5,6");
    assert_eq!((smaller.frame_count(), smaller.notes()), (2, &[Note::MaybeCutOff][..]));
    let last = "20,100,200,1\n20,300,400,1\n";
    for length in 1..last.len() - 2 {
        let data = read(format!("{whole}{}", &last[..length]));
        if last[..length].ends_with('\n') {
            assert_eq!((data.frame_count(), data.notes()), (3, &[Note::MaybeCutOff][..]));
        } else {
            assert_eq!(data.notes(), [Note::CutOff { frames: 2 }], "{length}");
            assert_eq!(data.world_size(), read(whole).world_size());
        }
    }
}

#[test]
fn y_points_up_except_in_our_own_csv() {
    let points_down = |text: &str, y_down| {
        let data = read_with(text, &ReadOptions { y_down, ..Default::default() }).unwrap();
        let circles = data.frame(0).unwrap().circles;
        circles[1].position.y > circles[0].position.y
    };
    let (plain, own) = ("x,y\n0,0\n0,9\n", "x,y,r,vx,vy,color\n0,0,1,0,0,red\n0,9,1,0,0,red\n");
    assert!(!points_down(plain, None) && points_down(plain, Some(true)));
    assert!(points_down(own, None) && !points_down(own, Some(false)));
}

#[test]
fn small_steps_stay_apart_near_a_million_and_in_any_units() {
    for (start, step) in [(1e6, 0.005), (0.0, 1e-30), (-1e40, 1e35)] {
        let rows: String =
            (0..101).map(|n| format!("{},0\n", start + f64::from(n) * step)).collect();
        let data = read(format!("x,y\n{rows}"));
        let circles = data.frame(0).unwrap().circles;
        let gap = data.world_size().x as f32 / 100.9;
        assert!((5.0..20.0).contains(&gap));
        for pair in circles.windows(2) {
            assert!((pair[1].position.x - pair[0].position.x - gap).abs() < 1e-3 * gap);
            assert!((pair[0].radius / gap - 0.45).abs() < 1e-3, "the radius fits the spacing");
        }
    }
}

#[test]
fn a_far_cluster_stays_apart_around_a_near_origin() {
    let data = read("x,y\n0,0\n1000000,0\n1000000.005,0\n");
    let origin = data.frame(0).unwrap().circles[1].position.as_dvec2();
    let circles = data.frame_around(0, origin).unwrap().circles;
    let gap = data.data_length((circles[2].position.x - circles[1].position.x).into());
    assert!((gap - 0.005).abs() < 1e-6, "{gap}");
}

#[test]
fn the_colour_range_spans_all_frames_and_missing_values_are_grey() {
    let text = "frame,x,y,heat\n0,0,0,10\n0,1,1,\n0,2,2,-Inf\n1,0,0,20\n1,1,1,61\n1,2,2,61\n";
    let data = read_with(text, &by("Heat")).unwrap();
    assert_eq!(data.legend(), Some(&Legend::Viridis { title: "Heat".into(), range: 10.0..=61.0 }));
    let grey = Color::rgb(128, 128, 128);
    assert_eq!(colors(&data, 0), [Color::viridis(0.0), grey, grey]);
    assert_eq!(colors(&data, 1)[..2], [Color::viridis(50.0 / 255.0), Color::viridis(1.0)]);
    assert_eq!(data.notes(), [Note::MissingValues(2)]);

    let speeds = read_with("x,y,vx,vy\n0,0,3,-4\n1,1,0,1\n", &by("speed")).unwrap();
    assert_eq!(speeds.legend(), Some(&Legend::Viridis { title: "speed".into(), range: 1.0..=5.0 }));
}

#[test]
fn text_is_coloured_as_categories_in_natural_order() {
    let data = read_with("x,y,sort\n0,0,b10\n1,1,砂\n2,2,b9\n3,3,b10\n", &by("sort")).unwrap();
    let Some(Legend::Categories { entries, .. }) = data.legend() else { panic!("not categories") };
    assert_eq!(entries.iter().map(|it| &it.0).collect::<Vec<_>>(), ["b9", "b10", "砂"]);
    assert_eq!(colors(&data, 0), [1, 2, 0, 1].map(|entry| entries[entry].1));

    let gbk = b"x,y,sort\n0,0,\xba\xec\n1,1,\xc0\xb6\n";
    assert!(read_with(gbk, &by("sort")).err().unwrap().problem.contains("not UTF-8"));
    assert_eq!(read(gbk).ball_count(0), 2, "a column that is not read may hold anything");
}

#[test]
fn colours_come_from_css_text_or_from_channels() {
    let wanted = [Color::rgb(255, 0, 0), Color::rgb(0, 0, 255)];
    for text in [
        "x,y,colour\n0,0,Red\n30,0,#00F\n",
        "x,y,r,g,b\n0,0,255,0,0\n30,0,0,0,255\n",
        "x,y,red,green,blue\n0,0,1,0,0\n30,0,0,0,1\n",
        "Position.X,Position.Y,Color.R,Color.G,Color.B\n0,0,1,0,0\n30,0,0,0,1\n",
        &dump_step(0, "id x y z ColorR ColorG ColorB", &["1 0 0 0 1 0 0", "2 30 0 0 0 0 1"]),
    ] {
        let data = read(text);
        assert_eq!((colors(&data, 0), data.legend()), (wanted.into(), None), "{text}");
        assert_eq!(balls(&data)[0][0][2], 1.0, "red is no radius");
    }
}
