//! `view --out` to a picture, and `--from`.

use crate::{common::fails, *};

const THREE: &str = "x,y,r,color\n0,0,1,#ff0000\n8,0,1,#00ff00\n0,4,0.5,#0000ff\n";

#[test]
fn the_balls_alone_are_fitted_with_y_up_and_one_scale() {
    let folder = Folder::with("a.csv", THREE);
    for (option, up) in [("", -1.0), ("--y-down", 1.0)] {
        let picture = folder.view(&format!("a.csv --size 401x300 {option}"));
        let [red, green, blue] = [RED, GREEN, BLUE].map(|color| disc(&picture, color).unwrap());
        // Ten units, between margins of 3% of the height.
        let unit = (401.0 - 18.0) / 10.0;
        assert!((green.0 - red.0).abs_diff_eq(Vec2::X * 8.0 * unit, 0.3));
        assert!((blue.0 - red.0).abs_diff_eq(Vec2::Y * 4.0 * up * unit, 0.3));
        assert!((red.0.x - 9.0 - unit).abs() < 0.3 && (red.1 - unit).abs() < 0.3);
        let ink = picture.pixels.iter().filter(|&&pixel| pixel != Color::NIGHT).count() as f32;
        assert!(ink < 2.25 * std::f32::consts::PI * (unit + 1.0).powi(2), "no glow, grid or HUD");
    }
}

#[test]
fn standard_input_and_a_spreadsheets_file_give_the_same_picture() {
    let saved = "\u{feff}My balls;;;\r\n;;;\r\nX;Y;Radius;Colour\r\n0;0;1;red\r\n8;0;1;lime\r\n\
                 0;4;0,5;blue\r\n;;;\r\n";
    let folder = Folder::with("saved.csv", saved);
    let clean = Folder::with("a.csv", THREE);
    let stdin = fs::File::open(clean.0.path().join("a.csv")).unwrap();
    succeeds(folder.run("view - --size 200x150 --out piped.png").stdin(stdin));
    assert!(folder.view("saved.csv --size 200x150") == folder.picture("piped.png"));
}

#[test]
fn our_own_csv_opens_as_it_was_drawn() {
    let folder = Folder::with("a.csv", "x,y,r,color\n100,100,40,#ff0000\n130,140,40,#00ff00\n");
    succeeds(&mut folder.run("render --from a.csv --out own.csv"));
    let picture = folder.view("own.csv --size 200x200");
    let (red, green) = (disc(&picture, RED).unwrap(), disc(&picture, GREEN).unwrap());
    assert!(green.0.cmpgt(red.0).all(), "y points down");
    assert!(green.1 > red.1 + 3.0, "the later ball is on top");
}

#[test]
fn neighbours_near_a_million_stay_apart() {
    let text = "x,y,color\n1000000,1e6,red\n1000000.005,1e6,lime\n1000000.010,1e6,blue\n";
    let picture = Folder::with("a.csv", text).view("a.csv --size 300x100");
    let [red, green, blue] = [RED, GREEN, BLUE].map(|color| disc(&picture, color).unwrap().0.x);
    assert!((green - 150.0).abs() < 0.3 && green - red > 120.0 && blue - green > 120.0);
}

#[test]
fn view_and_colours_stay_fixed_across_frames_and_the_legend_hides_nothing() {
    let text = "frame,x,y,r,heat\n5,0,0,1,0\n7,0,0,1,0\n7,20,5,1,10\n5,9,3,1,4\n";
    let folder = Folder::with("a.csv", text);
    let [first, last] =
        [0, -1].map(|k| folder.view(&format!("a.csv --color-by heat --size 500x300 --frame {k}")));
    let strip = |picture: &Picture, columns: std::ops::Range<usize>| -> Vec<Color> {
        picture.pixels.chunks(500).flat_map(|row| row[columns.clone()].to_vec()).collect()
    };
    let (cold, hot) = (Color::viridis(0.0), Color::viridis(1.0));
    assert!(strip(&first, 0..100) == strip(&last, 0..100) && strip(&first, 0..100).contains(&cold));
    let legend = strip(&first, 430..500);
    assert!(legend == strip(&last, 430..500) && legend.contains(&cold) && legend.contains(&hot));
    assert!(!strip(&first, 0..430).contains(&hot) && strip(&last, 0..430).contains(&hot));
}

#[test]
fn a_cut_off_dump_is_reported_and_its_last_whole_frame_drawn() {
    let pour = include_bytes!("../formats/fixtures/pour.dump");
    let folder = Folder::with("cut.dump", &pour[..pour.len() - 500]);
    let view = "--x-range 0..14 --y-range 0..20 --size 140x200";
    let mut cut = folder.run(&format!("view cut.dump --frame -1 {view} --out cut.png"));
    fails(&mut cut, 0, "the last frame is cut off");
    assert!(folder.picture("cut.png") == folder.view(&format!("pour.dump --frame 4 {view}")));
    fails(&mut folder.run("view pour.dump --out empty.png"), 0, "frame 0 has no balls");
}

#[test]
fn faults_name_their_cause_and_write_nothing() {
    let folder = Folder::with("bad.csv", "x,y\n1,2\n3,four\n");
    for (arguments, status, cause) in [
        ("view bad.csv --out a.png", 1, "bad.csv, line 3, column 2: `y` is `four`"),
        ("render --from bad.csv --out a.png", 1, "bad.csv, line 3, column 2"),
        ("view none.csv --out a.png", 1, "none.csv"),
        ("view pour.dump --out none/a.png", 1, "create its folder"),
        ("view pour.dump", 1, "view pour.dump --out view.png"),
        ("view pour.dump --frame 6 --out a.png", 2, "the frames are 0 to 5"),
        ("view pour.dump --frame -7 --out a.png", 2, "the frames are 0 to 5"),
        ("view pour.dump --color-by heat --out a.png", 2, "the columns are id, type, radius"),
        ("view pour.dump --radius -1 --out a.png", 2, "positive"),
        ("view pour.dump --axes xx --out a.png", 2, "two different letters"),
        ("view pour.dump --x-range 3..1 --out a.png", 2, "MIN below MAX"),
        ("view pour.dump --size 900000x10 --out a.png", 2, "900000"),
        ("view pour.dump --out a.csv", 2, "not tables"),
        ("view pour.dump --fps 10 --out a.png", 2, "for films"),
        ("view pour.dump --fps 60 --out a.gif", 2, "to 50 frames a second"),
    ] {
        fails(&mut folder.run(arguments), status, cause);
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}

#[test]
fn a_colour_is_written_the_same_way_everywhere() {
    let folder = Folder::with("a.csv", "x,y\n0,0\n1,1\n");
    for (color, background) in [("red", "#00f"), ("#f00", "blue"), ("rgb(255,0,0)", "#0000ff")] {
        let picture =
            folder.view(&format!("a.csv --color {color} --background {background} --size 200x200"));
        assert!(disc(&picture, RED).is_some() && picture.pixel(0, 0) == BLUE, "{color}");
    }
}

#[test]
fn a_message_is_a_few_lines_whatever_it_quotes() {
    let (word, words, lines) = ("w".repeat(9000), "w ".repeat(4000), "w\n".repeat(4000));
    let folder = Folder::with("a.csv", "x,y\n1,2\n");
    let check = |command: &mut Command, status, cause| {
        let message = fails(command, status, cause);
        assert!(message.len() < 800 && message.lines().count() <= 10, "{message}");
    };
    let names: String = (0..5000).map(|nth| format!("name{nth},")).collect();
    let scene = |line: String| format!("version = 1\n[look]\n{line}\n");
    for (content, command, cause) in [
        (format!("{names}\n{}\n", "1,".repeat(5000)), "view", "more"),
        (format!("x,y,x ({word})\n1,2,3\n"), "view", "same meaning"),
        (format!("x,y ({word})\n1,\"{lines}\"\n"), "view", "not a number"),
        (format!("ITEM: BOX BOUNDS {words}\nno\n"), "view", "does not hold"),
        (scene(format!("{word} = 1")), "render --scene", "unknown field"),
        (scene(format!("background = \"\"\"{lines}\"\"\"")), "render --scene", "not a colour"),
        (scene(format!("background = \"{words}\"")), "render --scene", "not a colour"),
    ] {
        fs::write(folder.0.path().join("in.toml"), content).unwrap();
        check(&mut folder.run(&format!("{command} in.toml --out a.png")), 1, cause);
    }
    for value in [&word, &words, &lines] {
        check(folder.run("view a.csv --out a.png --size").arg(value), 2, "expected WxH");
        check(folder.run("view a.csv --out a.png --x").arg(value), 2, "no column");
        check(folder.run("view a.csv").arg(format!("--{value}")), 2, "unexpected argument");
        check(folder.run("view --out a.png").arg(value), 1, "os error");
    }
}
