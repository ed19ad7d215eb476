#include "client.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

#include "alarm.h"

enum {
    MAX_JOBS = 10000,
    MAX_IDLE_CONNECTIONS = 64,
};

/* CURLMOPT_QUICK_EXIT, by number so that it also works on a newer libcurl than we were built with.
 * From 8.20 on, cleaning up would otherwise wait for getaddrinfo; older versions ignore it. */
static const CURLMoption DETACH_RESOLVER_THREADS = (CURLMoption)(CURLOPTTYPE_LONG + 21);

struct client {
    floop *loop;
    CURLM *multi;
    TAILQ_HEAD(, job) jobs;
    size_t job_count;
    struct line line;
    floop_id *watches; /* indexed by descriptor */
    size_t watch_capacity;
    int alarm;
    int error;    /* why a socket goes unwatched or libcurl has given up, until the jobs are told */
    bool retired; /* the loop is being destroyed, so the last job frees the client */
    LIST_ENTRY(client) link;
};

/* A loop is only ever used by one thread, so this needs no lock. */
static _Thread_local LIST_HEAD(, client) clients;

static void free_client(struct client *client)
{
    curl_multi_cleanup(client->multi); /* may still call both of our callbacks */
    for (size_t fd = 0; fd < client->watch_capacity; fd++)
        floop_cancel(client->loop, client->watches[fd]);
    if (client->alarm >= 0)
        close(client->alarm);
    free(client->watches);
    free(client);
}

static void free_if_unused(struct client *client)
{
    if (client->retired && client->job_count == 0)
        free_client(client);
}

static int error_of(CURLMcode code)
{
    return code == CURLM_OUT_OF_MEMORY ? FLOOP_ENOMEM : -EIO;
}

/* This may be inside any libcurl call, so the jobs hear of it from fetch_io. */
static void give_up(struct client *client, int error)
{
    client->error = error;
    alarm_set(client->alarm, 0);
}

static void admit_jobs(struct client *client)
{
    for (struct ticket *ticket; (ticket = line_admit(&client->line));) {
        const CURLMcode code = curl_multi_add_handle(client->multi, ((struct job *)ticket)->easy);
        if (code != CURLM_OK)
            give_up(client, error_of(code));
    }
}

void job_stop(struct job *job)
{
    struct client *client = job->client;
    if (!client)
        return;
    job->client = NULL;
    TAILQ_REMOVE(&client->jobs, job, link);
    client->job_count--;
    if (job->ticket.is_admitted)
        curl_multi_remove_handle(client->multi, job->easy);
    line_leave(&client->line, &job->ticket);
    admit_jobs(client);
    free_if_unused(client);
}

static void report_done_jobs(struct client *client)
{
    const CURLMsg *message;
    int left;
    while ((message = curl_multi_info_read(client->multi, &left))) {
        if (message->msg != CURLMSG_DONE)
            continue;
        const CURLcode code = message->data.result; /* stopping the job frees the message */
        void *private = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &private);
        struct job *job = private;
        job_stop(job);
        job->done(job->owner, code);
    }
}

/* Jobs share sockets, so there is no telling which of them a failure has stranded. */
static void report_lost_jobs(struct client *client)
{
    const int error = client->error;
    client->error = 0;
    for (size_t left = client->job_count; left > 0 && !TAILQ_EMPTY(&client->jobs); left--) {
        struct job *job = TAILQ_FIRST(&client->jobs);
        job_stop(job);
        job->lost(job->owner, error);
    }
}

static void fetch_io(floop *loop, int fd, unsigned events, void *data)
{
    (void)loop;
    struct client *client = data;
    const int ready = (events & FLOOP_READABLE ? CURL_CSELECT_IN : 0) |
                      (events & FLOOP_WRITABLE ? CURL_CSELECT_OUT : 0);
    const bool timed_out = fd == client->alarm;
    if (timed_out)
        alarm_set(fd, -1);

    int running;
    const CURLMcode code = curl_multi_socket_action(
        client->multi, timed_out ? CURL_SOCKET_TIMEOUT : fd, timed_out ? 0 : ready, &running);
    if (code != CURLM_OK)
        client->error = error_of(code);

    report_done_jobs(client);
    if (client->error)
        report_lost_jobs(client);
}

static bool make_room_for(struct client *client, size_t fd)
{
    if (fd < client->watch_capacity)
        return true;
    const size_t capacity = 2 * (fd + 1);
    floop_id *watches = realloc(client->watches, capacity * sizeof *watches);
    if (!watches)
        return false;
    memset(watches + client->watch_capacity, 0,
           (capacity - client->watch_capacity) * sizeof *watches);
    client->watches = watches;
    client->watch_capacity = capacity;
    return true;
}

/* Waits for `events`, or for nothing if 0. Fetches keep the loop alive; their sockets do not. */
static int watch(struct client *client, int fd, unsigned events)
{
    if (!make_room_for(client, (size_t)fd))
        return floop_fail(FLOOP_ENOMEM, "no memory");
    floop_id *id = &client->watches[fd];
    if (!events) {
        floop_cancel(client->loop, *id);
        *id = 0;
        return 0;
    }
    if (*id)
        return floop_watch_events(client->loop, *id, events);
    *id = floop_watch(client->loop, fd, events, fetch_io, client);
    return *id ? floop_keep_alive(client->loop, *id, false) : floop_last_error();
}

static int on_socket_change(CURL *easy, curl_socket_t fd, int what, void *data, void *socket_data)
{
    (void)easy;
    (void)socket_data;
    struct client *client = data;
    const unsigned events =
        (what & CURL_POLL_IN ? FLOOP_READABLE : 0) | (what & CURL_POLL_OUT ? FLOOP_WRITABLE : 0);
    const int error = watch(client, fd, what == CURL_POLL_REMOVE ? 0 : events);
    if (error)
        give_up(client, error);
    return 0;
}

static int on_timer_change(CURLM *multi, long ms, void *data)
{
    (void)multi;
    const struct client *client = data;
    alarm_set(client->alarm, client->error ? 0 : ms);
    return 0;
}

static void retire(floop *loop, void *data)
{
    (void)loop;
    struct client *client = data;
    LIST_REMOVE(client, link);
    client->retired = true;
    free_if_unused(client);
}

static int open_multi(struct client *client)
{
    /* Never undone: a resolver thread may outlive the loop, and other code may use libcurl. */
    const CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (code != CURLE_OK)
        return floop_fail(-EIO, "%s", curl_easy_strerror(code));
    CURLM *multi = curl_multi_init();
    if (!multi)
        return floop_fail(errno == EMFILE ? -EMFILE : FLOOP_ENOMEM, "libcurl cannot start");
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket_change);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)MAX_IDLE_CONNECTIONS);
    curl_multi_setopt(multi, DETACH_RESOLVER_THREADS, 1L);
    client->multi = multi;
    return 0;
}

static int open_client(struct client *client)
{
    client->alarm = alarm_open();
    if (client->alarm < 0)
        return floop_fail(client->alarm, "%s", floop_strerror(client->alarm));
    if (open_multi(client) < 0 || watch(client, client->alarm, FLOOP_READABLE) < 0)
        return floop_last_error();
    const floop_registration entry = {.name = "fetch connections", .ended = retire, .self = client};
    const floop_id id = floop_register(client->loop, &entry);
    if (!id)
        return floop_last_error();
    floop_keep_alive(client->loop, id, false);
    return 0;
}

static struct client *client_of(floop *loop)
{
    for (struct client *known = LIST_FIRST(&clients); known; known = LIST_NEXT(known, link))
        if (known->loop == loop)
            return known;

    struct client *client = calloc(1, sizeof *client);
    if (!client) {
        floop_fail(FLOOP_ENOMEM, "no memory");
        return NULL;
    }
    client->loop = loop;
    TAILQ_INIT(&client->jobs);
    line_init(&client->line);
    if (open_client(client) < 0) {
        free_client(client);
        return NULL;
    }
    LIST_INSERT_HEAD(&clients, client, link);
    return client;
}

int job_start(struct job *job, floop *loop, const char *host)
{
    struct client *client = client_of(loop);
    if (!client)
        return floop_last_error();
    if (client->job_count == MAX_JOBS)
        return floop_fail(FLOOP_ELIMIT, "%d fetches are already in flight", MAX_JOBS);

    curl_easy_setopt(job->easy, CURLOPT_PRIVATE, job);
    if (!line_join(&client->line, &job->ticket, host))
        return floop_fail(FLOOP_ENOMEM, "no memory");
    job->client = client;
    TAILQ_INSERT_TAIL(&client->jobs, job, link);
    client->job_count++;
    admit_jobs(client);
    return 0;
}
