#include "scheduler/platform/web/browser.h"

#include <emscripten.h>
#include <math.h>

#include "scheduler/platform/shared_thread.h"
#include "scheduler/platform/system_clock.h"
#include "scheduler/platform/web/javascript.h"

/* setTimeout counts whole milliseconds. A wait that is over one by less than this is rounded down,
 * and the rest is spent in messages. */
#define SLACK (200 * MICROSECOND)

static const double LONGEST_TIMEOUT_MS = 0x7fffffff;

/* clang-format off */

/* What the functions below share. Only they call this. */
EM_JS(void, floop_web_state, (void), {
    if (floop_web_state.made)
        return floop_web_state.made;
    const state = floop_web_state.made = {cancels: new Map(), resume: null};
    /* It deals with exit and abort. An old Emscripten has it only if something else uses it. */
    state.guard = typeof callUserCallback == "function" ? callUserCallback : fn => ABORT || fn();
    /* A message is a task that is neither clamped nor slowed in a hidden tab. In Node, its port
     * would keep the process alive. */
    if (ENVIRONMENT_IS_NODE) {
        state.post = task => setImmediate(task);
    } else {
        const tasks = [];
        const channel = new MessageChannel();
        channel.port1.onmessage = () => tasks.shift()();
        state.post = task => {
            tasks.push(task);
            channel.port2.postMessage(0);
        };
    }
    return state;
})

/* A negative delay asks for a frame. */
EM_JS(void, floop_web_schedule, (struct errand *errand, double delay_ms), {
    const state = floop_web_state();
    let handle;
    const cancel = () => delay_ms < 0 ? cancelAnimationFrame(handle) : clearTimeout(handle);
    const run = time => {
        if (state.cancels.get(errand) != cancel)
            return;
        state.cancels.delete(errand);
        state.guard(() => _floop_web_run_errand(errand, time || 0) && state.resume());
    };
    state.cancels.set(errand, cancel);
    if (delay_ms < 0)
        handle = requestAnimationFrame(run);
    else if (delay_ms == 0)
        state.post(run);
    else /* Timeouts that are set inside one another are clamped, so each ends with a message. */
        handle = setTimeout(() => state.post(run), delay_ms);
})

EM_JS(void, floop_web_cancel, (struct errand *errand), {
    const cancels = floop_web_state().cancels;
    cancels.get(errand)();
    cancels.delete(errand);
})

SUSPENDING_JS(floop_web_wait, (void), {
    /* The usual 4 KiB hold only a few dozen calls. */
    Asyncify.StackSize = Math.max(Asyncify.StackSize, 1 << 16);
    Asyncify.handleSleep(resume => {
        floop_web_state().resume = resume;
        /* Emscripten loses the status of a main that has waited. It lists a call by the export's
         * name, which -O3 shortens, or in later versions by its function. */
        const first = Asyncify.exportCallStack[0];
        const all = typeof wasmExports == "object" ? wasmExports : Module["asm"];
        const called = typeof first == "string" ? all[first] : Asyncify.funcWrappers.get(first);
        if ([all["main"], all["__main_argc_argv"], Module["_main"]].includes(called)) {
            /* Closure Compiler refuses a name that this version lacks, unless typeof guards it. */
            const end = typeof exitJS == "function" ? exitJS : typeof exit == "function" && exit;
            Asyncify.asyncPromiseHandlers = {
                resolve: status => end(status, true),
                reject: error => { throw error; },
            };
        }
    });
})

EM_JS(bool, floop_web_is_waiting, (void), {
    return !!Asyncify.currData;
})

EM_JS(bool, floop_web_has_frames, (void), {
    return typeof requestAnimationFrame == "function";
})

/* clang-format on */

JS_USES(floop_web_browser, "$callUserCallback")

bool floop_web_run_errand(struct errand *errand, double time_ms);

EMSCRIPTEN_KEEPALIVE bool floop_web_run_errand(struct errand *errand, double time_ms)
{
    errand->is_pending = false;
    return errand->run(errand, nanos_from_ms(time_ms));
}

static void cancel(struct errand *errand)
{
    if (errand->is_pending)
        floop_web_cancel(errand);
    errand->is_pending = false;
}

void errand_run_at(struct errand *errand, nanos time)
{
    cancel(errand);
    if (time == NEVER)
        return;
    const double delay_ms = ceil(nanos_to_ms(time - system_time() - SLACK));
    errand->is_pending = true;
    floop_web_schedule(errand, fmax(0, fmin(delay_ms, LONGEST_TIMEOUT_MS)));
}

void errand_run_in_frame(struct errand *errand)
{
    cancel(errand);
    errand->is_pending = true;
    floop_web_schedule(errand, -1);
}

void browser_wait(void)
{
    floop_web_wait();
}

bool system_gives_frames(void)
{
    return floop_web_has_frames();
}

const char *why_thread_has_no_fibers(void)
{
    return emscripten_has_asyncify() == 1 ? NULL : "the program was linked without -sASYNCIFY";
}

const char *why_thread_cannot_sleep(void)
{
    if (why_thread_has_no_fibers())
        return "the program was linked without -sASYNCIFY; add that, or use floop_dispatch";
    return floop_web_is_waiting() ? "another call of this page is waiting already" : NULL;
}
