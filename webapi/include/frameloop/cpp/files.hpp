/* Files and watches. <frameloop/files.h> and <frameloop/file_watch.h> have their rules. */
#ifndef FRAMELOOP_CPP_FILES_HPP
#define FRAMELOOP_CPP_FILES_HPP

#include <frameloop/cpp/stream.hpp>

namespace frameloop {

struct file_stream_options {
    floop_write_mode mode = FLOOP_WRITE_REPLACE;
};

struct directory_options {
    bool recursive = false;
    unsigned permissions = 0;
};

struct remove_options {
    bool recursive = false;
    bool ignore_missing = false;
};

struct rename_options {
    bool never_replace = false;
    bool never_copy = false;
};

struct copy_options {
    bool recursive = false;
    bool never_replace = false;
};

struct watch_tree_options {
    string_list skip = {};
    duration quiet = 0;
    duration longest_wait = 0;
    bool may_be_missing = false;
};

namespace detail {

inline floop_file_stream_options plain(const file_stream_options &options) noexcept
{
    floop_file_stream_options made{};
    made.mode = options.mode;
    return made;
}

inline floop_directory_options plain(const directory_options &options) noexcept
{
    floop_directory_options made{};
    made.recursive = options.recursive;
    made.permissions = options.permissions;
    return made;
}

inline floop_remove_options plain(const remove_options &options) noexcept
{
    floop_remove_options made{};
    made.recursive = options.recursive;
    made.ignore_missing = options.ignore_missing;
    return made;
}

inline floop_rename_options plain(const rename_options &options) noexcept
{
    floop_rename_options made{};
    made.never_replace = options.never_replace;
    made.never_copy = options.never_copy;
    return made;
}

inline floop_copy_options plain(const copy_options &options) noexcept
{
    floop_copy_options made{};
    made.recursive = options.recursive;
    made.never_replace = options.never_replace;
    return made;
}

inline floop_watch_tree_options plain(const watch_tree_options &options) noexcept
{
    floop_watch_tree_options made{};
    made.skip = options.skip.get();
    made.quiet_ms = options.quiet.ms();
    made.longest_wait_ms = options.longest_wait.ms();
    made.may_be_missing = options.may_be_missing;
    return made;
}

} // namespace detail

inline promise<bytes> read_file(floop *loop, const text_arg &path, const abort_signal &signal = {})
{
    return detail::promise_of<bytes>(floop_read_file, loop, path.get(), signal.get());
}

/* `fn` takes a floop_chunk. It may return a promise, for which the next chunk waits. */
template <class Fn>
promise<std::uint64_t> read_chunks(floop *loop, const text_arg &path, std::size_t chunk_size, Fn fn,
                                   const abort_signal &signal = {}, name called = name::here())
{
    floop_chunk_fn *run = [](floop *, const floop_chunk *chunk, void *data) {
        return detail::answer_and_hold<void, Fn>(data, *chunk);
    };
    return detail::promise_from<std::uint64_t>(loop, fn, [&](void *data) {
        return floop_read_chunks_named(loop, path.get(), chunk_size, called.get(), run, data,
                                       signal);
    });
}

inline promise<> write_file(floop *loop, const text_arg &path, std::string_view contents,
                            const abort_signal &signal = {})
{
    return detail::promise_of<void>(floop_write_file, loop, path.get(), contents.data(),
                                    contents.size(), signal.get());
}

inline promise<> write_file(floop *loop, const text_arg &path, const shared_bytes &contents,
                            const abort_signal &signal = {})
{
    return detail::promise_of<void>(floop_write_file_shared, loop, path.get(),
                                    contents.view().data(), contents.view().size(),
                                    contents.owner(), signal.get());
}

inline promise<> append_file(floop *loop, const text_arg &path, std::string_view contents,
                             const abort_signal &signal = {})
{
    return detail::promise_of<void>(floop_append_file, loop, path.get(), contents.data(),
                                    contents.size(), signal.get());
}

inline promise<stream> open_file_stream(floop *loop, const text_arg &path,
                                        const file_stream_options &options = {},
                                        const abort_signal &signal = {})
{
    const floop_file_stream_options plain = detail::plain(options);
    return detail::promise_of<stream>(floop_open_file_stream, loop, path.get(), &plain,
                                      signal.get());
}

inline promise<> make_directory(floop *loop, const text_arg &path,
                                const directory_options &options = {},
                                const abort_signal &signal = {})
{
    const floop_directory_options plain = detail::plain(options);
    return detail::promise_of<void>(floop_make_directory, loop, path.get(), &plain, signal.get());
}

inline promise<> remove(floop *loop, const text_arg &path, const remove_options &options = {},
                        const abort_signal &signal = {})
{
    const floop_remove_options plain = detail::plain(options);
    return detail::promise_of<void>(floop_remove, loop, path.get(), &plain, signal.get());
}

inline promise<> rename(floop *loop, const text_arg &from, const text_arg &to,
                        const rename_options &options = {}, const abort_signal &signal = {})
{
    const floop_rename_options plain = detail::plain(options);
    return detail::promise_of<void>(floop_rename, loop, from.get(), to.get(), &plain, signal.get());
}

inline promise<> copy(floop *loop, const text_arg &from, const text_arg &to,
                      const copy_options &options = {}, const abort_signal &signal = {})
{
    const floop_copy_options plain = detail::plain(options);
    return detail::promise_of<void>(floop_copy, loop, from.get(), to.get(), &plain, signal.get());
}

/* floop_stat. Some C libraries make a macro of the name `stat`. */
inline promise<held<floop_file_info>> file_info(floop *loop, const text_arg &path,
                                                const abort_signal &signal = {})
{
    return detail::promise_of<held<floop_file_info>>(floop_stat, loop, path.get(), signal.get());
}

inline promise<std::vector<std::string>> list_directory(floop *loop, const text_arg &path,
                                                        const abort_signal &signal = {})
{
    return detail::promise_of<std::vector<std::string>>(floop_list_directory, loop, path.get(),
                                                        signal.get());
}

/* The detail of "change" is a `const floop_change *`. */
inline source watch_tree(floop *loop, const text_arg &path, const watch_tree_options &options = {})
{
    const floop_watch_tree_options plain = detail::plain(options);
    return {loop, checked(floop_watch_tree(loop, path.get(), &plain))};
}

inline source watch_file(floop *loop, const text_arg &path)
{
    return {loop, checked(floop_watch_file(loop, path.get()))};
}

} // namespace frameloop

#endif
