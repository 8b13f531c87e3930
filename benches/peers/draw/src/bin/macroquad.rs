//! The classic sandbox on macroquad's stock shape calls.

use draw_peers::{BACKGROUND, GRID, Job, OUTLINE, PANEL, report};
use macroquad::prelude::*;
use std::time::Instant;

fn draw(job: &Job) {
    let (width, height) = (job.width as f32, job.height as f32);
    clear_background(BACKGROUND.into());
    for x in (0..=job.width).step_by(60) {
        draw_line(x as f32, 0.0, x as f32, height, 1.0, GRID.into());
    }
    for y in (0..=job.height).step_by(60) {
        draw_line(0.0, y as f32, width, y as f32, 1.0, GRID.into());
    }
    for ball in &job.balls {
        let shrink = ball.shrink();
        draw_circle(ball.x, ball.y, ball.radius + 5.0 * shrink, ball.color(36).into());
        draw_circle(ball.x, ball.y, ball.radius, ball.color(255).into());
        // macroquad's ring grows outward.
        draw_circle_lines(ball.x, ball.y, ball.radius - shrink / 2.0, shrink, OUTLINE.into());
    }
    draw_rectangle(14.0, 12.0, 620.0, 44.0, PANEL.into());
    draw_text(format!("Balls {}   Gravity 1", job.balls.len()), 28.0, 40.0, 20.0, WHITE);
}

async fn run(mut job: Job) {
    let mut times = Vec::new();
    // The first frame warms up without a tick.
    for frame in 0..=job.frames {
        let started = Instant::now();
        if frame > 0 {
            job.tick();
        }
        draw(&job);
        next_frame().await;
        // SAFETY: this thread holds the GL context. No safe call waits for the GPU.
        unsafe { macroquad::miniquad::gl::glFinish() };
        times.extend((frame > 0).then(|| started.elapsed()));
    }
    draw(&job);
    let mut image = get_screen_data();
    image.bytes.chunks_mut(4).for_each(|pixel| pixel[3] = 255);
    image.export_png(&job.png);
    report(times);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let job = Job::from_arguments()?;
    let mut conf = Conf {
        window_width: job.width as i32,
        window_height: job.height as i32,
        sample_count: 0,
        ..Default::default()
    };
    conf.platform.swap_interval = Some(0);
    macroquad::Window::from_config(conf, run(job));
    Ok(())
}
