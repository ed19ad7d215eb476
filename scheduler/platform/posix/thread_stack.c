#include "scheduler/platform/thread_stack.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#if __has_include(<pthread_np.h>)
#include <pthread_np.h>
#endif

#include "scheduler/platform/common/stack_walk.h"
#include "scheduler/platform/posix/checkers.h"

enum {
    PAGE = 4096,
    MOST_GROWTH = 16 << 20
};

struct span {
    uintptr_t bottom;
    size_t size;
};

/* POSIX has no call for this. */
static struct span ask_system(void)
{
    void *bottom = NULL;
    size_t size = 0;
#if defined __APPLE__
    size = pthread_get_stacksize_np(pthread_self());
    bottom = (char *)pthread_get_stackaddr_np(pthread_self()) - size;
#elif defined __FreeBSD__ || defined __DragonFly__
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        if (pthread_attr_get_np(pthread_self(), &attributes) == 0)
            pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
#elif defined __linux__ || defined __NetBSD__
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
#endif
    return (struct span){(uintptr_t)bottom, size};
}

bool thread_stack_holds(const void *address)
{
    /* Asking is slow for the main thread. But musl tells only how far that stack has grown, so this
     * asks again each time that it may have grown by a page. */
    static _Thread_local struct span known;
    static _Thread_local uintptr_t asked_down_to;
    const uintptr_t at = (uintptr_t)address;
    if (known.size == 0 || asked_down_to - 1 - at < MOST_GROWTH) {
        known = ask_system();
        asked_down_to =
            at < known.bottom && known.bottom - at < MOST_GROWTH ? at - PAGE : known.bottom;
    }
    return at - known.bottom < known.size;
}

__attribute__((no_sanitize_address)) NEVER_INLINE const void *
thread_stack_peek(const void *const *word)
{
    const void *copy = *word;
    (void)VALGRIND_MAKE_MEM_DEFINED(&copy, sizeof copy);
    return copy;
}

static struct unwinder loaded;

static void load_unwinder(void)
{
#ifdef __APPLE__
    void *library = dlopen(NULL, RTLD_LAZY);
#else
    void *library = dlopen("libgcc_s.so.1", RTLD_LAZY);
#endif
    if (!library)
        return;
    *(void **)&loaded.walk = dlsym(library, "_Unwind_Backtrace");
    *(void **)&loaded.top_of_callee = dlsym(library, "_Unwind_GetCFA");
    *(void **)&loaded.return_address = dlsym(library, "_Unwind_GetIP");
}

/* The unwinder is loaded on first use, so that no C program pays for it at its start. */
static bool walk_if_possible(uintptr_t address, struct stack_walk *walk)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_unwinder);
    if (!loaded.walk || !loaded.top_of_callee || !loaded.return_address)
        return false;
    *walk = walk_to(&loaded, address);
    return true;
}

uintptr_t thread_stack_return_address(const void *address)
{
    struct stack_walk walk;
    return walk_if_possible((uintptr_t)address, &walk) ? walk.found : 0;
}

/* Only glibc is known to mark a thread's first frame. */
bool thread_stack_is_left(void)
{
#ifdef __GLIBC__
    struct stack_walk walk;
    return walk_if_possible(UINTPTR_MAX, &walk) && !walk.saw_root;
#else
    return false;
#endif
}
