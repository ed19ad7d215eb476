/* <frameloop/sdl.h> for C++17. Link frameloop-sdl2, or include <frameloop/sdl3.hpp> instead. */
#ifndef FRAMELOOP_SDL_HPP
#define FRAMELOOP_SDL_HPP

#include <frameloop/frameloop.hpp>
#include <frameloop/sdl.h>

namespace frameloop {

/* The two SDLs' classes must not share their symbols. */
#if SDL_MAJOR_VERSION == 2
inline namespace for_sdl2 {
#else
inline namespace for_sdl3 {
#endif

/* A window's attachment to a loop. Destroying it detaches, so do that before the window goes. */
class sdl_attachment {
public:
    sdl_attachment(floop *loop, SDL_Renderer *renderer) : loop_(loop)
    {
        attach(options_for(renderer));
    }
    sdl_attachment(floop *loop, SDL_Window *window) : loop_(loop) { attach(options_for(window)); }

    /* `shown` is a renderer or a window. `present` shows the frame, as SDL_GL_SwapWindow does. It
     * takes a bool, which is true if this window should wait for vsync. */
    template <class Shown, class Fn>
    sdl_attachment(floop *loop, Shown *shown, Fn present) : loop_(loop)
    {
        floop_sdl_options options = options_for(shown);
        /* Each call holds the closure, since `present` may detach its own window. */
        options.present = [](floop *owner, SDL_Window *, bool paces, void *data) {
            const auto hold = detail::hold<Fn>(data);
            detail::callback<Fn, bool>::run(owner, paces, data);
        };
        detail::add_data(loop, present, [&](void *data) {
            options.data = data;
            attach(options);
            return floop_sdl_id(get());
        });
    }

    /* `fn` takes a `const SDL_Event &`. */
    template <class Fn> id listen(Uint32 event_type, Fn fn, name called = name::here()) const
    {
        return detail::add_callback<const SDL_Event *>(
            loop_.get(), fn, [&](floop_sdl_event_fn *c_fn, void *data) {
                return floop_sdl_listen_named(get(), event_type, called.get(), c_fn, data);
            });
    }

    template <class Fn> id listen_once(Uint32 event_type, Fn fn, name called = name::here()) const
    {
        return detail::add_callback<const SDL_Event *>(
            loop_.get(), fn, [&](floop_sdl_event_fn *c_fn, void *data) {
                return floop_sdl_listen_once_named(get(), event_type, called.get(), c_fn, data);
            });
    }

    promise<held<SDL_Event>> next_event(Uint32 event_type, const abort_signal &signal = {}) const
    {
        return detail::promise_from<held<SDL_Event>>(
            loop_.get(), [&] { return floop_sdl_next_event(get(), event_type, signal); });
    }

    promise<SDL_Keycode> next_key(const abort_signal &signal = {}) const
    {
        return detail::promise_from<SDL_Keycode>(loop_.get(),
                                                 [&] { return floop_sdl_next_key(get(), signal); });
    }

    void skip_present() const { checked(floop_sdl_skip_present(get())); }

    floop_sdl *get() const noexcept { return owned_.get(); }

private:
    static void detach(floop_sdl *attached) noexcept { floop_sdl_detach(attached); }

    static floop_sdl_options options_for(SDL_Renderer *renderer) noexcept
    {
        floop_sdl_options options{};
        options.renderer = renderer;
        return options;
    }

    static floop_sdl_options options_for(SDL_Window *window) noexcept
    {
        floop_sdl_options options{};
        options.window = window;
        return options;
    }

    void attach(const floop_sdl_options &options)
    {
        owned_.reset(checked(floop_sdl_attach(loop_.get(), &options)));
    }

    detail::loop_link loop_;
    detail::owner<floop_sdl, detach> owned_;
};

} // namespace for_sdl2, for_sdl3

} // namespace frameloop

#endif
