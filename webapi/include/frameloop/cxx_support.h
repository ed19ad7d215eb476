/* What <frameloop/frameloop.hpp> keeps in the library. A program has no use for it.
 *
 * State in the header itself would exist once in each shared object, and go when that is unloaded.
 */
#ifndef FRAMELOOP_CXX_SUPPORT_H
#define FRAMELOOP_CXX_SUPPORT_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* A spare block for a closure. It is from malloc. */
typedef struct floop_cxx_block {
    struct floop_cxx_block *next;
    size_t room; /* how many more may be put on top of it */
} floop_cxx_block;

/* Only the library makes these, so the struct may grow. */
typedef struct floop_cxx_thread {
    floop_cxx_block *spares; /* floop_destroy frees them. */
    size_t most_spares;      /* It is 0 while the thread has no loop. */
    size_t loop_count;
    floop *only_loop; /* It is NULL unless the thread has exactly one. */
} floop_cxx_thread;

/* The calling thread's. It lasts as long as the thread. */
FLOOP_API floop_cxx_thread *floop_cxx_this_thread(void);

FLOOP_END_DECLS

#endif
