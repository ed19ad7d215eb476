/* Scenes with hosts, threads, traces, crowds of descriptors, standard input and groups. */
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "tours.h"

static void note_text(floop_promise *promise)
{
    const floop_result result = floop_await(promise);
    if (fulfilled(result))
        note("%s", result.bytes);
}

static floop_result write_a_trace(floop *loop, void *directory)
{
    if (!worked(floop_trace_start(loop, "trace")))
        return floop_nothing();
    fulfilled(floop_await(floop_sleep(loop, 5, NULL)));
    if (!worked(floop_trace_stop(loop)))
        return floop_nothing();
    char text[4096] = "";
    const int fd = open("trace", O_RDONLY);
    const ssize_t size = read(fd, text, sizeof text - 1);
    close(fd);
    require(size > 3 && strchr("[{", text[0]) && strchr("]}", text[size - 2]),
            "a trace must be whole", text);
    return floop_nothing();
}

static void post(void *semaphore)
{
    sem_post(semaphore);
}

static void count_arrival(floop *loop, void *arrivals)
{
    ++*(int *)arrivals;
}

struct errand {
    floop_sender *sender;
    int arrivals;
    int status;
};

static void *send_once(void *data)
{
    struct errand *errand = data;
    errand->status = floop_send(errand->sender, count_arrival, &errand->arrivals);
    return NULL;
}

/* The host waits on the semaphore if it has one, and else on the descriptor. */
static void host_a_sender(floop *guest, sem_t *woken, int fd)
{
    struct errand errand = {.sender = floop_sender_create(guest)};
    if (!made(errand.sender))
        return;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, send_once, &errand), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    if (errand.status)
        worked(floop_fail(errand.status, "floop_send: %s", floop_strerror(errand.status)));
    while (!errand.status && !errand.arrivals) {
        if (woken)
            sem_wait(woken);
        else
            poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
        assert_ok(floop_dispatch(guest, 1));
    }
    note("%d", errand.arrivals);
    floop_sender_release(errand.sender);
}

static floop_result host_by_descriptor(floop *loop, void *directory)
{
    floop *guest = floop_create(NULL);
    const int fd = made(guest) ? floop_fd(guest) : -1;
    if (guest && made(fd >= 0))
        host_a_sender(guest, NULL, fd);
    assert_ok(floop_destroy(guest));
    return floop_nothing();
}

static floop_result host_by_callback(floop *loop, void *directory)
{
    sem_t woken;
    sem_init(&woken, 0, 0);
    floop *guest = floop_create(NULL);
    if (made(guest) && worked(floop_set_wake_callback(guest, post, &woken)))
        host_a_sender(guest, &woken, -1);
    assert_ok(floop_destroy(guest));
    sem_destroy(&woken);
    return floop_nothing();
}

static floop_result read_in_a_crowd(floop *loop, void *directory)
{
    floop_descriptor ends[CROWD][2];
    floop_id streams[CROWD];
    int opened = 0;
    bool goes_on = true;
    for (; goes_on && opened < CROWD; opened++) {
        make_socket_pair(ends[opened]);
        streams[opened] = floop_stream_open(loop, ends[opened][0]);
        if (!made(streams[opened]))
            close(ends[opened][0]);
        goes_on = streams[opened] &&
                  made(floop_on(loop, streams[opened], "error", log_event, label("error")));
    }
    if (goes_on) {
        send_text(ends[opened - 1][1], "heard\n");
        note_text(floop_stream_read_line(loop, streams[opened - 1], NULL));
    }
    while (opened-- > 0) {
        floop_cancel(loop, streams[opened]);
        close(ends[opened][1]);
    }
    return floop_nothing();
}

/* Returns a copy of the standard input that was there. */
static int replace_input(int fd)
{
    const int original = dup(STDIN_FILENO);
    assert_int_equal(dup2(fd, STDIN_FILENO) + close(fd), 0);
    return original;
}

static void restore_input(int original)
{
    const bool is_blocking = !(fcntl(STDIN_FILENO, F_GETFL) & O_NONBLOCK);
    close(replace_input(original));
    require(is_blocking, "the standard input must keep its flags", "");
}

static int input_from_a_pipe(const char *text)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    send_text(ends[1], text);
    close(ends[1]);
    return replace_input(ends[0]);
}

static floop_result stream_standard_input(floop *loop, void *directory)
{
    const int original = input_from_a_pipe("typed\n");
    const floop_id input = floop_stdin(loop);
    if (made(input))
        note_text(floop_stream_read_line(loop, input, NULL));
    floop_cancel(loop, input);
    restore_input(original);
    return floop_nothing();
}

static void note_ready(floop *loop, floop_descriptor fd, unsigned events, void *watch)
{
    note("ready");
    floop_cancel(loop, *(floop_id *)watch);
}

static floop_result watch_standard_input(floop *loop, void *directory)
{
    const int original = input_from_a_pipe("typed");
    floop_id watch = floop_watch(loop, STDIN_FILENO, FLOOP_READABLE, note_ready, &watch);
    if (made(watch))
        fulfilled(floop_await(floop_sleep(loop, 5, NULL)));
    floop_cancel(loop, watch);
    restore_input(original);
    return floop_nothing();
}

static floop_result read_standard_input_by_name(floop *loop, void *directory)
{
    int original = input_from_a_pipe("piped");
    note_text(floop_read_file(loop, "/dev/stdin", NULL));
    restore_input(original);

    put_file("input", "skipped stored");
    original = replace_input(open("input", O_RDONLY));
    lseek(STDIN_FILENO, sizeof "skipped", SEEK_SET);
    note_text(floop_read_file(loop, "/dev/stdin", NULL));
    restore_input(original);
    return floop_nothing();
}

static floop_result replace_an_abandoned_socket(floop *loop, void *directory)
{
    const struct sockaddr_un address = {AF_UNIX, "socket"};
    const int dead = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(dead, (const struct sockaddr *)&address, sizeof address) + close(dead),
                     0);
    const floop_id server = floop_ipc_listen(loop, address.sun_path, NULL);
    if (made(server))
        note("listening");
    floop_cancel(loop, server);
    unlink(address.sun_path);
    return floop_nothing();
}

static floop_result wait_for_a_busy_server(floop *loop, void *directory)
{
    const struct sockaddr_un address = {AF_UNIX, "socket"};
    const struct sockaddr *name = (const struct sockaddr *)&address;
    const int server = socket(AF_UNIX, SOCK_STREAM, 0);
    const int first = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(server, name, sizeof address), 0);
    assert_int_equal(listen(server, 0), 0);
    assert_int_equal(connect(first, name, sizeof address), 0);
    floop_promise *connected = floop_ipc_connect(loop, address.sun_path, NULL);
    close(accept(server, NULL, NULL));
    const floop_result client = floop_await(connected);
    if (fulfilled(client)) {
        note("connected");
        floop_cancel(loop, client.id);
    }
    assert_int_equal(close(first) + close(server) + unlink(address.sun_path), 0);
    return floop_nothing();
}

/* Gives "two.test" two addresses on loopback, of which only the second has a server. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    if (strcmp(name, "two.test") != 0)
        return real(name, service, hints, found);
    const int error = real("127.0.0.2", service, hints, found);
    return error ? error : real("127.0.0.1", service, hints, &(*found)->ai_next);
}

static floop_result connect_by_name(floop *loop, void *directory)
{
    static const char *const names[] = {"localhost", "two.test"};
    floop_address address;
    const floop_id server = floop_tcp_listen(loop, "127.0.0.1", 0, NULL);
    const bool listens = made(server) && worked(floop_local_address(loop, server, &address));
    for (size_t i = 0; listens && i < COUNT_OF(names); i++) {
        const floop_result client =
            floop_await(floop_tcp_connect(loop, names[i], address.port, NULL));
        if (fulfilled(client)) {
            note("%s", names[i]);
            floop_cancel(loop, client.id);
        }
    }
    floop_cancel(loop, server);
    return floop_nothing();
}

static floop_result abort_a_group(floop *loop, void *directory)
{
    floop_controller *controller = floop_controller_create(loop);
    if (!made(controller))
        return floop_nothing();
    const floop_process_options options = {.input = FLOOP_STDIO_SOCKET,
                                           .output = FLOOP_STDIO_NULL,
                                           .signal = floop_controller_signal(controller),
                                           .group = true};
    floop_child child;
    floop_promise *ended = floop_spawn(loop, FLOOP_STRINGS("cat"), &options, &child);
    floop_abort(controller);
    if (rejected(floop_await(ended), FLOOP_EABORTED))
        note("aborted");
    floop_controller_release(controller);
    return floop_nothing();
}

const struct scene system_scenes[] = {
    {"a trace", write_a_trace, ""},
    {"a host with a descriptor", host_by_descriptor, "1"},
    {"a host with a callback", host_by_callback, "1"},
    {"standard input as a stream", stream_standard_input, "typed"},
    {"a watch on standard input", watch_standard_input, "ready"},
    {"standard input by name", read_standard_input_by_name, "piped stored"},
    {"an abandoned socket", replace_an_abandoned_socket, "listening"},
    {"a busy server", wait_for_a_busy_server, "connected"},
    {"a connection by name", connect_by_name, "localhost two.test"},
    {"an aborted group", abort_a_group, "aborted"},
    {0},
};

const struct scene large_system_scenes[] = {
    {"a crowd", read_in_a_crowd, "heard"},
    {0},
};
