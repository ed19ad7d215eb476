/* A callback that has switched to a stack of the program's own has not been left. That holds even
 * if the stack is an array in an older frame, and so lies above the callback's. */
#include <ucontext.h>

#include "support.h"

static ucontext_t in_listener, in_script;
static floop *script_loop;
static floop_target *target;

static void script(void)
{
    floop_dispatch_event(target, "inner", floop_nothing());
    note("%g", floop_timeout(script_loop));
    note("%s", error_name(floop_dispatch(script_loop, 0)));
    note("%s", error_name(floop_destroy(script_loop)));
}

static void resume_script(floop *loop, const floop_event *event, void *data)
{
    swapcontext(&in_listener, &in_script);
    note("%s", (const char *)event->detail.pointer);
}

static void dispatch_outer(floop *loop, void *data)
{
    floop_dispatch_event(target, "outer", floop_pointer(label("detail"), log_release));
}

TEST(a_script_on_a_local_array_is_inside_its_listener)
{
    char stack[256 * 1024];
    script_loop = loop;
    target = floop_target_create(loop);
    floop_listen(target, "outer", resume_script, NULL, NULL);
    floop_listen(target, "inner", log_event, NULL, label("inner"));
    for (int is_in_run = 0; is_in_run < 2; is_in_run++) {
        getcontext(&in_script);
        in_script.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        in_script.uc_link = &in_listener;
        makecontext(&in_script, script, 0);
        if (is_in_run)
            floop_set_immediate(loop, dispatch_outer, NULL);
        else
            dispatch_outer(loop, NULL);
        assert_ok(floop_run(loop));
        assert_log("inner -1 ENESTED ENESTED detail ~detail");
    }
    floop_target_release(target);
}
