/* The longest step that the loop takes around very large I/O, from the call until its memory has
 * been freed. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <frameloop/fetch.h>

#include "http_server.h"
#include "loopback.h"
#include "steps.h"

#define IN_TMPFS "/dev/shm/frameloop-bench-XXXXXX"

enum {
    READ_SIZE = 1000000000,
    FETCH_SIZE = 500000000,
    SAVE_SIZE = 200000000,
    NAMES = 500000,
    FETCHES = 9000,
    PATIENCE = 20,
};

/* Runs the loop until `promise` has fulfilled. The result's loan ends when the loop next runs. */
static floop_result finish(floop_promise *promise)
{
    const floop_result result = floop_run_until(promise);
    bench_require(!result.error, "%s", result.message);
    return result;
}

/* Runs the loop until a result of `size` bytes has been freed, which another thread may do. */
static void await_freeing(floop *loop, int64_t size)
{
    for (int tries = 0; tries < PATIENCE; tries++) {
        run_aftermath(loop);
        const bool is_freed = bench_resident_bytes() < size / 10;
        skip_step();
        if (is_freed)
            return;
    }
    bench_fail("the result's memory is still held");
}

static void read_file(void)
{
    floop *loop = open_animated_loop();
    const char *path = make_file(READ_SIZE);
    begin_steps();
    bench_require(finish(floop_read_file(loop, path, NULL)).size == READ_SIZE, "bytes were lost");
    await_freeing(loop, READ_SIZE);
    report_longest("Reading a file of 1 GB");
    floop_destroy(loop);
}

static void save_file(void)
{
    floop *loop = open_animated_loop();
    const floop_result contents = finish(floop_read_file(loop, make_file(SAVE_SIZE), NULL));
    char path[] = IN_TMPFS;
    bench_require(close(mkstemp(path)) == 0, "cannot make %s", path);
    begin_steps();
    const floop_result saved = floop_run_until(
        floop_write_file_shared(loop, path, contents.bytes, contents.size, contents, NULL));

    /* Removing the file's last name would free its pages on this thread, so it is held open. */
    const int fd = open(path, O_RDONLY);
    unlink(path);
    bench_require(!saved.error, "%s", saved.message);
    bench_require(lseek(fd, 0, SEEK_END) == SAVE_SIZE, "the file is not whole");
    await_freeing(loop, SAVE_SIZE);
    report_longest("Saving 200 MB");
    close(fd);
    floop_destroy(loop);
}

static const char *name_of(int number)
{
    static char name[16];
    snprintf(name, sizeof name, "%d", number);
    return name;
}

/* The names are hard links in tmpfs, which are the quickest to make. They are removed before any
 * check, since a failed check ends the process. */
static void list_directory(void)
{
    char path[] = IN_TMPFS;
    bench_require(mkdtemp(path) && chdir(path) == 0, "cannot make a folder in /dev/shm");
    int made = close(creat(name_of(0), 0600)) == 0;
    while (made < NAMES && link("0", name_of(made)) == 0)
        made++;

    floop *loop = open_animated_loop();
    begin_steps();
    const size_t listed = floop_run_until(floop_list_directory(loop, path, NULL)).size;
    run_aftermath(loop);
    report_longest("Listing a directory of 500,000");
    floop_destroy(loop);

    for (int i = 0; i < made; i++)
        unlink(name_of(i));
    rmdir(path);
    bench_require(listed == NAMES, "of %d names, %d were made and %zu listed", NAMES, made, listed);
}

static void fetch(void)
{
    const floop_fetch_options direct = {.proxy = ""};
    start_server();
    floop *loop = open_animated_loop();
    /* A process's first fetch also starts libcurl, which is not what this measures. */
    finish(floop_fetch(loop, url_for(1, ""), &direct));
    begin_steps();
    const floop_response *response =
        finish(floop_fetch(loop, url_for(FETCH_SIZE, ""), &direct)).pointer;
    bench_require(response->size == FETCH_SIZE, "bytes were lost");
    await_freeing(loop, FETCH_SIZE);
    report_longest("Fetching 500 MB");
    floop_destroy(loop);
    stop_server();
}

static floop_result count_abort(floop *loop, floop_result result, void *counter)
{
    *(size_t *)counter += result.error == FLOOP_EABORTED;
    return floop_nothing();
}

static void abort_fetches(void)
{
    open_server();
    floop *loop = open_animated_loop();
    floop_controller *controller = floop_controller_create(loop);
    const floop_fetch_options options = {.signal = floop_controller_signal(controller),
                                         .proxy = ""};
    size_t aborted = 0;
    for (size_t i = 0; i < FETCHES; i++)
        require_ok(floop_catch(floop_fetch(loop, url_for(1, ""), &options), count_abort, &aborted));
    run_aftermath(loop);
    bench_require(server_has_caller(), "no fetch reached the server");

    begin_steps();
    require_ok(floop_abort(controller) == 0);
    run_aftermath(loop);
    bench_require(aborted == FETCHES, "%zu of %d fetches were aborted", aborted, FETCHES);
    report_longest("Aborting 9,000 fetches");
    floop_controller_release(controller);
    floop_destroy(loop);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"read", read_file}, {"save", save_file},      {"list", list_directory},
        {"fetch", fetch},    {"abort", abort_fetches}, {0},
    };
    return bench_main(argc, argv, cases);
}
