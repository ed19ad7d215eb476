/* Names such as /dev/stdin and /dev/fd/N, whatever lies behind them. */
#include <poll.h>
#include <sys/socket.h>
#include <termios.h>

#include "file_kit.h"

/* The library is given `ours`, by its name. Both ends block. */
struct ends {
    int ours, theirs;
    char name[32];
};

static struct ends ends_of(int ours, int theirs)
{
    struct ends ends = {ours, theirs, ""};
    snprintf(ends.name, sizeof ends.name, "/dev/fd/%d", ours);
    return ends;
}

static struct ends make_socket(void)
{
    int pair[2];
    assert_ok(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
    return ends_of(pair[0], pair[1]);
}

static struct ends make_terminal(void)
{
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_ok(unlockpt(master));
    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    struct termios settings;
    assert_ok(tcgetattr(terminal, &settings));
    cfmakeraw(&settings);
    assert_ok(tcsetattr(terminal, TCSANOW, &settings));
    return ends_of(terminal, master);
}

/* It cannot be opened anew, like a terminal that belongs to another user. */
static struct ends make_master(void)
{
    const struct ends terminal = make_terminal();
    return ends_of(terminal.theirs, terminal.ours);
}

static struct ends (*const kinds[])(void) = {make_socket, make_terminal, make_master};

static void close_ends(struct ends ends)
{
    assert_false(fcntl(ends.ours, F_GETFL) & O_NONBLOCK);
    close(ends.ours);
    close(ends.theirs);
}

TEST(long_write_arrives_whole)
{
    const size_t size = 256 << 10;
    char *pattern = make_pattern(size);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct ends ends = kinds[i]();
        floop_promise *write = floop_write_file(loop, ends.name, pattern, size, NULL);
        for (size_t done = 0; done < size;) {
            char piece[4096];
            const ssize_t count = read(ends.theirs, piece, sizeof piece);
            assert_true(count > 0);
            assert_memory_equal(piece, pattern + done, count);
            done += (size_t)count;
        }
        assert_done(write);
        close_ends(ends);
    }
    free(pattern);
}

TEST(write_that_nobody_reads_ends_at_an_abort_or_destroy)
{
    static const char text[4 << 20];
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        const struct ends ends = kinds[i / 2]();
        floop_controller *controller = floop_controller_create(loop);
        floop_promise *write = floop_append_file(loop, ends.name, text, sizeof text,
                                                 floop_controller_signal(controller));
        assert_int_equal(poll(&(struct pollfd){.fd = ends.theirs, .events = POLLIN}, 1, 30000), 1);
        if (i % 2) {
            floop_abort_with(controller, floop_number(7));
            assert_result(floop_run_until(write), "!EABORTED=7");
        }
        floop_controller_release(controller);
        loop = use_loop(NULL);
        close_ends(ends);
    }
}

TEST(socket_whose_reader_has_gone_gives_an_error_and_no_signal)
{
    const struct ends ends = make_socket();
    assert_ok(shutdown(ends.theirs, SHUT_RD));
    assert_rejects(floop_write_file(loop, ends.name, "x", 1, NULL), -EPIPE, "broken pipe",
                   ends.name);
    close_ends(ends);
}

static floop_result log_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    note("%.*s", (int)chunk->size, chunk->bytes);
    return floop_nothing();
}

TEST(read_waits_on_the_loop_and_leaves_the_flags_alone)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct ends ends = kinds[i]();
        floop_read_chunks(loop, ends.name, 0, log_chunk, NULL, NULL);
        assert_ok(floop_run_for(loop, 10));
        assert_false(fcntl(ends.ours, F_GETFL) & O_NONBLOCK);
        send_text(ends.theirs, "x");
        run_until_logged(loop, "x");
        assert_log("x");
        loop = use_loop(&(floop_options){.virtual_time = true});
        close_ends(ends);
    }
}

static floop_result read_as_input(floop *loop, int fd)
{
    const int usual = dup(STDIN_FILENO);
    dup2(fd, STDIN_FILENO);
    const floop_result input = floop_run_until(floop_read_file(loop, "/dev/stdin", NULL));
    dup2(usual, STDIN_FILENO);
    close(usual);
    return input;
}

TEST(socket_is_read_to_its_end)
{
    const struct ends ends = make_socket();
    send_text(ends.theirs, "all");
    assert_ok(shutdown(ends.theirs, SHUT_WR));
    assert_result(read_as_input(loop, ends.ours), "=all");
    close_ends(ends);
}

TEST(input_that_is_a_file_is_read_from_where_it_stands)
{
    const int fd = open(make_file("a", "head,rest"), O_RDONLY);
    assert_int_equal(lseek(fd, 5, SEEK_SET), 5);
    assert_result(read_as_input(loop, fd), "=rest");
    assert_int_equal(lseek(fd, 0, SEEK_CUR), 5);
    assert_result(floop_run_until(floop_read_file(loop, ends_of(fd, -1).name, NULL)), "=head,rest");
    close(fd);
}

TEST(input_that_is_a_named_pipe_ends_if_its_writer_has_gone)
{
    const char *path = temp_path("fifo");
    assert_ok(mkfifo(path, 0600));
    const int fd = open(path, O_RDONLY | O_NONBLOCK);
    close(open(path, O_WRONLY));
    assert_result(read_as_input(loop, fd), "=");
    close(fd);
}
