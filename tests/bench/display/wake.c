/* Another thread hands a sleeping loop one thing at a time, and waits until it has arrived. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

#include <frameloop/sdl.h>

#include "harness.h"

enum {
    COUNT = 50000,
    PATIENCE_SECONDS = 2,
};

static struct {
    floop_sender *sender; /* NULL to push SDL events */
    sem_t arrived;
    int count;
    int64_t sent_at;
    double latency_us[COUNT];
} relay;

static void arrive(floop *loop, void *data)
{
    relay.latency_us[relay.count++] = (double)(bench_now_ns() - relay.sent_at) / 1e3;
    sem_post(&relay.arrived);
    if (relay.count == COUNT)
        floop_stop(loop);
}

static void on_event(floop *loop, const SDL_Event *event, void *data)
{
    bench_require(event->user.code == relay.count, "event %d is out of order", event->user.code);
    arrive(loop, data);
}

static void *send_all(void *data)
{
    for (int i = 0; i < COUNT; i++) {
        relay.sent_at = bench_now_ns();
        const bool sent =
            relay.sender
                ? floop_send(relay.sender, arrive, NULL) == 0
                : SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT, .code = i}}) == 1;
        bench_require(sent, "number %d was refused", i);
        const struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_SECONDS + 1};
        bench_require(sem_timedwait(&relay.arrived, &deadline) == 0, "number %d was left waiting",
                      i);
    }
    return NULL;
}

static void measure(floop *loop, const char *way)
{
    pthread_t thread;
    relay.count = 0;
    bench_require(pthread_create(&thread, NULL, send_all, NULL) == 0, "cannot start a thread");
    floop_run(loop);
    pthread_join(thread, NULL);
    bench_require(relay.count == COUNT, "%d of %d arrived", relay.count, COUNT);

    char name[100];
    const struct bench_row row = {"Waiting", name, "µs", false};
    snprintf(name, sizeof name, "50,000 %s from another thread: delay at p99", way);
    bench_report(&row, BENCH_FRAMELOOP, bench_percentile(relay.latency_us, COUNT, 99));
}

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("wake", 0, 0, 320, 200, 0);
    bench_require(window, "%s", SDL_GetError());
    floop *loop = floop_create(NULL);
    floop_sdl *sdl = floop_sdl_attach(loop, &(floop_sdl_options){.window = window});
    bench_require(floop_sdl_listen(sdl, SDL_USEREVENT, on_event, NULL), "%s",
                  floop_last_error_message());
    sem_init(&relay.arrived, 0, 0);

    measure(loop, "SDL events");
    relay.sender = floop_sender_create(loop);
    measure(loop, "sender posts");

    floop_sender_release(relay.sender);
    floop_destroy(loop);
    SDL_Quit();
    return 0;
}
