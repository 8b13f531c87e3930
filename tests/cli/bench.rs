//! `bench` reports what it ran, and runs what it reports.

use crate::Folder;
use crate::common::reference::Reference;
use ballstorm::sim::{Setup, World};
use ballstorm::{UVec2, Vec2};
use serde_json::Value;

fn json(folder: &Folder, options: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("--bench --json {options}"))).unwrap()
}

#[test]
fn the_timed_frame_is_the_true_picture_of_the_last_tick() {
    let (folder, size) = (Folder::new(), UVec2::new(701, 403));
    let mut world = World::new(Setup { window: size, ..Setup::classic(20_000) }, 0).unwrap();
    (0..63).for_each(|_| world.tick());
    let circles: Vec<_> = (0..world.len()).map(|index| world.balls().circle(index)).collect();
    folder.run("render --balls 0 --size 701x403 --out grid.png");
    let reference = Reference::over(&folder.picture("grid.png")).paint(&circles, 1.0);

    for (option, drawn) in [("", 1..5_000), ("--no-cull", 20_000..20_001)] {
        let result = json(
            &folder,
            &format!("--balls 20000 --size 701x403 --frames 3 --out last.png {option}"),
        );
        assert_eq!(result["state_hash"], format!("{:016x}", world.state_hash()));
        assert_eq!((&result["balls"], &result["frames"]), (&20_000.into(), &3.into()));
        assert!(drawn.contains(&result["drawn"].as_u64().unwrap()), "{result}");
        for phase in ["frame_ms", "step_ms", "upload_ms", "gpu_ms"] {
            let [median, p99] = ["median", "p99"].map(|key| result[phase][key].as_f64().unwrap());
            assert!(0.0 < median && median <= p99, "{phase}: {result}");
        }
        assert!(result["adapter"].is_string() && result["peak_memory_bytes"].as_u64() > Some(0));

        let picture = folder.picture("last.png");
        let off_crosshair = |at: UVec2| {
            (at.as_vec2() - size.as_vec2() / 2.0).abs().cmpgt(Vec2::new(28.0, 18.0)).any()
        };
        reference
            .deviation_where(&picture, |at| at.y >= 110 && off_crosshair(at))
            .assert_small(option);
        assert!(
            reference.deviation_where(&picture, |at| at.y < 56).worst > 100.0,
            "the HUD is drawn too"
        );
    }
}

#[test]
fn hidden_balls_are_not_drawn() {
    let folder = Folder::new();
    for (balls, ticks, most) in
        [("100k", 60, 10_000), ("100k", 900, 20_000), ("1M", 60, 20_000), ("1M", 900, 50_000)]
    {
        let result =
            json(&folder, &format!("--balls {balls} --ticks {ticks} --frames 1 --size 1920x1080"));
        assert!(result["drawn"].as_u64().unwrap() <= most, "{result}");
    }
}

#[test]
fn the_suite_is_an_array_of_small_and_large_scenes() {
    let results = json(&Folder::new(), "--frames 1 --ticks 1 --size 160x160");
    let counts: Vec<_> = results
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["balls"].as_u64().unwrap())
        .collect();
    assert!(counts.contains(&9) && counts.contains(&100_000), "{counts:?}");
}

#[test]
fn the_table_names_the_machine_and_each_phase() {
    let table = Folder::new().run("bench --balls 0 --frames 2");
    for word in
        ["Adapter", "threads", "920x620", "Mean fps", "Peak memory", "p99", "step", "upload", "GPU"]
    {
        assert!(table.contains(word), "{word} is not in {table}");
    }
}

#[test]
fn the_search_reports_only_a_count_that_it_timed() {
    let result = json(&Folder::new(), "--find-max --scene galton --frames 1 --size 100x80");
    assert!(result["max_balls"].as_u64() <= result["balls"].as_u64(), "{result}");
    assert!(result["max_balls"].as_u64() < Some(256), "the emitter has given only a few: {result}");
}
