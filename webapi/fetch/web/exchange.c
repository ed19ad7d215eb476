/* An exchange on the browser's fetch, which follows redirects and decompresses by itself. */
#include "webapi/fetch/exchange.h"

#include <stdlib.h>
#include <string.h>

#include "webapi/fetch/text.h"
#include "webapi/fetch/web/browser_fetch.h"
#include "webapi/fetch/web/queue.h"

struct exchange {
    struct exchange_owner owner;
    struct browser_fetch browser;
    struct entry entry;
    char *head; /* as NEWS_HEAD gives it, and then an empty name */
    struct body body;
    floop_fetch_progress counts;
    bool is_paused;
    bool owes_read; /* A pause has held back the request for the next chunk. */
};

/* Returns the bytes of the browser's last step as a string to free, or NULL. */
static char *take_text(const struct exchange *exchange)
{
    char *text = calloc(1, browser_fetch_size(&exchange->browser) + 1);
    if (text)
        browser_fetch_copy(&exchange->browser, text);
    return text;
}

static char *after(char *text)
{
    return text + strlen(text) + 1;
}

bool exchange_next_header(const struct exchange *exchange, struct header_cursor *header)
{
    char *name = after(header->place ? header->place : exchange->head);
    if (*name)
        *header = (struct header_cursor){name, after(name), strlen(after(name)), after(name)};
    return *name;
}

static const char *find_header(const struct exchange *exchange, const char *name)
{
    for (struct header_cursor header = {0}; exchange_next_header(exchange, &header);)
        if (strcmp(header.name, name) == 0)
            return header.value;
    return NULL;
}

static int take_head(struct exchange *exchange)
{
    struct request *request = exchange->owner.request;
    exchange->head = take_text(exchange);
    if (!exchange->head || request_show_url(request, exchange->head) < 0)
        return fail_no_memory();
    request->was_redirected = exchange->browser.was_redirected;
    const char *header = find_header(exchange, "content-length");
    const bool has_length = header && request_gets_body(request, exchange_status(exchange));
    const uint64_t length = has_length ? strtoull(header, NULL, 10) : 0;
    /* The browser tells nothing of an upload, and gives only bytes that it has decompressed. */
    exchange->counts = (floop_fetch_progress){
        .sent = request->body_size,
        .to_send = request->body_size,
        .to_receive = find_header(exchange, "content-encoding") ? 0 : length,
    };
    return length > request->max_size ? request_refuse_size(request) : 0;
}

static int take_chunk(struct exchange *exchange)
{
    const struct request *request = exchange->owner.request;
    floop_fetch_progress *counts = &exchange->counts;
    const size_t size = browser_fetch_size(&exchange->browser);
    counts->received += size;
    /* Another origin's Content-Encoding may be hidden from the page. */
    if (counts->received > counts->to_receive)
        counts->to_receive = 0;
    /* A stream counts for itself, and takes the bytes that are within the limit. */
    if (!request->is_streamed && counts->received > request->max_size)
        return request_refuse_size(request);
    const size_t expected = request->is_streamed ? 0 : (size_t)counts->to_receive;
    char *room = body_extend(&exchange->body, size, expected);
    if (!room)
        return floop_fail(FLOOP_ENOMEM, NO_ROOM_FOR_BODY, exchange->body.size + size);
    browser_fetch_copy(&exchange->browser, room);
    return 0;
}

static int take_failure(const struct exchange *exchange)
{
    char *words = take_text(exchange);
    if (!words)
        return fail_no_memory();
    if (exchange->head)
        floop_fail(FLOOP_ECONNRESET, "the response was cut short (%s)", words);
    else
        floop_fail(FLOOP_EIO, "%s; the browser's console has the cause, such as CORS", words);
    free(words);
    return floop_last_error();
}

static void read_on(struct exchange *exchange)
{
    exchange->owes_read = exchange->is_paused;
    if (!exchange->is_paused)
        browser_fetch_read(&exchange->browser);
}

/* Takes the head or a chunk. Returns 0, or sets the last error. */
static int take_part(struct exchange *exchange)
{
    const struct exchange_owner *owner = &exchange->owner;
    if ((exchange->head ? take_chunk(exchange) : take_head(exchange)) < 0)
        return floop_last_error();
    owner->count(owner->self, exchange->counts);
    if (owner->request->is_streamed && owner->news(owner->self) < 0)
        return floop_last_error();
    read_on(exchange);
    return 0;
}

static void take_news(floop *loop, void *data)
{
    (void)loop;
    struct exchange *exchange = data;
    const enum browser_news news = exchange->browser.news;
    int error = 0;
    if (news != NEWS_END)
        error = news == NEWS_FAILURE ? take_failure(exchange) : take_part(exchange);
    if (!error && news != NEWS_END)
        return;
    if (!error && !exchange->owner.keeps_place)
        exchange_stop(exchange);
    exchange->owner.end(exchange->owner.self, error);
}

static void deliver(struct entry *entry)
{
    struct exchange *exchange = CONTAINER_OF(entry, struct exchange, entry);
    floop_invoke(exchange->owner.loop, exchange->owner.id, take_news, exchange);
}

static void hear(struct browser_fetch *browser)
{
    queue_note_news(&CONTAINER_OF(browser, struct exchange, browser)->entry);
}

static void start(struct entry *entry)
{
    struct exchange *exchange = CONTAINER_OF(entry, struct exchange, entry);
    const struct request *request = exchange->owner.request;
    if (!floop_signal_aborted(exchange->owner.signal))
        browser_fetch_send(&exchange->browser, request->method, request->body, request->body_size);
}

static int refuse(const char *what)
{
    return floop_fail(FLOOP_ENOTSUP, "a web page cannot %s", what);
}

static int set_url(struct exchange *exchange, const char *url)
{
    if (check_url_is_one_line(url, FLOOP_EINVAL) < 0)
        return FLOOP_EINVAL;
    const enum url_verdict verdict = browser_fetch_open(&exchange->browser, url);
    if (verdict == URL_MALFORMED)
        return request_refuse_url(FLOOP_EINVAL, url, "the browser cannot read it");
    exchange->owner.request->shown_url = take_text(exchange);
    if (!exchange->owner.request->shown_url)
        return fail_no_memory();
    if (verdict == URL_NOT_HTTP)
        return request_refuse_scheme();
    return verdict == URL_HAS_LOGIN ? refuse("log in by the URL; send Authorization instead") : 0;
}

static int set_options(struct exchange *exchange, const floop_fetch_options *options)
{
    if (options->ca_file)
        return refuse("choose a ca_file");
    if (options->proxy && *options->proxy)
        return refuse("choose a proxy");
    if (options->redirect == FLOOP_REDIRECT_MANUAL)
        return refuse("see a redirect, as FLOOP_REDIRECT_MANUAL asks");
    if (check_header_lines(options->headers) < 0)
        return floop_last_error();
    for (const char *const *line = options->headers; line && *line; line++)
        if (!browser_fetch_add_header(&exchange->browser, *line))
            return floop_fail(FLOOP_ENOTSUP, "a web page cannot set the header %.*s",
                              (int)strcspn(*line, ":"), *line);
    return 0;
}

int exchange_open(struct exchange **opened, const struct exchange_owner *owner, const char *url,
                  const floop_fetch_options *options)
{
    struct exchange *exchange = *opened = malloc(sizeof *exchange);
    if (!exchange)
        return fail_no_memory();
    *exchange = (struct exchange){
        .owner = *owner, .browser.hear = hear, .entry = {.start = start, .deliver = deliver}};
    const int error = set_url(exchange, url);
    return error ? error : set_options(exchange, options);
}

int exchange_send(struct exchange *exchange)
{
    const char *host = strstr(exchange->owner.request->shown_url, "//") + 2;
    char *name = text_copy(host, strcspn(host, "/"));
    const int error =
        name ? queue_join(&exchange->entry, exchange->owner.loop, name) : fail_no_memory();
    free(name);
    return error;
}

void exchange_stop(struct exchange *exchange)
{
    if (!exchange)
        return;
    exchange->owes_read = false;
    browser_fetch_close(&exchange->browser);
    queue_leave(&exchange->entry);
}

void exchange_free(struct exchange *exchange)
{
    if (!exchange)
        return;
    exchange_stop(exchange);
    free(exchange->head);
    body_free(&exchange->body);
    free(exchange);
}

void exchange_pause(struct exchange *exchange, bool paused)
{
    exchange->is_paused = paused;
    if (exchange->owes_read)
        read_on(exchange);
}

void exchange_give_up_place(struct exchange *exchange)
{
    queue_give_up_place(&exchange->entry);
}

int exchange_status(const struct exchange *exchange)
{
    return exchange->browser.status;
}

struct body *exchange_body(struct exchange *exchange)
{
    return &exchange->body;
}

bool exchange_make_decoder(const struct exchange *exchange, struct decoder **decoder)
{
    (void)exchange;
    *decoder = NULL;
    return true;
}
