/* Runs a file's TESTs. The linker takes this only for a program that has no main of its own. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum {
    MAX_TESTS = 1024
};

static struct body {
    const char *name;
    test_fn *fn;
    const char *file;
    int line;
} bodies[MAX_TESTS];
static size_t test_count;

static void run_body(void **state)
{
    const struct body *body = *state;
    void *loop;
    set_up_loop(&loop);
    body->fn(loop);
}

void register_test(const char *name, test_fn *fn, const char *file, int line)
{
    const size_t at = test_count++;
    if (at < MAX_TESTS)
        bodies[at] = (struct body){name, fn, file, line};
}

static int compare_places(const void *first, const void *second)
{
    const struct body *a = first;
    const struct body *b = second;
    const int order = strcmp(a->file, b->file);
    return order ? order : a->line - b->line;
}

int main(int argc, char **argv)
{
    if (test_count == 0 || test_count > MAX_TESTS) {
        fprintf(stderr, "%s: has %zu tests, and must have 1 to %d\n", argv[0], test_count,
                MAX_TESTS);
        return 1;
    }
    /* Constructors run in another order on Windows. */
    qsort(bodies, test_count, sizeof bodies[0], compare_places);
    static struct CMUnitTest tests[MAX_TESTS];
    for (size_t i = 0; i < test_count; i++)
        tests[i] = (struct CMUnitTest){bodies[i].name, run_body, .teardown_func = tear_down_loop,
                                       .initial_state = &bodies[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) == 0 ? 0 : 1;
}
