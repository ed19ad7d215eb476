/* Streams: sockets, pipes, standard input and output, a file that is being written, a response's
 * body. Each is a source: see <frameloop/source.h>. Some can only be read or only be written, and a
 * call for the other direction fails with FLOOP_EINVAL. Every `signal` here may be NULL.
 *
 * A stream's events:
 *
 *   "data"   Bytes have arrived; they are the detail.
 *   "line"   A line has arrived; the detail is its text, as floop_stream_read_line gives it.
 *   "end"    No more bytes will come.
 *   "drain"  floop_stream_queued has fallen to 0.
 *   "error"  The stream has broken, and is then destroyed. It fires in the pending phase, and the
 *            detail names the cause and the stream.
 *   "close"  The last event. It is a next-tick if each direction has ended in order, and otherwise
 *            fires in the close phase. The detail is the error, if there was one.
 *
 * Bytes are taken from the system only as they are delivered. So none are lost before there is a
 * listener or a read, and a peer that is faster than your callbacks has to wait. Bytes that have
 * arrived are delivered before an error, even if it was a write that failed. A broken pipe never
 * raises SIGPIPE, and the program's handler for that is left alone.
 *
 * A read that waits, and bytes that are queued, always keep the loop alive. Besides that, a
 * connection, a file and a stream from floop_stream_open keep it alive until they close. Standard
 * input, a child's output and a response's body do so once they have a listener. Standard output
 * and error, and a child's input, do not.
 *
 * A stream that nobody reads closes by itself when its peer ends or fails. The loop remembers the
 * latest such streams, up to a limit in docs/limits.md. A late read then gives the bytes that were
 * left, followed by the error or the end. After an orderly close, a late flush, end or finish
 * succeeds. A listener cannot be added late, so add yours before the loop next runs.
 *
 * docs/platforms.md says what differs on Windows. */
#ifndef FRAMELOOP_STREAM_H
#define FRAMELOOP_STREAM_H

#include <frameloop/source.h>

FLOOP_BEGIN_DECLS

/* The process's standard streams. Each may be a terminal, a pipe, a socket or a file. Each call
 * gives the same id until that stream has closed. Closing it leaves the descriptor open. The
 * descriptor's flags never change, so printf and the shell are unharmed, even after a crash. The
 * streams do not go through stdio's buffers.
 *
 * If another process reads the same named pipe at the same moment, a read can block until more
 * bytes come. A terminal that the process may not open, and that is not its session's, is written a
 * byte at a time. A regular file is treated as by floop_stream_open. */
FLOOP_API floop_id floop_stdin(floop *loop);
FLOOP_API floop_id floop_stdout(floop *loop);
FLOOP_API floop_id floop_stderr(floop *loop);

/* Makes a stream of a pipe, a connected stream socket, a terminal or an open file. The stream can
 * be read or written as `fd` can. It makes `fd` non-blocking, and closes it in the end. If the call
 * fails, `fd` is still yours. Descriptors 0 to 2 are refused.
 *
 * A regular file is read and written on the loop's thread. For a disk that may be slow, use
 * <frameloop/files.h>. */
FLOOP_API floop_id floop_stream_open(floop *loop, floop_descriptor fd);

/* Sends `bytes`, and queues a copy of what the system has no room for. Fails with FLOOP_EPIPE after
 * floop_stream_end. Fails with FLOOP_ELIMIT, and sends nothing, if the bytes and the queue together
 * are past FLOOP_LIMIT_WRITE_QUEUE. If the stream is broken, the call fails and "error" follows. */
FLOOP_API int floop_stream_write(floop *loop, floop_id stream, const void *bytes, size_t size);

/* As floop_stream_write, but it makes no large copy. `owner` keeps the bytes alive, as for
 * floop_write_file_shared, and is held until they have been sent or dropped. The bytes must not
 * change until `owner` is let go, a flush has fulfilled or the stream has closed. They may be of
 * any size: the call fails with FLOOP_ELIMIT only if the queue is already past its limit. If
 * `owner` is an error, the call fails with it. */
FLOOP_API int floop_stream_write_shared(floop *loop, floop_id stream, const void *bytes,
                                        size_t size, floop_result owner);

/* The number of written bytes that wait to be sent; 0 for a stale id. While there are any, a writer
 * should wait for "drain" or floop_stream_flush. */
FLOOP_API size_t floop_stream_queued(floop *loop, floop_id stream);

/* Fulfils once the queue is empty. If it is empty now, that is in the pending phase. Rejects with
 * the stream's error, or with FLOOP_EABORTED if the stream is destroyed first. */
FLOOP_API floop_promise *floop_stream_flush(floop *loop, floop_id stream, floop_signal *signal);

/* Fulfils with the next bytes, or with a `size` of 0 at the end. Use it in an async function, in
 * place of a "data" listener. It rejects as floop_stream_flush does, and an abort loses no bytes.
 * If the end arrives between two reads, it waits for the next read, as bytes do. */
FLOOP_API floop_promise *floop_stream_read(floop *loop, floop_id stream, floop_signal *signal);

/* As floop_stream_read, for a line. Fulfils with its text, without the "\n" or "\r\n". At the end
 * it fulfils with nothing, so `bytes` is NULL. The last line needs no line break, and a UTF-8 byte
 * order mark before the first is dropped.
 *
 * The bytes after the line stay for the next read or listener, of lines or of bytes. If an error
 * cuts a line short, only "data" and floop_stream_read give that part. While lines are being read,
 * a "data" listener hears the bytes a line at a time.
 *
 * A line past FLOOP_LIMIT_LINE rejects with FLOOP_ELIMIT, and floop_stream_read can still take its
 * bytes. For a "line" listener, such a line is the stream's error. */
FLOOP_API floop_promise *floop_stream_read_line(floop *loop, floop_id stream, floop_signal *signal);

/* Writes all that `from` gives to `to`, no faster than `to` takes it. Fulfils with the number of
 * bytes once they are flushed, and rejects with either stream's error, or with FLOOP_EPIPE if `to`
 * closes first. It neither ends nor destroys a stream. */
FLOOP_API floop_promise *floop_stream_copy(floop *loop, floop_id from, floop_id to,
                                           floop_signal *signal);

/* Pauses or resumes reading, as while the bytes' destination is full. A write that fails ends the
 * pause, so that you hear the last bytes and the error. */
FLOOP_API int floop_stream_pause(floop *loop, floop_id stream, bool paused);

/* Ends our side once the queue is sent. A two-way stream closes when the peer's end has been
 * reached too, so keep reading. A second call does nothing. */
FLOOP_API int floop_stream_end(floop *loop, floop_id stream);

/* As floop_stream_end, with a promise that fulfils once our side has ended. For a file, that is
 * once it is on disk. It rejects as floop_stream_flush does. An abort stops only the wait. */
FLOOP_API floop_promise *floop_stream_finish(floop *loop, floop_id stream, floop_signal *signal);

/* Closes the stream now, dropping what is queued. "close" follows in the close phase, even if the
 * stream did not keep the loop alive. A second call does nothing. */
FLOOP_API int floop_stream_destroy(floop *loop, floop_id stream);

/* By default the peer's end also ends our side, once "end" and its microtasks have run. A half-open
 * stream may go on writing until floop_stream_end. */
FLOOP_API int floop_stream_set_half_open(floop *loop, floop_id stream, bool half_open);

FLOOP_END_DECLS

#endif
