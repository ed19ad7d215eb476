/* What <frameloop/frameloop.hpp> keeps in the library. Not for programs.
 *
 * State in the header itself would exist once in each shared object, and go when that is unloaded.
 */
#ifndef FRAMELOOP_CXX_SUPPORT_H
#define FRAMELOOP_CXX_SUPPORT_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* The size of every block. It can never change: a program and its plug-ins share the spares, and
 * each may have been built with another release's headers. */
#define FLOOP_CXX_BLOCK_SIZE 64

/* A spare block for a closure. */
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

/* Every block comes from the library and goes back to it, since on Windows the program's malloc may
 * use another heap. A block is aligned as malloc's are. NULL means that memory has run out. */
FLOOP_API void *floop_cxx_allocate_block(void);
FLOOP_API void floop_cxx_free_block(void *block);

FLOOP_END_DECLS

#endif
