/* The checked mode is decided once for a process, and some mistakes end it. So each test plays its
 * scene in a child, which is this program again, and compares what that prints. */
#ifndef TESTS_CHECKS_SCENES_H
#define TESTS_CHECKS_SCENES_H

#include "support.h"

enum ending {
    SUCCEEDS,
    CRASHES
};

struct scene {
    const char *name;
    void (*play)(floop *loop);
    const char *mode; /* the value of FLOOP_CHECK */
    enum ending ending;
    /* All of standard error, without each line's "frameloop: ". A '*' stands for any text. */
    const char *said;
    void (*prepare)(void); /* It is NULL, or runs before the loop is made. */
};

void register_scene(const struct scene *scene);

/* The scene gets a loop in virtual time, which is destroyed afterwards unless it calls this. */
void destroy_now(void);

#define SCENE_WITH(name, ...)                                         \
    static void name(floop *loop);                                    \
    __attribute__((constructor)) static void register_##name(void)    \
    {                                                                 \
        static const struct scene scene = {#name, name, __VA_ARGS__}; \
        register_scene(&scene);                                       \
    }                                                                 \
    static void name(floop *loop)

#define SCENE(name, said) SCENE_WITH(name, "1", SUCCEEDS, said, NULL)

/* Runs `fn` as a task that bears its name, and then whatever else is due within a second. */
#define RUN(fn) (floop_post_task(loop, fn, NULL, NULL), floop_run_for(loop, 1000))

/* Ends the child with a failure unless the condition holds. */
#define EXPECT(condition) expect_in_scene(condition, #condition)
void expect_in_scene(bool holds, const char *condition);

#endif
