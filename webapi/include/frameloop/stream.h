/* Streams: sockets, pipes, standard input and output, a file that is being written, a response's
 * body. Each is a source: see <frameloop/source.h>. Some go only one way, and a call for the other
 * way fails with FLOOP_EINVAL.
 *
 * A stream's events:
 *
 *   "data"   bytes have arrived; they are the detail
 *   "line"   a line has arrived; the detail is its text, as floop_stream_read_line gives it
 *   "end"    no more bytes will come
 *   "drain"  floop_stream_queued has fallen to 0
 *   "error"  the detail names the cause and the stream, which is then destroyed. Bytes that had
 *            arrived are delivered first, except those that Windows drops at a TCP reset
 *   "close"  the last event: a next-tick once both ways have ended, else in the close phase. The
 *            detail is the error, if there was one
 *
 * Bytes are taken from the system only as they are delivered. So none are lost before there is a
 * listener or a read, and a writer that is faster than the callbacks has to wait.
 *
 * Every `signal` here may be NULL. */
#ifndef FRAMELOOP_STREAM_H
#define FRAMELOOP_STREAM_H

#include <frameloop/source.h>

FLOOP_BEGIN_DECLS

/* The process's own streams, whatever the parent gave: a terminal, a pipe, a socket or a file. Each
 * call gives the same id until that has closed. Closing it leaves the descriptor open, and its
 * flags never change. Input keeps the loop alive once it has a listener, and while a read waits.
 * Output does so while bytes are queued. They do not go through stdio's buffers. */
FLOOP_API floop_id floop_stdin(floop *loop);
FLOOP_API floop_id floop_stdout(floop *loop);
FLOOP_API floop_id floop_stderr(floop *loop);

/* Makes a stream of a pipe, a connected stream socket, a terminal or an open file. The stream goes
 * the ways that `fd` was opened for, makes it non-blocking, and closes it in the end. If the call
 * fails, `fd` is still yours. Descriptors 0 to 2 are refused. On Windows `fd` is a SOCKET or a
 * HANDLE, and those of GetStdHandle are refused. */
FLOOP_API floop_id floop_stream_open(floop *loop, floop_descriptor fd);

/* Sends `bytes`, and queues a copy of what the system has no room for. Fails with FLOOP_EPIPE after
 * floop_stream_end, and with FLOOP_ELIMIT, sending none of them, if they and the queue together are
 * past FLOOP_LIMIT_WRITE_QUEUE. If the stream is broken, it fails and "error" follows. */
FLOOP_API int floop_stream_write(floop *loop, floop_id stream, const void *bytes, size_t size);

/* floop_stream_write with no large copy. It holds `owner`, which keeps the bytes alive as for
 * floop_write_file_shared, and lets go once they have been sent or dropped. They must not change
 * until then, or until a flush has fulfilled or the stream has closed. They may be of any size:
 * FLOOP_ELIMIT comes only if the queue is past its limit already. If `owner` is an error, it fails
 * with that. */
FLOOP_API int floop_stream_write_shared(floop *loop, floop_id stream, const void *bytes,
                                        size_t size, floop_result owner);

/* How many written bytes wait; 0 for a stale id. While there are any, a writer should wait for
 * "drain" or floop_stream_flush. */
FLOOP_API size_t floop_stream_queued(floop *loop, floop_id stream);

/* Fulfils once no written bytes wait: in the pending phase, if none do now. Rejects with the
 * stream's error, or FLOOP_EABORTED if it is destroyed first. */
FLOOP_API floop_promise *floop_stream_flush(floop *loop, floop_id stream, floop_signal *signal);

/* For async functions, in place of a "data" listener: fulfils with the next bytes, or with a `size`
 * of 0 at the end. It rejects as floop_stream_flush does, and an abort loses no bytes. Between one
 * read and the next, the end waits too. A stream that has closed by itself still gives a late read
 * what was left, and then its end or error. */
FLOOP_API floop_promise *floop_stream_read(floop *loop, floop_id stream, floop_signal *signal);

/* The same for a line. Fulfils with its text, without the "\n" or "\r\n", or with nothing at the
 * end: then `bytes` is NULL. The last line needs no line break, and a UTF-8 byte order mark before
 * the first is dropped. A line that an error has cut short is no line: only "data" and
 * floop_stream_read give its bytes. What follows the line stays for the next read or listener of
 * either kind. While lines are being read, a "data" listener hears the bytes a line at a time.
 *
 * A line past FLOOP_LIMIT_LINE rejects with FLOOP_ELIMIT, and floop_stream_read can still take its
 * bytes. For a "line" listener it is the stream's error. */
FLOOP_API floop_promise *floop_stream_read_line(floop *loop, floop_id stream, floop_signal *signal);

/* Writes all that `from` gives to `to`, no faster than `to` takes it. Fulfils with the number of
 * bytes once they are flushed, and rejects with either stream's error, or with FLOOP_EPIPE if `to`
 * closes first. It neither ends nor destroys a stream. */
FLOOP_API floop_promise *floop_stream_copy(floop *loop, floop_id from, floop_id to,
                                           floop_signal *signal);

/* Holds back or resumes reading, as while the place that the bytes go to is full. A write that
 * fails ends the pause, so that the last bytes and the error follow. */
FLOOP_API int floop_stream_pause(floop *loop, floop_id stream, bool paused);

/* Ends our side once the queue is sent. A two-way stream closes when the peer's end has been
 * reached too, so keep reading. A second call does nothing. */
FLOOP_API int floop_stream_end(floop *loop, floop_id stream);

/* floop_stream_end, with a promise that fulfils once our side has ended: for a file, once it is on
 * disk. It rejects as floop_stream_flush does. An abort stops only the wait. */
FLOOP_API floop_promise *floop_stream_finish(floop *loop, floop_id stream, floop_signal *signal);

/* Closes the stream now, dropping what is queued. "close" follows in the close phase, even if the
 * stream did not keep the loop alive. A second call does nothing. */
FLOOP_API int floop_stream_destroy(floop *loop, floop_id stream);

/* By default the peer's end also ends our side, once "end" and its microtasks have run. A half-open
 * stream may go on writing until floop_stream_end. */
FLOOP_API int floop_stream_set_half_open(floop *loop, floop_id stream, bool half_open);

FLOOP_END_DECLS

#endif
