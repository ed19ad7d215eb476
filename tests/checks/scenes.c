#include "scenes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SCENES = 128
};

static struct CMUnitTest tests[MOST_SCENES];
static size_t count;
static const char *program;
static floop *playing;

static void test_scene(void **state);

void register_scene(const struct scene *scene)
{
    if (count == MOST_SCENES)
        abort();
    tests[count++] = (struct CMUnitTest){
        .name = scene->name, .test_func = test_scene, .initial_state = (void *)scene};
}

void destroy_now(void)
{
    floop_destroy(playing);
    playing = NULL;
}

void expect_in_scene(bool holds, const char *condition)
{
    if (!holds)
        fprintf(stderr, "expected %s\n", condition);
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each '*' */
static bool matches(const char *text, const char *pattern)
{
    for (; *pattern && *pattern != '*'; pattern++, text++) {
        if (*text != *pattern)
            return false;
    }
    if (!*pattern)
        return !*text;
    while (!matches(text, pattern + 1)) {
        if (!*text++)
            return false;
    }
    return true;
}

static void remove_all(char *text, const char *part)
{
    const size_t size = strlen(part);
    while ((text = strstr(text, part)))
        memmove(text, text + size, strlen(text + size) + 1);
}

static void test_scene(void **state)
{
    const struct scene *scene = *state;
    char setting[32];
    (void)snprintf(setting, sizeof setting, "FLOOP_CHECK=%s", scene->mode);
    floop *loop = floop_create(NULL);
    const floop_result ran = floop_run_until(
        floop_run_command(loop, FLOOP_STRINGS(program, "--play", scene->name),
                          &(floop_process_options){.environment = FLOOP_STRINGS(setting),
                                                   .signal = floop_signal_timeout(loop, 120000)}));
    assert_int_equal(ran.error, 0);
    const floop_exit *ended = ran.pointer;
    char *said = strdup(ended->errors);
    remove_all(said, "frameloop: ");
    remove_all(said, "\r");
    if (!matches(said, scene->said))
        assert_string_equal(said, scene->said);
    assert_int_equal(ended->ok, scene->ending == SUCCEEDS);
    free(said);
    floop_destroy(loop);
}

static int play(const char *name)
{
    for (size_t i = 0; i < count; i++) {
        const struct scene *scene = tests[i].initial_state;
        if (strcmp(scene->name, name) != 0)
            continue;
        if (scene->prepare)
            scene->prepare();
        playing = floop_create(&(floop_options){.virtual_time = true});
        scene->play(playing);
        destroy_now();
        return 0;
    }
    return 1;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--play") == 0)
        return play(argv[2]);
    program = argv[0];
    return _cmocka_run_group_tests("checks", tests, count, NULL, NULL);
}
