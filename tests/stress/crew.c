#include "crew.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static struct {
    int size;
    crew_fn *fn;
    void *data;
    int members[CREW_SIZE];
    pthread_t threads[CREW_SIZE];
} crew;

static const char *_Atomic broken_expectation;

static void *run_member(void *member)
{
    crew.fn(*(const int *)member, crew.data);
    return NULL;
}

void start_crew(int size, crew_fn *fn, void *data)
{
    crew.size = size;
    crew.fn = fn;
    crew.data = data;
    for (int member = 0; member < size; member++) {
        crew.members[member] = member;
        assert_ok(pthread_create(&crew.threads[member], NULL, run_member, &crew.members[member]));
    }
}

void join_crew(void)
{
    for (int member = 0; member < crew.size; member++)
        assert_int_equal(pthread_join(crew.threads[member], NULL), 0);
    const char *broken = atomic_exchange(&broken_expectation, NULL);
    if (broken)
        fail_msg("on another thread: %s", broken);
}

void note_expectation(bool held, const char *text)
{
    const char *none = NULL;
    if (!held)
        atomic_compare_exchange_strong(&broken_expectation, &none, text);
}

int send_patiently(floop_sender *sender, floop_fn *fn, void *data, floop_release_fn *release)
{
    int status = 0;
    while ((status = floop_send_owned(sender, fn, data, release)) == FLOOP_ELIMIT)
        usleep(50);
    return status;
}
