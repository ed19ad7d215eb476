/* Reading what a child writes, against libuv's own processes and pipes. frameloop runs frames
 * meanwhile, and libuv has nothing else to do. Both use the same kind of pipe or socket. The child
 * is this program. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "loopback.h"

static char self[] = "/proc/self/exe";

enum {
    ROUNDS = 3,
    BLOCK = 64 << 10,
    LINE = 64,
    STARTS = 100
};

struct workload {
    const char *name;
    const char *write_size; /* "0" for sizes that vary from 1 byte to a block */
    const char *mebibytes;
    floop_stdio carrier;
    bool by_lines;
};

struct tally {
    size_t bytes;
    size_t lines;
    int64_t ns;
};

static const struct bench_row missed_row = {
    .table = IO_TABLE,
    .name = "Frames missed while those outputs are read",
    .unit = "frames",
};

static const struct bench_row start_row = {
    .table = IO_TABLE,
    .name = "Time in the call that starts a child, from a process of 256 MiB",
    .unit = "ms",
};

static int be_the_child(size_t write_size, size_t total)
{
    static char text[2 * BLOCK];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = i % LINE == LINE - 1 ? '\n' : 'x';
    for (size_t done = 0; done < total;) {
        const size_t size = write_size ? write_size : 1 + bench_random(1U << bench_random(17));
        const ssize_t count =
            write(STDOUT_FILENO, text + done % LINE, size < total - done ? size : total - done);
        if (count < 0)
            return 1;
        done += (size_t)count;
    }
    return 0;
}

static void take_bytes(floop *loop, const floop_event *event, void *data)
{
    ((struct tally *)data)->bytes += event->detail.size;
}

static void take_line(floop *loop, const floop_event *event, void *data)
{
    ((struct tally *)data)->bytes += event->detail.size + 1;
    ((struct tally *)data)->lines++;
}

static void draw(floop *loop, const floop_frame *frame, void *missed)
{
    *(unsigned *)missed += frame->missed;
    floop_request_animation_frame(loop, draw, missed);
}

static void read_with_frameloop(const struct workload *load, struct tally *tally, unsigned *missed)
{
    floop *loop = create_loop();
    floop_child child;
    floop_request_animation_frame(loop, draw, missed);
    const int64_t start = bench_now_ns();
    floop_promise *ended = floop_spawn(loop, FLOOP_STRINGS(self, load->write_size, load->mebibytes),
                                       &(floop_process_options){.output = load->carrier}, &child);
    if (load->by_lines)
        floop_on(loop, child.output, "line", take_line, tally);
    else
        floop_on(loop, child.output, "data", take_bytes, tally);
    const floop_result result = floop_run_until(ended);
    tally->ns += bench_now_ns() - start;
    bench_require(!result.error, "%s", result.message);
    floop_destroy(loop);
}

struct peer {
    uv_process_t process;
    uv_pipe_t pipe;
    struct tally *tally;
    bool by_lines;
    size_t kept; /* the start of a line, at the front of the buffer */
    char buffer[2 * BLOCK];
};

static void lend_buffer(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer)
{
    struct peer *peer = pipe->data;
    *buffer = uv_buf_init(peer->buffer + peer->kept, BLOCK);
}

static void split_lines(struct peer *peer, size_t count)
{
    char *line = peer->buffer;
    const char *end = line + peer->kept + count;
    for (char *next; (next = memchr(line, '\n', (size_t)(end - line))); line = next + 1) {
        *next = '\0';
        peer->tally->lines++;
    }
    peer->kept = (size_t)(end - line);
    memmove(peer->buffer, line, peer->kept);
}

static void take_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer)
{
    struct peer *peer = pipe->data;
    if (count < 0) {
        uv_close((uv_handle_t *)pipe, NULL);
        return;
    }
    peer->tally->bytes += (size_t)count;
    if (peer->by_lines)
        split_lines(peer, (size_t)count);
}

static void close_process(uv_process_t *process, int64_t code, int signal)
{
    uv_close((uv_handle_t *)process, NULL);
}

/* Returns how long uv_spawn took. */
static int64_t read_with_libuv(const struct workload *load, struct tally *tally)
{
    static struct peer peer;
    uv_loop_t loop;
    peer = (struct peer){.tally = tally, .by_lines = load->by_lines};
    uv_loop_init(&loop);
    uv_pipe_init(&loop, &peer.pipe, 0);
    peer.pipe.data = &peer;
    char *arguments[] = {self, (char *)load->write_size, (char *)load->mebibytes, NULL};
    uv_stdio_container_t streams[] = {
        {UV_IGNORE, {0}}, {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {(uv_stream_t *)&peer.pipe}}};
    uv_file ends[2];
    if (load->carrier == FLOOP_STDIO_PIPE) {
        bench_require(uv_pipe(ends, UV_NONBLOCK_PIPE, 0) == 0, "cannot make a pipe");
        uv_pipe_open(&peer.pipe, ends[0]);
        streams[1] = (uv_stdio_container_t){UV_INHERIT_FD, {.fd = ends[1]}};
    }
    const uv_process_options_t options = {close_process, self, arguments, .stdio_count = 2,
                                          .stdio = streams};
    const int64_t start = bench_now_ns();
    bench_require(uv_spawn(&loop, &peer.process, &options) == 0, "libuv cannot start a child");
    const int64_t started = bench_now_ns();
    if (load->carrier == FLOOP_STDIO_PIPE)
        close(ends[1]);
    uv_read_start((uv_stream_t *)&peer.pipe, lend_buffer, take_read);
    uv_run(&loop, UV_RUN_DEFAULT);
    tally->ns += bench_now_ns() - start;
    uv_loop_close(&loop);
    return started - start;
}

static void measure(const struct workload *load, unsigned *missed)
{
    const struct bench_row row = {IO_TABLE, load->name, "MiB/s", true};
    struct tally ours = {0};
    struct tally theirs = {0};
    for (int round = 0; round < ROUNDS; round++) {
        read_with_frameloop(load, &ours, missed);
        read_with_libuv(load, &theirs);
    }
    const size_t mebibytes = ROUNDS * strtoul(load->mebibytes, NULL, 10);
    bench_require(ours.bytes == mebibytes << 20 && theirs.bytes == ours.bytes &&
                      ours.lines == theirs.lines,
                  "bytes or lines were lost");
    bench_report(&row, BENCH_FRAMELOOP, (double)mebibytes / (double)ours.ns * 1e9);
    bench_report(&row, "libuv", (double)mebibytes / (double)theirs.ns * 1e9);
}

static void measure_starts(void)
{
    static const struct workload silent = {.write_size = "0", .mebibytes = "0"};
    double ours[STARTS];
    double theirs[STARTS];
    void *ballast = bench_alloc(256, 1 << 20);
    floop *loop = create_loop();
    for (int i = 0; i < STARTS; i++) {
        const int64_t start = bench_now_ns();
        floop_child child;
        floop_promise *ended =
            floop_spawn(loop, FLOOP_STRINGS(self, "0", "0"),
                        &(floop_process_options){.output = FLOOP_STDIO_PIPE}, &child);
        ours[i] = (double)(bench_now_ns() - start) / 1e6;
        bench_require(!floop_run_until(ended).error, "cannot start a child");
        theirs[i] = (double)read_with_libuv(&silent, &(struct tally){0}) / 1e6;
    }
    floop_destroy(loop);
    free(ballast);
    bench_report(&start_row, BENCH_FRAMELOOP, bench_percentile(ours, STARTS, 50));
    bench_report(&start_row, "libuv", bench_percentile(theirs, STARTS, 50));
}

int main(int argc, char **argv)
{
    if (argc == 3)
        return be_the_child(strtoul(argv[1], NULL, 10), strtoul(argv[2], NULL, 10) << 20);
    static const struct workload loads[] = {
        {"A child's output through a socket, 64 KiB a write", "65536", "512", FLOOP_STDIO_SOCKET,
         false},
        {"The same through a pipe", "65536", "512", FLOOP_STDIO_PIPE, false},
        {"Through a pipe, 64 bytes a write", "64", "8", FLOOP_STDIO_PIPE, false},
        {"Through a pipe, in writes of any size", "0", "256", FLOOP_STDIO_PIPE, false},
        {"By lines of 64 bytes, each a task of ours", "4096", "32", FLOOP_STDIO_PIPE, true},
    };
    unsigned missed = 0;
    for (size_t i = 0; i < sizeof loads / sizeof loads[0]; i++)
        measure(&loads[i], &missed);
    bench_report(&missed_row, BENCH_FRAMELOOP, missed);
    measure_starts();
    return 0;
}
