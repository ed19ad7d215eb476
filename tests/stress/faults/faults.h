/* Makes the system's calls fail, beneath the platform's code.
 *
 * It is part of a copy of the core that is linked with --wrap for each of those calls. What libuv
 * and the C library call for their own use is not seen. */
#ifndef STRESS_FAULTS_FAULTS_H
#define STRESS_FAULTS_FAULTS_H

#include <frameloop/base.h>

enum fault {
    NO_DESCRIPTORS = 1 << 0,
    NO_SYSTEM_FILES = 1 << 1,
    NO_MEMORY = 1 << 2,
    NO_SPACE = 1 << 3, /* on a disk, or among the kernel's watches */
    NO_THREADS = 1 << 4,
    NO_BUFFERS = 1 << 5,
    BAD_DISK = 1 << 6,
    DENIED = 1 << 7,
    RESET = 1 << 8,
    /* The rest are no errors, and must change nothing. */
    INTERRUPTED = 1 << 9,
    NOT_READY = 1 << 10,
    CUT_SHORT = 1 << 11,
};

/* The errno that a fault gives, or 0 for CUT_SHORT. */
FLOOP_API int fault_errno(enum fault fault);

/* Has the fault strike the `nth` call from now that can have it, counting from 1. If it lasts, it
 * strikes all later ones too, except that a call which is told to try again may then go on. */
FLOOP_API void faults_begin(enum fault fault, long nth, bool lasts);
FLOOP_API void faults_end(void);

struct strikes {
    long count;
    const char *first_call;
    bool has_lost;    /* One has cost bytes of a file, or news, so it must not go untold. */
    bool failed_sync; /* The disk has failed to store a file or a directory. */
};

/* Since faults_begin. */
FLOOP_API struct strikes faults_struck(void);

/* A path that has this name in it counts as being on another file system. */
#define ABROAD "abroad"

/* Returns the name of a fallible function of the door that no fault has yet made fail, other than
 * the first `skipped` such, or else NULL. */
FLOOP_API const char *door_never_failed(int skipped);

/* For the wrappers. Returns which of the `possible` faults strikes this call, or 0, and then sets
 * errno. */
enum fault strike(const char *call, unsigned possible);
void note_loss(void);
void note_failed_sync(void);

/* How many of `size` bytes a call takes that is cut short. */
size_t cut_short(size_t size);

/* How often a call or an allocation has been failed. */
long failures_so_far(void);

#endif
