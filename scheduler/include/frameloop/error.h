/* Errors.
 *
 * A call that fails returns a negative code, an id of 0 or NULL. It never runs its callback, you
 * still own the callback's data, and the loop stays usable. */
#ifndef FRAMELOOP_ERROR_H
#define FRAMELOOP_ERROR_H

#include <errno.h>

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

enum floop_error_code {
    /* The codes that frameloop itself raises. */
    FLOOP_EINVAL = -EINVAL,       /* a bad argument */
    FLOOP_ENOMEM = -ENOMEM,       /* no memory */
    FLOOP_ECANCELED = -ECANCELED, /* the loop is destroyed, or being destroyed */
    FLOOP_ETIMEDOUT = -ETIMEDOUT, /* a timeout signal fired, or the network timed out */
    FLOOP_ENOHOST = -3008,        /* no such host name: libuv's UV_EAI_NONAME */
    FLOOP_ETHREAD = -5001,        /* called from a thread that does not own the loop */
    FLOOP_ENESTED = -5002,        /* not allowed from inside a callback */
    FLOOP_ELIMIT = -5003,         /* past a stated limit */
    FLOOP_ESTALE = -5004,         /* the id has finished or was cancelled */
    FLOOP_EABORTED = -5005,       /* a signal aborted it */
    FLOOP_EREJECTED = -5006,      /* rejected with a value of the program's own */
    FLOOP_EAGGREGATE = -5007,     /* every promise given to floop_any was rejected */
    FLOOP_EPENDING = -5008,       /* the promise has not settled */
    FLOOP_EAWAIT = -5009,         /* await outside an async function's own code */
    FLOOP_EUNWOUND = -5010,       /* an exception or longjmp has left a run of the loop */

    /* The codes of I/O. Their numbers differ between systems. Where the C library has the same
     * name, it is that errno value negated; on Windows libuv's UV_ENOENT is another number. A rare
     * failure may give a code that has no name here, which floop_strerror describes too. */
    FLOOP_E2BIG = -E2BIG,                 /* the command line is too long */
    FLOOP_EACCES = -EACCES,               /* permission is denied */
    FLOOP_EADDRINUSE = -EADDRINUSE,       /* another socket has the address */
    FLOOP_EADDRNOTAVAIL = -EADDRNOTAVAIL, /* the address is not this machine's */
    FLOOP_EAFNOSUPPORT = -EAFNOSUPPORT,   /* the system lacks this kind of address */
    FLOOP_EAGAIN = -EAGAIN,               /* there is nothing, or no room, for now */
    FLOOP_EBADF = -EBADF,                 /* the descriptor is not open, or not in that direction */
    FLOOP_EBUSY = -EBUSY,                 /* it is in use, or a read is waiting already */
    FLOOP_ECHILD = -ECHILD,               /* other code has taken the child's exit status */
    FLOOP_ECONNABORTED = -ECONNABORTED,   /* this machine has ended the connection */
    FLOOP_ECONNREFUSED = -ECONNREFUSED,   /* nothing listens there */
    FLOOP_ECONNRESET = -ECONNRESET,       /* the peer has dropped the connection */
    FLOOP_EEXIST = -EEXIST,               /* it exists already */
    FLOOP_EFBIG = -EFBIG,                 /* the file is too large */
    FLOOP_EHOSTUNREACH = -EHOSTUNREACH,   /* there is no route to the host */
    FLOOP_EILSEQ = -EILSEQ,               /* the text is not UTF-8 */
    FLOOP_EIO = -EIO,                     /* the device has failed */
    FLOOP_EISDIR = -EISDIR,               /* it is a directory */
    FLOOP_ELOOP = -ELOOP,                 /* too many links or redirects */
    FLOOP_EMFILE = -EMFILE,               /* the process has no free descriptor */
    FLOOP_EMSGSIZE = -EMSGSIZE,           /* the datagram is too long */
    FLOOP_ENAMETOOLONG = -ENAMETOOLONG,   /* the path or name is too long */
    FLOOP_ENETDOWN = -ENETDOWN,           /* the network is down */
    FLOOP_ENETUNREACH = -ENETUNREACH,     /* there is no route to the network */
    FLOOP_ENFILE = -ENFILE,               /* the system has no free descriptor */
    FLOOP_ENOBUFS = -ENOBUFS,             /* the system has no buffer space */
    FLOOP_ENOENT = -ENOENT,               /* no such file or directory */
    FLOOP_ENOEXEC = -ENOEXEC,             /* the file is not a program */
    FLOOP_ENOSPC = -ENOSPC,               /* the disk is full, or no more files can be watched */
    FLOOP_ENOTCONN = -ENOTCONN,           /* the socket is not connected */
    FLOOP_ENOTDIR = -ENOTDIR,             /* it is not a directory */
    FLOOP_ENOTEMPTY = -ENOTEMPTY,         /* the directory is not empty */
    FLOOP_ENOTSOCK = -ENOTSOCK,           /* the descriptor is not a socket */
    FLOOP_ENOTSUP = -ENOTSUP,             /* this system cannot do it */
    FLOOP_EPERM = -EPERM,                 /* the operation is not permitted */
    FLOOP_EPIPE = -EPIPE,                 /* nothing reads the other end any more */
    FLOOP_EPROTO = -EPROTO,               /* the peer has broken the protocol, or TLS has failed */
    FLOOP_EPROTONOSUPPORT = -EPROTONOSUPPORT, /* the protocol is not supported */
    FLOOP_EROFS = -EROFS,                     /* the file system is read-only */
    FLOOP_ESRCH = -ESRCH,                     /* no such process */
    FLOOP_EXDEV = -EXDEV,                     /* the paths are on different file systems */
#ifdef _WIN32
    FLOOP_EDQUOT = -5100,
    FLOOP_EREPLACED = -5101,
#else
    FLOOP_EDQUOT = -EDQUOT,    /* the disk quota is used up */
    FLOOP_EREPLACED = -ESTALE, /* the file was replaced or moved while it was in use */
#endif
};

/* The code of the last call that failed on this thread, or 0. Success does not clear it. */
FLOOP_API int floop_last_error(void);

/* Describes that failure, naming the call and the cause. The text lasts until the next failure. */
FLOOP_API const char *floop_last_error_message(void);

/* Describes any error code in a few words. The string is static. */
FLOOP_API const char *floop_strerror(int code);

FLOOP_END_DECLS

#endif
