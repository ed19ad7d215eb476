/* The calling thread and its process. */
#ifndef SCHEDULER_PLATFORM_PROCESS_H
#define SCHEDULER_PLATFORM_PROCESS_H

/* An address that no other running thread has. Nearly every public call asks for it, so a
 * system on which the program's code can run during a sleep ends the sleep here. */
void *thread_identity(void);

/* Lets another thread run. */
void thread_yield(void);

int process_id(void);

/* Has each fork made between `before` and `after`, which runs in both processes. */
void process_guard_forks(void (*before)(void), void (*after)(void));

/* A variable of the environment. NULL if it is unset, or if the process has more rights than the
 * user who started it. */
const char *process_getenv(const char *name);

/* Returns 0 if the process can open a few more descriptors, or else the error that it would get. */
int process_check_free_descriptors(void);

/* Our code for one of libuv's. They are the same but on Windows. */
int error_from_libuv(int code);

/* What one of the system's error codes means, or NULL if the code is not the system's. */
const char *system_error_text(int code);

#endif
