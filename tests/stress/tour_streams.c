#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "tour.h"

enum {
    PATH_SIZE = 256,
    LARGE = 600 << 10, /* more than a pipe takes at once, and more than one block of the queue */
};

static char zeros[LARGE];

#ifdef _WIN32
#define NOWHERE "NUL"
#define CAT FLOOP_STRINGS(TOOL_PATH, "cat")

static void open_pipe(floop_descriptor ends[2])
{
    HANDLE handles[2];
    assert_true(CreatePipe(&handles[0], &handles[1], NULL, 0));
    ends[0] = (floop_descriptor)handles[0];
    ends[1] = (floop_descriptor)handles[1];
}

static floop_descriptor open_file(const char *path)
{
    return (floop_descriptor)CreateFileA(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_VALID_FLAGS,
                                         NULL, OPEN_EXISTING, 0, NULL);
}

static void close_descriptor(floop_descriptor fd)
{
    CloseHandle((HANDLE)fd); // NOLINT(performance-no-int-to-ptr): a handle is a number
}
#else
#define NOWHERE "/dev/null"
#define CAT FLOOP_STRINGS("cat")

static void open_pipe(floop_descriptor ends[2])
{
    assert_int_equal(pipe(ends), 0);
}

static floop_descriptor open_file(const char *path)
{
    return open(path, O_RDWR);
}

static void close_descriptor(floop_descriptor fd)
{
    close(fd);
}
#endif

static bool note_line(floop *loop, floop_id stream)
{
    const floop_result line = floop_await(floop_stream_read_line(loop, stream, NULL));
    if (!fulfilled(line))
        return false;
    note("%s", describe(line));
    return true;
}

static floop_id adopt(floop *loop, floop_descriptor fd)
{
    const floop_id stream = floop_stream_open(loop, fd);
    if (!made(stream))
        close_descriptor(fd);
    return stream;
}

static floop_result use_a_pipe(floop *loop, void *data)
{
    floop_descriptor ends[2];
    open_pipe(ends);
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
    FILE *file = open_plain_file(path, "w");
    assert_int_equal(fwrite(zeros, 1, 100000, file), 100000);
    assert_int_equal(fclose(file), 0);
    const floop_id from = adopt(loop, open_file(path));
    const floop_id to = adopt(loop, open_file(NOWHERE));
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
        worked(floop_stream_write_shared(loop, file.id, zeros, LARGE, floop_text("owner"))) &&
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
    floop_promise *ended = floop_spawn(loop, CAT, &pipes, &cat);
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
    const floop_result ended = floop_await(floop_run_command(loop, CAT, &options));
    if (fulfilled(ended))
        note("%d", (int)((const floop_exit *)ended.pointer)->output_size);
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
