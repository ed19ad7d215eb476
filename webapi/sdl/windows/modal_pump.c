#include "webapi/sdl/windows/modal_pump.h"

#include <frameloop/extend.h>
#include <frameloop/frameloop.h>

#include "webapi/sdl/compat/sdl.h"
#include "webapi/sdl/windows/reminder.h"

/* gcc 12 takes the read of the thread's block in GetCurrentFiber for one of a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

enum {
    WM_POPUP_SYSTEM_MENU = 0x0313, /* The taskbar sends this, and no header names it. */
    HOOK_COUNT = 3,
};

static struct {
    const floop *loop;
    void *fiber, *caller;
    HHOOK hooks[HOOK_COUNT];
    bool is_running; /* The fiber is the one that runs now. */
    bool must_close; /* An event watch has detached, from inside the pump. */
    bool took;       /* The last run took a message from the queue. */
    bool has_rival;  /* A message loop outside ours has taken one. */
    uint64_t sleeps_at_rival;
} pump;

/* What is known of the call of SDL_PumpEvents that is in progress. */
static struct call {
    bool may_be_modal, is_paused, must_end;
    int handlers; /* How many sent messages are being handled inside the modal loop. */
} call;

/* GetQueueStatus would clear the mark of a new message, and a modal loop waits for that mark. */
static bool queue_has(DWORD kinds, DWORD flags)
{
    return MsgWaitForMultipleObjectsEx(0, NULL, 0, kinds, flags) == WAIT_OBJECT_0;
}

/* Every modal loop of a window's frame holds the mouse. That of a message box, which an event watch
 * may open, does not. */
static bool is_tracking(void)
{
    GUITHREADINFO info = {.cbSize = sizeof info};
    return GetGUIThreadInfo(GetCurrentThreadId(), &info) &&
           (info.hwndCapture || info.flags & (GUI_INMOVESIZE | GUI_INMENUMODE));
}

static uint64_t count_sleeps(void)
{
    floop_stats stats;
    floop_get_stats(pump.loop, &stats);
    return stats.sleeps;
}

static bool may_begin_modal_loop(UINT message)
{
    switch (message) {
    case WM_NCLBUTTONDOWN:
    case WM_NCLBUTTONDBLCLK:
    case WM_NCRBUTTONDOWN:
    case WM_NCRBUTTONUP:
    case WM_CONTEXTMENU:
    case WM_SYSCOMMAND:
    case WM_POPUP_SYSTEM_MENU:
        return true;
    default:
        return false;
    }
}

static void notice_message(UINT message)
{
    if (may_begin_modal_loop(message)) {
        call.may_be_modal = true;
        call.handlers = 0;
        reminder_set_alarm(true);
    } else {
        call.handlers++;
    }
    if (call.may_be_modal)
        reminder_post();
}

/* A hook's last argument is a pointer. */
static const void *hook_subject(LPARAM lparam)
{
    return (const void *)lparam; // NOLINT(performance-no-int-to-ptr)
}

static LRESULT CALLBACK on_taken(int code, WPARAM removal, LPARAM lparam)
{
    const MSG *taken = hook_subject(lparam);
    if (code == HC_ACTION && removal & PM_REMOVE && taken->hwnd != reminder_window()) {
        if (pump.is_running) {
            pump.took = true;
            notice_message(taken->message);
            call.handlers = 0;
        } else if (floop_current_phase(pump.loop) == FLOOP_PHASE_NONE) {
            pump.has_rival = true;
            pump.sleeps_at_rival = count_sleeps();
        }
    }
    return CallNextHookEx(NULL, code, removal, lparam);
}

static LRESULT CALLBACK on_sent(int code, WPARAM wparam, LPARAM lparam)
{
    const CWPSTRUCT *sent = hook_subject(lparam);
    if (code == HC_ACTION && pump.is_running && sent->hwnd != reminder_window())
        notice_message(sent->message);
    return CallNextHookEx(NULL, code, wparam, lparam);
}

static LRESULT CALLBACK on_handled(int code, WPARAM wparam, LPARAM lparam)
{
    const CWPRETSTRUCT *sent = hook_subject(lparam);
    if (code == HC_ACTION && pump.is_running && sent->hwnd != reminder_window() &&
        call.handlers > 0)
        call.handlers--;
    return CallNextHookEx(NULL, code, wparam, lparam);
}

static void cancel_modal_loop(void)
{
    EndMenu();
    if (GetCapture())
        SendMessageW(GetCapture(), WM_CANCELMODE, 0, 0);
}

/* Wine's loops outlast their capture, and even their window. They end when any window's button is
 * released. */
static void release_buttons(void)
{
    PostMessageW(reminder_window(), WM_LBUTTONUP, 0, 0);
    PostMessageW(reminder_window(), WM_RBUTTONUP, 0, 0);
}

/* A host's message loop would take the input of a modal loop that was left paused. It may also have
 * called us from a window procedure, and those must return in the reverse order of their calls. A
 * loop that has since slept by itself has no host. */
static bool may_have_host(void)
{
    return pump.has_rival && count_sleeps() == pump.sleeps_at_rival;
}

static bool may_pause(void)
{
    return call.may_be_modal && call.handlers == 0 && !may_have_host() && is_tracking();
}

static void on_reminder(bool is_alarm)
{
    if (!pump.is_running)
        return;
    if (call.must_end) {
        cancel_modal_loop();
        if (is_alarm)
            release_buttons();
    } else if (may_pause() && (is_alarm || !queue_has(QS_ALLINPUT, MWMO_INPUTAVAILABLE))) {
        call.is_paused = true;
        SwitchToFiber(pump.caller);
    }
}

static void CALLBACK pump_for_ever(void *data)
{
    (void)data;
    for (;;) {
        SDL_PumpEvents();
        call = (struct call){0};
        SwitchToFiber(pump.caller);
    }
}

/* Other code that uses fibers may turn the thread back into a plain one at any time. */
static void *current_fiber(void)
{
    return IsThreadAFiber() ? GetCurrentFiber()
                            : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
}

static void enter_fiber(void)
{
    pump.caller = current_fiber();
    if (!pump.caller)
        return;
    reminder_set_alarm(call.is_paused);
    call.is_paused = false;
    pump.took = false;
    pump.is_running = true;
    SwitchToFiber(pump.fiber);
    pump.is_running = false;
    reminder_set_alarm(false);
}

static bool make_parts(void)
{
    static const struct {
        int kind;
        HOOKPROC fn;
    } hooks[HOOK_COUNT] = {
        {WH_GETMESSAGE, on_taken}, {WH_CALLWNDPROC, on_sent}, {WH_CALLWNDPROCRET, on_handled}};
    if (!reminder_open(on_reminder))
        return false;
    for (int i = 0; i < HOOK_COUNT; i++) {
        pump.hooks[i] = SetWindowsHookExW(hooks[i].kind, hooks[i].fn, NULL, GetCurrentThreadId());
        if (!pump.hooks[i])
            return false;
    }
    if (!current_fiber())
        return false;
    pump.fiber = CreateFiberEx(0, 0, FIBER_FLAG_FLOAT_SWITCH, pump_for_ever, NULL);
    return pump.fiber != NULL;
}

int modal_pump_open(const floop *loop)
{
    pump.loop = loop;
    pump.must_close = false;
    if (pump.fiber || make_parts())
        return 0;
    const DWORD error = GetLastError();
    modal_pump_close();
    return floop_fail(FLOOP_ENOMEM, "floop_sdl_attach: cannot set up the pump: Windows error %lu",
                      error);
}

void modal_pump_close(void)
{
    pump.must_close = pump.is_running;
    if (pump.is_running) {
        call.must_end = true;
        return;
    }
    if (call.is_paused) {
        call.must_end = true;
        cancel_modal_loop();
        enter_fiber();
    }
    if (pump.fiber)
        DeleteFiber(pump.fiber);
    pump.fiber = NULL;
    pump.has_rival = false;
    for (int i = 0; i < HOOK_COUNT; i++) {
        if (pump.hooks[i])
            UnhookWindowsHookEx(pump.hooks[i]);
        pump.hooks[i] = NULL;
    }
    reminder_close();
}

bool modal_pump_is_open(void)
{
    return pump.fiber != NULL;
}

bool modal_pump_is_paused(void)
{
    return call.is_paused;
}

bool modal_pump_has_work(void)
{
    if (!call.is_paused)
        return queue_has(QS_ALLINPUT, MWMO_INPUTAVAILABLE);
    /* A loop that has passed over our reminder leaves other messages in the queue as well. */
    const bool takes_only_mouse = reminder_is_in_queue() && !pump.took;
    const DWORD wanted = takes_only_mouse ? QS_MOUSE | QS_SENDMESSAGE : QS_ALLINPUT;
    return queue_has(QS_ALLINPUT, 0) || queue_has(wanted, MWMO_INPUTAVAILABLE) || !is_tracking();
}

bool modal_pump_run(void)
{
    if (call.is_paused && !modal_pump_has_work())
        return false;
    call.must_end = call.is_paused && !is_tracking();
    enter_fiber();
    if (pump.must_close)
        modal_pump_close();
    /* SDL stops early when messages keep coming. If it took none, it will not take these. */
    return (call.is_paused || pump.took) && modal_pump_has_work();
}
