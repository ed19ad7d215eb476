#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "tour.h"

enum {
    PATH_SIZE = 256,
    LARGE = 600 << 10, /* more than a pipe takes at once, and more than one block of the queue */
};

static char zeros[LARGE];

static bool note_line(floop *loop, floop_id stream)
{
    const floop_result line = floop_await(floop_stream_read_line(loop, stream, NULL));
    if (!fulfilled(line))
        return false;
    note("%s", describe(line));
    return true;
}

static floop_id adopt(floop *loop, int fd)
{
    const floop_id stream = floop_stream_open(loop, fd);
    if (!made(stream))
        close(fd);
    return stream;
}

static floop_result use_a_pipe(floop *loop, void *data)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const floop_id reader = adopt(loop, ends[0]);
    const floop_id writer = adopt(loop, ends[1]);
    if (reader && writer && worked(floop_stream_write(loop, writer, "a\nb", 3)) &&
        fulfilled(floop_await(floop_stream_finish(loop, writer, NULL))) &&
        note_line(loop, reader) && note_line(loop, reader))
        note_line(loop, reader);
    floop_cancel(loop, reader);
    floop_cancel(loop, writer);
    return floop_nothing();
}

static floop_result copy_a_file(floop *loop, void *directory)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/zeros", (const char *)directory);
    const int fd = open(path, O_RDWR | O_CREAT, 0600);
    assert_int_equal(ftruncate(fd, 100000), 0);
    const floop_id from = adopt(loop, fd);
    const floop_id to = adopt(loop, open("/dev/null", O_WRONLY));
    if (from && to) {
        const floop_result count = floop_await(floop_stream_copy(loop, from, to, NULL));
        if (fulfilled(count))
            note("%g", count.number);
    }
    floop_cancel(loop, from);
    floop_cancel(loop, to);
    return floop_nothing();
}

static floop_result write_a_file(floop *loop, void *directory)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/written", (const char *)directory);
    const floop_result file = floop_await(floop_open_file_stream(loop, path, NULL, NULL));
    if (!fulfilled(file))
        return floop_nothing();
    if (worked(floop_stream_write(loop, file.id, zeros, LARGE)) &&
        fulfilled(floop_await(floop_stream_finish(loop, file.id, NULL))))
        note("written");
    floop_cancel(loop, file.id);
    return floop_nothing();
}

static floop_result use_standard_output(floop *loop, void *data)
{
    if (made(floop_stdout(loop)))
        note("open");
    return floop_nothing();
}

static floop_result use_a_local_socket(floop *loop, void *directory)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/socket", (const char *)directory);
    const floop_id server = floop_ipc_listen(loop, path, NULL);
    if (own(loop, server)) {
        const floop_result client = floop_await(floop_ipc_connect(loop, path, NULL));
        if (fulfilled(client)) {
            note("connected");
            floop_cancel(loop, client.id);
        }
    }
    floop_cancel(loop, server);
    return floop_nothing();
}

static floop_result talk_to_a_child(floop *loop, void *data)
{
    const floop_process_options pipes = {.input = FLOOP_STDIO_PIPE, .output = FLOOP_STDIO_PIPE};
    floop_child cat;
    floop_promise *ended = floop_spawn(loop, FLOOP_STRINGS("cat"), &pipes, &cat);
    if (cat.input && cat.output && worked(floop_stream_write(loop, cat.input, "hi\n", 3)))
        note_line(loop, cat.output);
    floop_cancel(loop, cat.input);
    floop_cancel(loop, cat.output);
    fulfilled(floop_await(ended));
    return floop_nothing();
}

static floop_result run_a_command(floop *loop, void *directory)
{
    const floop_process_options options = {.directory = directory,
                                           .environment = FLOOP_STRINGS("A=1"),
                                           .input_bytes = zeros,
                                           .input_size = LARGE};
    const floop_result ended =
        floop_await(floop_run_command(loop, FLOOP_STRINGS("wc", "-c"), &options));
    if (fulfilled(ended))
        note("%.6s", ((const floop_exit *)ended.pointer)->output);
    return floop_nothing();
}

const struct scene stream_scenes[] = {
    {"a pipe", use_a_pipe, "=a =b =nothing"},
    {"a copy", copy_a_file, "100000"},
    {"a file stream", write_a_file, "written"},
    {"standard output", use_standard_output, "open"},
    {"a local socket", use_a_local_socket, "connected"},
    {"a child", talk_to_a_child, "=hi"},
    {"a command", run_a_command, "614400"},
    {0},
};
