/* An exchange on libcurl is a row of transfers: one for each redirect, and for each look-up. */
#include "webapi/fetch/exchange.h"

#include <stdlib.h>

#include "webapi/fetch/libcurl/headers.h"
#include "webapi/fetch/libcurl/inflater.h"
#include "webapi/fetch/libcurl/transfer.h"

enum {
    LAST_REQUEST = -1
};

struct exchange {
    struct exchange_owner owner;
    struct target target;
    struct transfer transfer;
    struct job job;
};

static int on_counts(void *data, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                     curl_off_t sent)
{
    struct exchange *exchange = data;
    /* A stream counts the bytes as sent for itself, and takes those that are within the limit. */
    if (!exchange->owner.request->is_streamed &&
        !transfer_check_size(&exchange->transfer, (uint64_t)received))
        return 1;
    const bool is_response = !exchange->transfer.location;
    const floop_fetch_progress counts = {
        .sent = (uint64_t)sent,
        .to_send = (uint64_t)to_send,
        .received = is_response ? (uint64_t)received : 0,
        .to_receive = is_response ? (uint64_t)to_receive : 0,
    };
    if (exchange->job.client)
        exchange->owner.count(exchange->owner.self, counts);
    return 0;
}

static int run_transfer(struct exchange *exchange)
{
    return job_start(&exchange->job, exchange->owner.loop, exchange->target.host);
}

int exchange_send(struct exchange *exchange)
{
    transfer_clear(&exchange->transfer);
    if (transfer_init(&exchange->transfer, &exchange->target, &exchange->job) < 0)
        return floop_last_error();
    CURL *easy = exchange->transfer.easy;
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_counts);
    curl_easy_setopt(easy, CURLOPT_XFERINFODATA, exchange);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
    return run_transfer(exchange);
}

static void end(const struct exchange *exchange, int error)
{
    exchange->owner.end(exchange->owner.self, error);
}

static int follow_redirect(struct exchange *exchange, const char *location)
{
    const int error = target_redirect(&exchange->target, exchange_status(exchange), location);
    return error ? error : exchange_send(exchange);
}

static int find_address(struct exchange *exchange, CURLcode code)
{
    const char *name = route_wanted_name(&exchange->transfer.route, code);
    return name ? job_look_up(&exchange->job, exchange->owner.loop, name) : run_transfer(exchange);
}

static void on_found(void *data, int error, const char *addresses)
{
    struct exchange *exchange = data;
    /* With no outcome yet, the transfer will stop again and ask once more. */
    const bool has_outcome = error || addresses;
    if ((has_outcome && route_learn(&exchange->transfer.route, error, addresses) < 0) ||
        run_transfer(exchange) < 0)
        end(exchange, floop_last_error());
}

static int tell_news(const struct exchange *exchange)
{
    const struct exchange_owner *owner = &exchange->owner;
    return owner->request->is_streamed && exchange->transfer.has_response ? owner->news(owner->self)
                                                                          : 0;
}

static void on_news(void *exchange)
{
    if (tell_news(exchange) < 0)
        end(exchange, floop_last_error());
}

/* Runs the transfer again, follows a redirect or tells of the end. Unless it fails, this may free
 * the exchange. */
static int take_answer(struct exchange *exchange, CURLcode code)
{
    struct transfer *transfer = &exchange->transfer;
    if (!transfer->has_response)
        job_stop(&exchange->job); /* A download keeps its place only for the final response. */
    if (transfer->route.was_stopped)
        return find_address(exchange, code);
    if (transfer_must_run_again(transfer, code))
        return run_transfer(exchange);
    /* The headers and the failure may have come together. The bytes between them still count. */
    if (tell_news(exchange) < 0 || transfer_check_end(transfer, code) < 0)
        return floop_last_error();
    if (transfer->location)
        return follow_redirect(exchange, transfer->location);
    end(exchange, 0);
    return 0;
}

static void on_done(void *exchange, CURLcode code)
{
    if (take_answer(exchange, code) < 0)
        end(exchange, floop_last_error());
}

static void on_lost(void *exchange, int error)
{
    end(exchange, floop_fail(error, "%s", floop_strerror(error)));
}

int exchange_open(struct exchange **opened, const struct exchange_owner *owner, const char *url,
                  const floop_fetch_options *options)
{
    struct exchange *exchange = *opened = malloc(sizeof *exchange);
    if (!exchange)
        return fail_no_memory();
    *exchange = (struct exchange){
        .owner = *owner,
        .job = {.done = on_done,
                .found = on_found,
                .lost = on_lost,
                .news = on_news,
                .signal = owner->signal,
                .keeps_place = owner->keeps_place,
                .owner = exchange},
    };
    return target_init(&exchange->target, owner->request, url, options);
}

void exchange_stop(struct exchange *exchange)
{
    if (exchange)
        job_stop(&exchange->job);
}

void exchange_free(struct exchange *exchange)
{
    if (!exchange)
        return;
    transfer_clear(&exchange->transfer);
    target_clear(&exchange->target);
    free(exchange);
}

void exchange_pause(struct exchange *exchange, bool paused)
{
    job_pause(&exchange->job, paused);
}

void exchange_give_up_place(struct exchange *exchange)
{
    job_give_up_place(&exchange->job);
}

int exchange_status(const struct exchange *exchange)
{
    return (int)transfer_status(&exchange->transfer);
}

bool exchange_next_header(const struct exchange *exchange, struct header_cursor *header)
{
    struct curl_header *next =
        curl_easy_nextheader(exchange->transfer.easy, CURLH_HEADER, LAST_REQUEST, header->place);
    if (next)
        *header = (struct header_cursor){next->name, next->value, header_value_length(next), next};
    return next != NULL;
}

struct body *exchange_body(struct exchange *exchange)
{
    return &exchange->transfer.body;
}

bool exchange_make_decoder(const struct exchange *exchange, struct decoder **decoder)
{
    const enum coding coding = exchange->transfer.head.coding;
    const bool is_compressed = coding == CODING_GZIP || coding == CODING_DEFLATE;
    *decoder = is_compressed ? inflater_new(coding == CODING_DEFLATE) : NULL;
    return *decoder || !is_compressed;
}
