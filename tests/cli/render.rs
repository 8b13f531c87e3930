//! `render`, and the commands that only print.

use crate::Folder;
use crate::common::{mean_difference, succeeds};
use ballstorm::{Color, UVec2};

fn with_still() -> Folder {
    let folder = Folder::new();
    std::fs::write(folder.path("still.csv"), include_bytes!("../look/still.csv")).unwrap();
    std::fs::write(folder.path("raylib.png"), include_bytes!("../look/still.png")).unwrap();
    folder
}

#[test]
fn the_still_looks_like_raylibs() {
    let folder = with_still();
    folder.run("render --from still.csv --out ours.png");
    let ours = folder.picture("ours.png");
    let difference = mean_difference(&ours, &folder.picture("raylib.png"));
    println!("mean difference from raylib: {difference:.3}");
    assert!(difference <= 1.0, "{difference}");
    assert_eq!(ours.pixel(350, 250), Color::rgb(16, 18, 28));
}

#[test]
#[cfg(target_os = "linux")]
fn gl_draws_the_same_picture_and_is_the_fallback() {
    let folder = Folder::new();
    folder.run("render --balls 20000 --ticks 60 --hud --out default.png");
    succeeds(
        folder
            .command("render --balls 20000 --ticks 60 --hud --out gl.png")
            .env("WGPU_BACKEND", "gl"),
    );
    assert!(mean_difference(&folder.picture("gl.png"), &folder.picture("default.png")) < 0.5);

    let mut no_vulkan = folder.command("bench --balls 9 --frames 1");
    no_vulkan
        .env("VK_ICD_FILENAMES", folder.path("none.json"))
        .env("VK_DRIVER_FILES", folder.path("none.json"));
    assert!(succeeds(&mut no_vulkan).contains(", gl,"));
}

#[test]
fn a_table_reads_back_exactly_and_needs_no_gpu() {
    let folder = Folder::new();
    let without_gpu = |arguments| succeeds(folder.command(arguments).env("WGPU_BACKEND", "none"));
    without_gpu("render --balls 3000 --ticks 100 --out direct.csv");
    without_gpu("render --balls 3000 --ticks 40 --out half.csv");
    without_gpu("render --from half.csv --ticks 60 --out resumed.csv");
    assert!(folder.bytes("direct.csv").starts_with(b"x,y,r,vx,vy,color\n"));
    assert!(folder.bytes("direct.csv") == folder.bytes("resumed.csv"));
}

#[test]
fn the_seed_decides_the_state_and_the_thread_count_does_not() {
    let folder = Folder::new();
    for (options, name) in [("--threads 1", "a"), ("--threads 5 --seed 0", "b"), ("--seed 1", "c")]
    {
        folder.run(&format!("render --balls 200k --ticks 20 {options} --out {name}.csv"));
    }
    assert!(
        folder.bytes("a.csv") == folder.bytes("b.csv")
            && folder.bytes("a.csv") != folder.bytes("c.csv")
    );
}

#[test]
fn the_hud_shows_only_when_asked_and_in_the_language_asked() {
    let folder = Folder::new();
    for (options, name) in [("", "bare"), ("--hud", "zh"), ("--hud --lang en", "en")] {
        folder.run(&format!("render --balls 0 {options} --out {name}.png"));
    }
    let [bare, zh, en] = ["bare.png", "zh.png", "en.png"].map(|name| folder.picture(name));
    assert!(bare.pixels.iter().all(|pixel| pixel.r < 40));
    assert!(zh != en);
    // The panel is 620x44 at (14, 12), and hints stay in the top 110 pixels.
    let panel = zh.pixel(630, 34);
    assert!(
        panel.r < 13
            && [(15, 34), (633, 34), (570, 12), (570, 55)]
                .iter()
                .all(|&(x, y)| zh.pixel(x, y) == panel)
    );
    assert!(
        [(13, 34), (634, 34), (570, 11), (570, 56)]
            .iter()
            .all(|&(x, y)| zh.pixel(x, y) == Color::NIGHT)
    );
    assert!(zh.pixels[110 * 920..280 * 920] == bare.pixels[110 * 920..280 * 920]);
    assert!(zh.pixel(480, 310).r > 80, "the crosshair is in the middle");
}

#[test]
fn scale_multiplies_the_pixels() {
    let folder = with_still();
    folder.run("render --from still.csv --scale 2 --out large.png");
    let large = folder.picture("large.png");
    assert_eq!(large.size, UVec2::new(1840, 1240));
    assert_eq!(large.pixel(2 * 779, 2 * 460), Color::rgb(0xbb, 0x8f, 0x72));
}

#[test]
fn a_film_starts_at_its_tick_and_its_parts_are_identical() {
    let folder = Folder::new();
    let scene = "render --balls 8000 --size 301x201";
    folder.run(&format!("{scene} --ticks 10 --seconds 0.2 --fps 30 --out whole%d.png"));
    folder.run(&format!("{scene} --ticks 10 --seconds 0.2 --fps 30 --range 4.. --out part%d.png"));
    folder.run(&format!("{scene} --ticks 20 --out still.png"));
    assert!(folder.picture("whole5.png") == folder.picture("still.png"));
    assert!(folder.bytes("whole4.png") == folder.bytes("part4.png"));
    assert!(!folder.path("whole6.png").exists() && !folder.path("part3.png").exists());
}

#[test]
fn every_listed_scene_prints_as_a_file_that_gives_the_same_world() {
    let folder = Folder::new();
    let list = folder.run("scenes");
    assert!(list.starts_with("1  sandbox"));
    for name in list.lines().map(|line| line.split_whitespace().nth(1).unwrap()) {
        std::fs::write(folder.path("copy.toml"), folder.run(&format!("scenes {name}"))).unwrap();
        folder.run(&format!("render --scene {name} --ticks 3 --out built-in.csv"));
        folder.run("render --scene copy.toml --ticks 3 --out copy.csv");
        assert!(folder.bytes("built-in.csv") == folder.bytes("copy.csv"), "{name}");
    }
}

#[test]
fn listed_adapters_can_be_chosen_and_shells_get_completions() {
    let folder = Folder::new();
    let list = folder.run("adapters");
    let last = list.lines().count() - 1;
    let name = list.lines().last().unwrap().split("  ").nth(1).unwrap();
    assert!(folder.run(&format!("bench --balls 1 --frames 1 --adapter {last}")).contains(name));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).contains("no-cull"), "{shell}");
    }
}
