/* Frames on a real vsync while a peer floods a socket, a 1 GiB file is read in chunks over and
 * over, and work runs on the pool. */
#include <math.h>
#include <pthread.h>
#include <sys/socket.h>

#include <frameloop/sdl.h>

#include "loopback.h"
#include "period.h"

#define FILE_SIZE (INT64_C(1) << 30)

enum {
    WARM_UP_FRAMES = 24,
    MEASURED_MS = 4000,
    DRAW_MS = 2,
    CHUNK_SIZE = 4 << 20
};

static const struct bench_row frames_row = {
    .table = IO_TABLE,
    .name = "Frames made on a real vsync, under a flood, a 1 GiB read and pool work",
    .unit = "%",
    .higher_is_better = true,
};

static const struct bench_row memory_row = {
    .table = IO_TABLE,
    .name = "Growth of memory under that load",
    .unit = "MiB",
};

static const struct bench_row socket_row = {
    .table = IO_TABLE,
    .name = "Bytes taken from the socket under that load",
    .unit = "MiB/s",
    .higher_is_better = true,
};

static const struct bench_row file_row = {
    .table = IO_TABLE,
    .name = "Bytes taken from the file under that load",
    .unit = "MiB/s",
    .higher_is_better = true,
};

struct run {
    SDL_Renderer *renderer;
    double period_ms;
    long frames; /* negative while warming up */
    long vsyncs;
    double started;
    double presented;
    int64_t resident_before;
    int64_t most_resident;
    const char *path;
    int port;
    pthread_t peer;
    size_t socket_bytes;
    size_t file_bytes;
    size_t work_done;
};

static void *flood(void *data)
{
    static const char bytes[64 * 1024];
    const struct run *run = data;
    const int fd = connect_plain(run->port);
    while (send(fd, bytes, sizeof bytes, MSG_NOSIGNAL) > 0)
        continue;
    return NULL;
}

static void take_data(floop *loop, const floop_event *event, void *data)
{
    struct run *run = data;
    run->socket_bytes += event->detail.size;
}

static void welcome(floop *loop, const floop_event *event, void *data)
{
    floop_on(loop, event->detail.id, "data", take_data, data);
}

static floop_result take_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    struct run *run = data;
    run->file_bytes += chunk->size;
    return floop_nothing();
}

static floop_result read_again(floop *loop, floop_result result, void *data)
{
    struct run *run = data;
    floop_then(floop_read_chunks(loop, run->path, CHUNK_SIZE, take_chunk, run, NULL), read_again,
               NULL, run);
    return floop_nothing();
}

static floop_result work_again(floop *loop, floop_result result, void *data)
{
    struct run *run = data;
    run->work_done++;
    floop_then(floop_run_work(loop, spin_briefly, NULL, NULL), work_again, NULL, run);
    return floop_nothing();
}

static void start_load(floop *loop, struct run *run)
{
    run->resident_before = bench_resident_bytes();
    run->path = make_file(FILE_SIZE);
    run->port = serve(loop, welcome, run);
    bench_require(pthread_create(&run->peer, NULL, flood, run) == 0, "cannot start a thread");
    read_again(loop, floop_nothing(), run);
    work_again(loop, floop_nothing(), run);
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    struct run *run = data;
    if (run->frames == 0)
        start_load(loop, run);
    if (run->frames > 0 && run->presented - run->started >= MEASURED_MS &&
        run->file_bytes >= FILE_SIZE) {
        floop_stop(loop);
        return;
    }
    const int64_t resident = bench_resident_bytes();
    if (resident > run->most_resident)
        run->most_resident = resident;
    bench_spin_ms(DRAW_MS);
    SDL_RenderClear(run->renderer);
    floop_request_animation_frame(loop, draw, run);
}

static void present(floop *loop, SDL_Window *window, bool paces, void *data)
{
    struct run *run = data;
    SDL_RenderPresent(run->renderer);
    const double now = floop_now(loop);
    if (++run->frames == 0)
        run->started = now;
    if (run->frames > 0)
        run->vsyncs += lround(fmax(1, (now - run->presented) / run->period_ms));
    run->presented = now;
}

int main(void)
{
    bench_require(SDL_Init(SDL_INIT_VIDEO) == 0, "%s", SDL_GetError());
    SDL_Window *window = SDL_CreateWindow("flooded", 0, 0, 320, 200, 0);
    struct run run = {
        .renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC),
        .frames = -WARM_UP_FRAMES,
    };
    bench_require(run.renderer, "%s", SDL_GetError());
    run.period_ms = bench_period_ms(run.renderer);

    floop *loop = create_loop();
    const floop_sdl_options options = {.renderer = run.renderer, .present = present, .data = &run};
    bench_require(floop_sdl_attach(loop, &options), "%s", floop_last_error_message());
    floop_request_animation_frame(loop, draw, &run);
    floop_run_for(loop, 40000);
    floop_destroy(loop);
    bench_require(run.file_bytes >= FILE_SIZE && run.socket_bytes > 0 && run.work_done > 1,
                  "too little load: %zu file bytes, %zu socket bytes, %zu pieces of work",
                  run.file_bytes, run.socket_bytes, run.work_done - 1);
    pthread_join(run.peer, NULL);
    SDL_Quit();

    const double seconds = (run.presented - run.started) / 1000;
    bench_report(&frames_row, BENCH_FRAMELOOP, 100.0 * (double)run.frames / (double)run.vsyncs);
    bench_report(&memory_row, BENCH_FRAMELOOP,
                 (double)(run.most_resident - run.resident_before) / (1 << 20));
    bench_report(&socket_row, BENCH_FRAMELOOP, (double)run.socket_bytes / (1 << 20) / seconds);
    bench_report(&file_row, BENCH_FRAMELOOP, (double)run.file_bytes / (1 << 20) / seconds);
    return 0;
}
