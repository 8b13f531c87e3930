// The classic sandbox on raylib's stock shape calls.
// Usage: START.csv WIDTH HEIGHT FRAMES OUT.png. Prints the median frame in milliseconds.
#include <math.h>
#include <raylib.h>
#include <rlgl.h>
#include <stdio.h>
#include <stdlib.h>

extern void (*glad_glFinish)(void); // loaded by raylib's own GL loader

typedef struct { float x, y, r, vx, vy; Color c; } Ball;

static void step(Ball *b, float w, float h) {
    b->vy += 1;
    b->x += b->vx;
    b->y += b->vy;
    if (b->x < b->r) { b->x = b->r; b->vx = -b->vx; }
    if (b->x > w - b->r) { b->x = w - b->r; b->vx = -b->vx; }
    if (b->y < b->r) { b->y = b->r; b->vy = -b->vy; }
    if (b->y > h - b->r) {
        b->y = h - b->r;
        b->vy = truncf(-b->vy * 9 / 10);
        if (b->vy == 0) b->vy = -4;
    }
}

static void draw(const Ball *balls, int n, int w, int h) {
    Color line = {255, 255, 255, 12};
    ClearBackground((Color){16, 18, 28, 255});
    for (int x = 0; x <= w; x += 60) DrawLine(x, 0, x, h, line);
    for (int y = 0; y <= h; y += 60) DrawLine(0, y, w, y, line);
    for (const Ball *b = balls; b < balls + n; b++) {
        Vector2 p = {b->x, b->y};
        float shrink = fminf(b->r / 9, 1); // glow and outline shrink with a ball under 9 px
        DrawCircleV(p, b->r + 5 * shrink, (Color){b->c.r, b->c.g, b->c.b, 36});
        DrawCircleV(p, b->r, b->c);
        DrawCircleLinesV(p, b->r, (Color){255, 255, 255, 70 * shrink});
    }
    DrawRectangleRounded((Rectangle){14, 12, 620, 44}, 0.45f, 12, (Color){10, 12, 20, 190});
    DrawText(TextFormat("Balls %d   Gravity 1", n), 28, 24, 20, (Color){225, 232, 245, 255});
}

static int by_value(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

int main(int argc, char **argv) {
    FILE *csv = argc == 6 ? fopen(argv[1], "r") : NULL;
    if (!csv) return fputs("usage: START.csv WIDTH HEIGHT FRAMES OUT.png\n", stderr), 2;
    int w = atoi(argv[2]), h = atoi(argv[3]), frames = atoi(argv[4]), n = 0, room = 0;
    Ball *balls = NULL, b = {.c.a = 255};
    for (char row[256]; fgets(row, sizeof row, csv);) {
        if (sscanf(row, "%f,%f,%f,%f,%f,#%2hhx%2hhx%2hhx", &b.x, &b.y, &b.r, &b.vx, &b.vy, &b.c.r, &b.c.g, &b.c.b) != 8) continue;
        if (n == room && !(balls = realloc(balls, (room = 2 * room + 64) * sizeof b))) return 1;
        balls[n++] = b;
    }

    SetTraceLogLevel(LOG_ERROR);
    InitWindow(w, h, "raylib"); // without FLAG_VSYNC_HINT raylib sets swap interval 0
    double *ms = calloc(frames + 1, sizeof *ms);
    if (!IsWindowReady() || !ms) return 1;
    for (int f = 0; f <= frames; f++) { // the first frame warms up without a tick
        double started = GetTime();
        for (int i = 0; f > 0 && i < n; i++) step(balls + i, w, h);
        BeginDrawing();
        draw(balls, n, w, h);
        EndDrawing();
        glad_glFinish();
        ms[f] = (GetTime() - started) * 1e3;
    }
    BeginDrawing();
    draw(balls, n, w, h);
    rlDrawRenderBatchActive();
    if (!ExportImage(LoadImageFromScreen(), argv[5])) return 1;
    qsort(ms + 1, frames, sizeof *ms, by_value);
    printf("%.3f\n", ms[1 + frames / 2]);
    CloseWindow();
}
