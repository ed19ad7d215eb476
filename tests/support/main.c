/* Runs a file's TESTs. The linker takes this only for a program that has no main of its own. */
#include <stdio.h>

#include "support.h"

enum {
    MAX_TESTS = 256
};

static test_fn *bodies[MAX_TESTS];
static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

static void run_body(void **state)
{
    test_fn *const *body = *state;
    void *loop;
    set_up_loop(&loop);
    (*body)(loop);
}

void register_test(const char *name, test_fn *fn)
{
    const size_t at = test_count++;
    if (at >= MAX_TESTS)
        return;
    bodies[at] = fn;
    tests[at] = (struct CMUnitTest){
        .name = name,
        .test_func = run_body,
        .teardown_func = tear_down_loop,
        .initial_state = &bodies[at],
    };
}

int main(int argc, char **argv)
{
    if (test_count == 0 || test_count > MAX_TESTS) {
        fprintf(stderr, "%s: has %zu tests, and must have 1 to %d\n", argv[0], test_count,
                MAX_TESTS);
        return 1;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) == 0 ? 0 : 1;
}
