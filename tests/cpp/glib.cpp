/* <frameloop/glib.hpp>. */
#include <frameloop/glib.hpp>

#include "kit.hpp"

CPP_TEST(timers_run_during_a_modal_lambda)
{
    loop = use_loop(nullptr);
    fl::glib_attach(loop, {.budget = 2ms});
    bool has_rung = false;
    loop.set_timeout([&] { has_rung = true; }, 1);
    const auto answer = fl::glib_modal(loop, [&, held = witness("dialog")] {
        while (!has_rung)
            g_main_context_iteration(nullptr, TRUE);
        return "yes";
    });
    while (answer.is_pending())
        g_main_context_iteration(nullptr, TRUE);
    assert_text(answer.result().value(), "yes");
    assert_log("~dialog");
}

CPP_TEST(a_modal_lambda_outlasts_the_loop_that_it_destroys)
{
    fl::glib_modal(loop, [held = witness("dialog")] {
        destroy_loop();
        note("%s", held.name());
    });
    g_main_context_iteration(nullptr, TRUE);
    assert_log("dialog ~dialog");
}
