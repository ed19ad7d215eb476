/* The add-on's C++ header, and an exception from a listener of the C API. */
#ifdef FOR_SDL3
#define SDL_ENABLE_OLD_NAMES
#include <frameloop/sdl3.hpp>
#else
#include <frameloop/sdl.hpp>
#endif

#include "../cpp/kit.hpp"

extern "C" {
#include "sdl_kit.h"
}

CPP_TEST(lambdas_and_promises_hear_events_until_the_attachment_ends)
{
    start_sdl();
    {
        const fl::sdl_attachment window(loop, open_renderer("keys"));
        window.listen(SDL_KEYDOWN, [](const SDL_Event &event) { note("%c", event.key.KEYCODE); });
        window.listen_once(SDL_KEYDOWN, logs("once"));
        window.listen(SDL_QUIT, logs("unheard"));
        const auto event = window.next_event(SDL_KEYDOWN);
        push_key('a', nullptr);
        assert_int_equal(loop.run_until(event)->key.KEYCODE, 'a');
        push_key('b', nullptr);
        assert_int_equal(loop.run_until(window.next_key()), 'b');
    }
    loop.run();
    assert_log("a once ~once b ~unheard");
}

CPP_TEST(a_lambda_presents_and_may_detach_its_window)
{
    start_sdl();
    std::optional<fl::sdl_attachment> window;
    window.emplace(loop, open_window("present"), [&, held = witness("present")](bool paces) {
        window.reset();
        note("%s=%d", held.name(), paces);
    });
    loop.request_animation_frame([&] { window->skip_present(); });
    loop.run();
    assert_log("");
    loop.run_until(loop.next_frame());
    assert_log("present=1 ~present");
}

CPP_TEST(an_attachment_may_outlive_its_loop)
{
    start_sdl();
    const fl::sdl_attachment window(loop, open_renderer("late"));
    destroy_loop();
    assert_throws(window.listen(SDL_QUIT, logs("late")), "ESTALE");
    assert_log("~late");
}

CPP_TEST(another_loop_takes_over_after_an_exception_from_a_c_listener)
{
    start_sdl();
    need_pushed_text();
    for (int round = 0; round < 2; round++) {
        loop = use_loop(nullptr);
        floop_sdl_event_fn *leave = [](floop *, const SDL_Event *event, void *) {
            throw level_error(event->drop.DROPPED);
        };
        floop_sdl_listen(attach(loop, nullptr), SDL_DROPFILE, leave, nullptr);
        assert_true(queue_drop("cave.map"));
        assert_throws(floop_run(loop), "level_error:cave.map");
    }
}
