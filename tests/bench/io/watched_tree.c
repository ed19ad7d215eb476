/* Frames while a tree of 50,000 files is watched: the first scan, a change to every file, the
 * removal of half of them, and the cancelling of the watch. Then 5,000 files are watched one by
 * one, and all are changed. */
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loopback.h"

enum {
    DIRECTORIES = 1000,
    FILES_IN_EACH = 50,
    FILES = DIRECTORIES * FILES_IN_EACH,
    SINGLE_FILES = 5000,
    DRAW_MS = 2,
    PATIENCE_MS = 60000
};

static const struct bench_row missed_row = {
    .table = IO_TABLE,
    .name = "Frames missed while a tree of 50,000 files is watched, changed and let go",
    .unit = "frames",
};

static const struct bench_row step_row = {
    .table = IO_TABLE,
    .name = "The longest step of that watch",
    .unit = "ms",
};

static const struct bench_row scan_row = {
    .table = IO_TABLE,
    .name = "The first scan of that tree",
    .unit = "ms",
};

static const struct bench_row singles_row = {
    .table = IO_TABLE,
    .name = "The longest step when 5,000 watched files of one directory change",
    .unit = "ms",
};

static char root[] = P_tmpdir "/frameloop-bench-XXXXXX";

static struct {
    bool is_stepped;
    int events;
    unsigned missed;
    int64_t last_beat, longest_step;
} run;

/* A step is the processor time that the loop's thread uses between two of our callbacks. */
static void beat(void)
{
    const int64_t now = bench_thread_cpu_ns();
    if (now - run.last_beat > run.longest_step)
        run.longest_step = now - run.last_beat;
    run.last_beat = now;
}

static void tick(floop *loop, void *data)
{
    beat();
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    beat();
    run.missed += frame->missed;
    bench_spin_ms(DRAW_MS);
    floop_request_animation_frame(loop, draw, NULL);
    run.last_beat = bench_thread_cpu_ns();
}

static void count_event(floop *loop, const floop_event *event, void *data)
{
    beat();
    run.events++;
}

static void await_events(floop *loop, int count)
{
    const double give_up = floop_now(loop) + PATIENCE_MS;
    while (run.events < count && floop_now(loop) < give_up) {
        if (run.is_stepped)
            floop_dispatch(loop, 0);
        else
            floop_run_for(loop, 5);
        beat();
    }
    bench_require(run.events == count, "%d events came, and not %d", run.events, count);
    run.events = 0;
}

static const char *name_of(int file)
{
    static char name[32];
    snprintf(name, sizeof name, "tree/%d/%d", file / FILES_IN_EACH, file % FILES_IN_EACH);
    return name;
}

static const char *directory_of(int file)
{
    static char name[32];
    snprintf(name, sizeof name, "tree/%d", file / FILES_IN_EACH);
    return name;
}

static const char *single_name(int file)
{
    static char name[32];
    snprintf(name, sizeof name, "singles/%d", file);
    return name;
}

static void *touch_tree(void *data)
{
    for (int i = 0; i < FILES; i++)
        utimensat(AT_FDCWD, name_of(i), NULL, 0);
    return NULL;
}

static void *remove_half(void *data)
{
    for (int i = 0; i < FILES / 2; i++) {
        unlink(name_of(i));
        if ((i + 1) % FILES_IN_EACH == 0)
            rmdir(directory_of(i));
    }
    return NULL;
}

static void *touch_singles(void *data)
{
    for (int i = 0; i < SINGLE_FILES; i++)
        utimensat(AT_FDCWD, single_name(i), NULL, 0);
    return NULL;
}

static void change_and_await(floop *loop, void *(*change)(void *), int events)
{
    pthread_t thread;
    bench_require(pthread_create(&thread, NULL, change, NULL) == 0, "cannot start a thread");
    run.last_beat = bench_thread_cpu_ns();
    await_events(loop, events);
    pthread_join(thread, NULL);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static void remove_files(void)
{
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void make_files(void)
{
    bench_require(mkdtemp(root) && chdir(root) == 0, "cannot make a directory");
    atexit(remove_files);
    mkdir("tree", 0700);
    mkdir("singles", 0700);
    for (int i = 0; i < FILES; i++) {
        if (i % FILES_IN_EACH == 0)
            mkdir(directory_of(i), 0700);
        bench_require(close(creat(name_of(i), 0600)) == 0, "cannot make a file");
    }
    for (int i = 0; i < SINGLE_FILES; i++)
        bench_require(close(creat(single_name(i), 0600)) == 0, "cannot make a file");
}

static void listen_to(floop *loop, floop_id watch, const char *type)
{
    bench_require(floop_on(loop, watch, type, count_event, NULL), "%s", floop_last_error_message());
}

static void measure_tree(floop *loop)
{
    const double started = floop_now(loop);
    run.missed = 0;
    run.longest_step = 0;
    const floop_id watch = floop_watch_tree(loop, "tree", NULL);
    listen_to(loop, watch, "ready");
    listen_to(loop, watch, "change");
    await_events(loop, 1);
    const double scan_ms = floop_now(loop) - started;
    change_and_await(loop, touch_tree, FILES);
    change_and_await(loop, remove_half, (FILES + DIRECTORIES) / 2);
    floop_cancel(loop, watch);
    floop_run_for(loop, 500);
    bench_report(&missed_row, BENCH_FRAMELOOP, run.missed);
    bench_report(&step_row, BENCH_FRAMELOOP, (double)run.longest_step / 1e6);
    bench_report(&scan_row, BENCH_FRAMELOOP, scan_ms);
}

static void measure_singles(floop *loop)
{
    for (int i = 0; i < SINGLE_FILES; i++)
        listen_to(loop, floop_watch_file(loop, single_name(i)), "change");
    floop_run_for(loop, 100);
    /* Each watch begins with a task that fires no event, and the loop runs such tasks for a
     * millisecond on end. Taking one step at a time tells them apart. */
    run.is_stepped = true;
    run.longest_step = 0;
    change_and_await(loop, touch_singles, SINGLE_FILES);
    bench_report(&singles_row, BENCH_FRAMELOOP, (double)run.longest_step / 1e6);
}

int main(void)
{
    make_files();
    floop *loop = floop_create(&(floop_options){.clamp = FLOOP_CLAMP_NONE});
    bench_require(loop, "%s", floop_last_error_message());
    floop_request_animation_frame(loop, draw, NULL);
    /* This cuts up the stretches in which the watch fires no event. */
    floop_set_interval(loop, tick, 0.1, NULL);
    floop_run_for(loop, 200);
    measure_tree(loop);
    measure_singles(loop);
    floop_destroy(loop);
    return 0;
}
