#include "webapi/fetch/libcurl/client.h"

#include <stdlib.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/exchange.h"
#include "webapi/fetch/libcurl/socket_watcher.h"
#include "webapi/fetch/libcurl/sockets.h"
#include "webapi/fetch/libcurl/system_calls.h"
#include "webapi/fetch/no_memory.h"

enum {
    MAX_IDLE_CONNECTIONS = 64,
    /* Each start may connect and begin a handshake, so a burst is spread over several turns. */
    MOST_STARTED_IN_A_STEP = 8,
    /* Nothing tells us when the rest of the program closes a descriptor. */
    STARVED_RETRY_MS = 50,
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
    struct lookups lookups;
    struct list cut_short;
    struct list starved;
    struct list with_news;
    size_t running;      /* How many jobs libcurl has. */
    size_t just_started; /* How many of them it got since it last ran. */
    size_t parked;       /* How many of them are paused and have no place. They may never end. */
    struct sockets sockets;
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
    sockets_clear(&client->sockets);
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

/* Sets libcurl's timeout, or an earlier one if we have work of our own. */
static void set_timeout(const struct client *client, long ms)
{
    if (client->error || !list_is_empty(&client->cut_short) ||
        admission_has_next(&client->admission) || lookups_can_advance(&client->lookups))
        ms = 0;
    else if (!list_is_empty(&client->starved) && (ms < 0 || ms > STARVED_RETRY_MS))
        ms = STARVED_RETRY_MS;
    socket_watcher_set_timeout(client->watcher, ms);
}

static void update_timeout(const struct client *client)
{
    long ms = -1;
    curl_multi_timeout(client->multi, &ms);
    set_timeout(client, ms);
}

static void run_job(struct client *client, struct job *job)
{
    if (floop_signal_aborted(job->signal)) {
        job->state = JOB_WAITING;
        return;
    }
    job->state = JOB_RUNNING;
    job->lacks_descriptor = false;
    client->running++;
    client->just_started++;
    curl_easy_setopt(job->easy, CURLOPT_PRIVATE, job);
    const CURLMcode code = curl_multi_add_handle(client->multi, job->easy);
    if (code != CURLM_OK)
        give_up(client, error_of(code));
}

static void set_paused(struct client *client, struct job *job, bool paused)
{
    if (paused != job->is_paused && !job->ticket.host)
        client->parked = paused ? client->parked + 1 : client->parked - 1;
    job->is_paused = paused;
}

static void forget_news(struct job *job)
{
    if (job->has_news)
        list_remove(&job->news_link);
    job->has_news = false;
    job->is_yielding = false;
}

/* Takes the job from libcurl and from the list for its state. It keeps its ticket. */
static void halt_job(struct client *client, struct job *job)
{
    forget_news(job);
    set_paused(client, job, false);
    if (job->state == JOB_CUT_SHORT || job->state == JOB_STARVED)
        list_remove(&job->state_link);
    if (job->state == JOB_CUT_SHORT || job->state == JOB_RUNNING) {
        curl_multi_remove_handle(client->multi, job->easy);
        client->running--;
    }
    job->state = JOB_WAITING;
}

static void starve_job(struct client *client, struct job *job)
{
    job->state = JOB_STARVED;
    list_append(&client->starved, &job->state_link);
    update_timeout(client);
}

static void retry_starved_job(struct client *client)
{
    if (list_is_empty(&client->starved))
        return;
    /* With this limit, libcurl closes an idle connection before it opens another. */
    const size_t sockets = sockets_count_open(&client->sockets);
    if (sockets > client->running)
        curl_multi_setopt(client->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (long)sockets);
    run_job(client, CONTAINER_OF(list_pop(&client->starved), struct job, state_link));
}

/* True if the client itself may yet give back a descriptor, so that waiting for one makes sense. */
static bool may_free_descriptor(struct client *client)
{
    return client->running > client->parked ||
           sockets_count_open(&client->sockets) > client->parked;
}

static void admit_jobs(struct client *client)
{
    struct ticket *ticket;
    while (client->just_started < MOST_STARTED_IN_A_STEP &&
           (ticket = admission_next(&client->admission))) {
        struct job *job = (struct job *)ticket;
        if (job->lacks_descriptor)
            starve_job(client, job);
        else
            run_job(client, job);
    }
    if (admission_has_next(&client->admission) || lookups_can_advance(&client->lookups))
        socket_watcher_set_timeout(client->watcher, 0);
}

static void leave_place(struct client *client, struct job *job)
{
    if (job->ticket.host)
        admission_leave(&client->admission, &job->ticket);
    job->ticket.host = NULL;
}

void job_give_up_place(struct job *job)
{
    if (!job->client)
        return;
    leave_place(job->client, job);
    admit_jobs(job->client);
}

void job_pause(struct job *job, bool paused)
{
    if (job->state != JOB_RUNNING || paused == job->is_paused)
        return;
    set_paused(job->client, job, paused);
    /* An upload pauses too, because on_socket_ready has libcurl read whenever it may write. */
    const CURLcode code = curl_easy_pause(job->easy, paused ? CURLPAUSE_ALL : CURLPAUSE_CONT);
    /* Resuming hands over what libcurl has kept back. If the job refuses that, it fails alone. */
    if (code == CURLE_WRITE_ERROR && job->state == JOB_RUNNING) {
        job_cut_short(job);
        socket_watcher_set_timeout(job->client->watcher, 0);
    } else if (code != CURLE_OK) {
        give_up(job->client, code == CURLE_OUT_OF_MEMORY ? FLOOP_ENOMEM : -EIO);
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
    if (job->waiter.lookup) {
        lookups_leave(&client->lookups, &job->waiter);
    } else {
        halt_job(client, job);
        leave_place(client, job);
    }
    admit_jobs(client);
    free_if_unused(client);
}

void job_cut_short(struct job *job)
{
    job->state = JOB_CUT_SHORT;
    list_append(&job->client->cut_short, &job->state_link);
}

void job_note_news(struct job *job)
{
    if (!job->has_news)
        list_append(&job->client->with_news, &job->news_link);
    job->has_news = true;
}

void job_yield(struct job *job)
{
    if (!job->is_yielding)
        curl_easy_pause(job->easy, CURLPAUSE_ALL);
    job->is_yielding = true;
    job_note_news(job);
}

static bool is_lack_of_descriptors(int error)
{
    return error == -EMFILE || error == -ENFILE;
}

curl_socket_t job_open_socket(struct job *job, const struct curl_sockaddr *address, int *error)
{
    const curl_socket_t socket = sockets_open(&job->client->sockets, address, error);
    if (socket == CURL_SOCKET_BAD && is_lack_of_descriptors(*error))
        job->lacks_descriptor = true;
    return socket;
}

bool job_has_stale_connection(const struct job *job, int local_port, int remote_port)
{
    return sockets_is_stale(&job->client->sockets, local_port, remote_port);
}

static void note_kept_socket(struct client *client, const struct job *job)
{
    long version = 0;
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(job->easy, CURLINFO_HTTP_VERSION, &version);
    if (version == CURL_HTTP_VERSION_1_0 || version == CURL_HTTP_VERSION_1_1)
        curl_easy_getinfo(job->easy, CURLINFO_ACTIVESOCKET, &socket);
    sockets_keep(&client->sockets, socket);
}

static void end_job(struct client *client, struct job *job, CURLcode code)
{
    note_kept_socket(client, job);
    halt_job(client, job);
    if (code == CURLE_COULDNT_CONNECT && job->lacks_descriptor && may_free_descriptor(client)) {
        starve_job(client, job);
        return;
    }
    job->lacks_descriptor = false;
    if (code == CURLE_OK || !may_free_descriptor(client))
        retry_starved_job(client);
    if (!job->keeps_place)
        job_stop(job);
    job->done(job->owner, code);
}

/* Returns true if libcurl had ended any. */
static bool report_done_jobs(struct client *client)
{
    bool any = false;
    const CURLMsg *message;
    int left;
    while ((message = curl_multi_info_read(client->multi, &left))) {
        if (message->msg != CURLMSG_DONE)
            continue;
        void *job = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &job);
        end_job(client, job, message->data.result);
        any = true;
    }
    while (!list_is_empty(&client->cut_short))
        end_job(client, CONTAINER_OF(client->cut_short.next, struct job, state_link), CURLE_OK);
    return any;
}

static void report_news(struct client *client)
{
    while (!list_is_empty(&client->with_news)) {
        struct job *job = CONTAINER_OF(client->with_news.next, struct job, news_link);
        /* Resuming hands over what libcurl has kept back, so none of it waits out a pause. */
        const CURLcode code =
            job->is_yielding ? curl_easy_pause(job->easy, CURLPAUSE_CONT) : CURLE_OK;
        forget_news(job);
        if (code == CURLE_OK)
            job->news(job->owner);
        else
            end_job(client, job, code);
    }
}

static void report_lookup(struct waiter *waiter, int error, const char *addresses)
{
    struct job *job = CONTAINER_OF(waiter, struct job, waiter);
    const bool must_wait = is_lack_of_descriptors(error) && may_free_descriptor(job->client);
    job_stop(job);
    job->lacks_descriptor = must_wait;
    job->found(job->owner, must_wait ? 0 : error, error ? NULL : addresses);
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
    /* libcurl reads before it writes, but only if told to. A write fails once the server has
     * closed, and an answer that came since the poll would then be lost. */
    const int ready =
        (events ? CURL_CSELECT_IN : 0) | (events & FLOOP_WRITABLE ? CURL_CSELECT_OUT : 0);
    int running;
    const CURLMcode code = curl_multi_socket_action(client->multi, socket, ready, &running);
    if (code != CURLM_OK)
        client->error = error_of(code);
    sockets_identify_new(&client->sockets);
    client->just_started = 0;
    curl_multi_setopt(client->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, 0L);

    /* A retry that fails ends in the next step, so retrying in such a step would spin. */
    const bool is_timeout = socket == CURL_SOCKET_TIMEOUT;
    if (!report_done_jobs(client) && is_timeout)
        retry_starved_job(client);
    report_news(client);
    if (client->error)
        report_lost_jobs(client);
    lookups_advance(&client->lookups);
    admit_jobs(client);
    if (is_timeout)
        update_timeout(client);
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
    set_timeout(data, ms);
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
    CURLM *multi = system_open_multi();
    if (!multi)
        return floop_fail(errno == EMFILE ? -EMFILE : FLOOP_ENOMEM, "libcurl cannot start");
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket_change);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(multi, DETACH_RESOLVER_THREADS, 1L);
    client->multi = multi;
    return 0;
}

static void on_lookup_news(struct lookups *lookups)
{
    socket_watcher_set_timeout(CONTAINER_OF(lookups, struct client, lookups)->watcher, 0);
}

static int open_client(struct client *client)
{
    client->watcher = socket_watcher_open(client->loop, on_socket_ready, client);
    lookups_init(&client->lookups, client->loop, report_lookup, on_lookup_news);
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
        fail_no_memory();
        return NULL;
    }
    client->loop = loop;
    list_init(&client->jobs);
    list_init(&client->cut_short);
    list_init(&client->starved);
    list_init(&client->with_news);
    admission_init(&client->admission);
    if (open_client(client) < 0) {
        free_client(client);
        return NULL;
    }
    list_prepend(&clients, &client->link);
    return client;
}

/* A burst of fetches leaves at least half of the process's descriptors to the rest of it. */
static void set_limits(struct client *client)
{
    const size_t half = system_descriptor_limit() / 2;
    const size_t places = half < MOST_PLACES ? half + (half == 0) : MOST_PLACES;
    client->admission.places = places;
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS,
                      places < MAX_IDLE_CONNECTIONS ? (long)places : (long)MAX_IDLE_CONNECTIONS);
}

/* Returns the loop's client if it has room for a job. Otherwise this sets the last error. */
static struct client *client_with_room(floop *loop)
{
    struct client *client = client_of(loop);
    if (client && client->job_count == MOST_EXCHANGES) {
        fail_as_too_many();
        return NULL;
    }
    if (client && client->job_count == 0)
        set_limits(client);
    return client;
}

static void add_job(struct client *client, struct job *job)
{
    job->client = client;
    list_append(&client->jobs, &job->link);
    client->job_count++;
    admit_jobs(client);
}

int job_start(struct job *job, floop *loop, const char *host)
{
    struct client *client = client_with_room(loop);
    if (!client)
        return floop_last_error();
    if (!admission_join(&client->admission, &job->ticket, host))
        return fail_no_memory();
    add_job(client, job);
    return 0;
}

int job_look_up(struct job *job, floop *loop, const char *name)
{
    struct client *client = client_with_room(loop);
    if (!client)
        return floop_last_error();
    if (!lookups_join(&client->lookups, &job->waiter, name))
        return fail_no_memory();
    add_job(client, job);
    return 0;
}
