#include "webapi/fetch/client.h"

#include <stdlib.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/socket_watcher.h"

enum {
    MAX_JOBS = 10000,
    MAX_IDLE_CONNECTIONS = 64,
};

/* This is CURLMOPT_QUICK_EXIT, given by number so that it also works on a newer libcurl than we
 * were built with. From 8.20 on, cleaning up would otherwise wait for getaddrinfo. Older versions
 * ignore the option. */
static const CURLMoption DETACH_RESOLVER_THREADS = (CURLMoption)(CURLOPTTYPE_LONG + 21);

struct client {
    floop *loop;
    CURLM *multi;
    struct list jobs;
    size_t job_count;
    struct admission admission;
    struct socket_watcher *watcher;
    /* Why a socket could not be watched or libcurl gave up. Telling the jobs clears it. */
    int error;
    bool retired; /* The loop is being destroyed, so the last job to stop frees the client. */
    struct list link;
};

/* The clients of this thread's loops. Only one thread ever uses a loop, so this needs no lock. */
static _Thread_local struct list clients;

static void free_client(struct client *client)
{
    /* Cleaning up may still call on_socket_change and on_timer_change, which need the watcher. */
    curl_multi_cleanup(client->multi);
    socket_watcher_close(client->watcher);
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

/* Fails all of the client's jobs. This may run inside any libcurl call, so it only sets a timeout,
 * and on_socket_ready then tells the jobs. */
static void give_up(struct client *client, int error)
{
    client->error = error;
    socket_watcher_set_timeout(client->watcher, 0);
}

static void admit_jobs(struct client *client)
{
    for (struct ticket *ticket; (ticket = admission_next(&client->admission));) {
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
    list_remove(&job->link);
    client->job_count--;
    if (job->ticket.is_admitted)
        curl_multi_remove_handle(client->multi, job->easy);
    admission_leave(&client->admission, &job->ticket);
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
        /* The code is copied because stopping the job frees the message. */
        const CURLcode code = message->data.result;
        void *private = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &private);
        struct job *job = private;
        job_stop(job);
        job->done(job->owner, code);
    }
}

/* Every job is told, because jobs share sockets and we cannot tell which ones a failure has
 * stranded. */
static void report_lost_jobs(struct client *client)
{
    const int error = client->error;
    client->error = 0;
    for (size_t left = client->job_count; left > 0 && !list_is_empty(&client->jobs); left--) {
        struct job *job = CONTAINER_OF(client->jobs.next, struct job, link);
        job_stop(job);
        job->lost(job->owner, error);
    }
}

static void on_socket_ready(void *data, curl_socket_t socket, unsigned events)
{
    struct client *client = data;
    const int ready = (events & FLOOP_READABLE ? CURL_CSELECT_IN : 0) |
                      (events & FLOOP_WRITABLE ? CURL_CSELECT_OUT : 0);
    int running;
    const CURLMcode code = curl_multi_socket_action(client->multi, socket, ready, &running);
    if (code != CURLM_OK)
        client->error = error_of(code);

    report_done_jobs(client);
    if (client->error)
        report_lost_jobs(client);
}

static int on_socket_change(CURL *easy, curl_socket_t socket, int what, void *data,
                            void *socket_data)
{
    (void)easy;
    (void)socket_data;
    struct client *client = data;
    const unsigned events =
        (what & CURL_POLL_IN ? FLOOP_READABLE : 0) | (what & CURL_POLL_OUT ? FLOOP_WRITABLE : 0);
    const int error =
        socket_watcher_watch(client->watcher, socket, what == CURL_POLL_REMOVE ? 0 : events);
    if (error)
        give_up(client, error);
    return 0;
}

static int on_timer_change(CURLM *multi, long ms, void *data)
{
    (void)multi;
    const struct client *client = data;
    socket_watcher_set_timeout(client->watcher, client->error ? 0 : ms);
    return 0;
}

static void retire(floop *loop, void *data)
{
    (void)loop;
    struct client *client = data;
    list_remove(&client->link);
    client->retired = true;
    free_if_unused(client);
}

static int open_multi(struct client *client)
{
    /* We never call curl_global_cleanup, because a resolver thread may outlive the loop, and other
     * code may use libcurl. */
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
    client->watcher = socket_watcher_open(client->loop, on_socket_ready, client);
    if (!client->watcher || open_multi(client) < 0)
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
    if (!clients.next)
        list_init(&clients);
    LIST_FOR_EACH (link, &clients) {
        struct client *known = CONTAINER_OF(link, struct client, link);
        if (known->loop == loop)
            return known;
    }

    struct client *client = calloc(1, sizeof *client);
    if (!client) {
        floop_fail(FLOOP_ENOMEM, "no memory");
        return NULL;
    }
    client->loop = loop;
    list_init(&client->jobs);
    admission_init(&client->admission);
    if (open_client(client) < 0) {
        free_client(client);
        return NULL;
    }
    list_prepend(&clients, &client->link);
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
    if (!admission_join(&client->admission, &job->ticket, host))
        return floop_fail(FLOOP_ENOMEM, "no memory");
    job->client = client;
    list_append(&client->jobs, &job->link);
    client->job_count++;
    admit_jobs(client);
    return 0;
}
