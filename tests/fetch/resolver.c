/* Names, with getaddrinfo replaced so that no query leaves the process. */
#include <dlfcn.h>
#include <math.h>
#include <netdb.h>
#include <poll.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fetching.h"

static atomic_bool stuck;
static sem_t unstick;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    if (strcmp(name, "missing.test") == 0)
        return EAI_NONAME;
    if (strcmp(name, "slow.test") == 0) {
        stuck = true;
        sem_wait(&unstick);
        stuck = false;
    }
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    return real("127.0.0.1", service, hints, found);
}

static const char *hello_at(const char *host)
{
    static char url[128];
    snprintf(url, sizeof url, "http://%s%s", host, strrchr(local("/hello"), ':'));
    return url;
}

static void run_until_stuck(floop *loop)
{
    sem_init(&unstick, 0, 0);
    while (!stuck) {
        assert_ok(floop_dispatch(loop, INFINITY));
        poll(NULL, 0, 1);
    }
}

/* Waits for the resolver's thread to end, so that a leak checker sees what it leaves. */
static void let_the_resolver_finish(void)
{
    assert_true(stuck);
    const int threads = count_entries("/proc/self/task");
    sem_post(&unstick);
    while (count_entries("/proc/self/task") >= threads)
        poll(NULL, 0, 1);
}

TEST(name_is_resolved)
{
    assert_string_equal(get(loop, hello_at("game.test"), NULL)->body, "hello");
}

TEST(unknown_name_is_an_error_that_names_it)
{
    assert_rejects(floop_fetch(loop, hello_at("missing.test"), NULL), FLOOP_ENOHOST,
                   "resolve host: missing.test");
}

TEST(abort_does_not_wait_for_the_resolver)
{
    floop_controller *controller = floop_controller_create(loop);
    const floop_fetch_options options = {.signal = floop_controller_signal(controller)};
    floop_catch(floop_fetch(loop, hello_at("slow.test"), &options), log_result, label("fetch"));
    run_until_stuck(loop);
    floop_abort(controller);
    assert_ok(floop_run(loop));
    assert_log("fetch!EABORTED");
    let_the_resolver_finish();
    floop_controller_release(controller);
}

TEST(destroy_does_not_wait_for_the_resolver)
{
    floop_fetch(loop, hello_at("slow.test"), NULL);
    run_until_stuck(loop);
    destroy_loop();
    let_the_resolver_finish();
}

TEST(running_out_of_descriptors_at_any_step_is_named)
{
    struct peer peer;
    peer_start(&peer, PEER_IGNORES, NULL);
    char url[80];
    snprintf(url, sizeof url, "http://game.test:%d/", peer.port);
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    int error = -EMFILE;
    int failures = -1;
    for (int spare = 0; error == -EMFILE; spare++, failures++) {
        loop = use_loop(NULL);
        const int first_free = dup(0);
        close(first_free);
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)first_free + spare, usual.rlim_max});
        error = floop_run_until(floop_fetch(loop, url, OPTIONS(.timeout_ms = 200))).error;
        setrlimit(RLIMIT_NOFILE, &usual);
    }
    assert_int_equal(error, FLOOP_ETIMEDOUT);
    assert_true(failures >= 2);
    peer_stop(&peer);
}
