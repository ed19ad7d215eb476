/* The widgets. They show the state, and change nothing in it. */
#ifndef RERUN_VIEW_HPP
#define RERUN_VIEW_HPP

#include "options.hpp"
#include "state.hpp"

enum class request {
    NONE,
    RERUN,
    STOP,
    COPY,
    FORGET_OWN_FILES,
};

class view {
public:
    /* Sets ImGui's font and style, so make it before the first frame. */
    explicit view(const options &chosen);

    /* Returns what the user has clicked on. */
    request draw(const run_state &run, const watch_state &watch);

private:
    void draw_output(const run_state &run);

    std::string heading_;
    int shown_run_ = 0;
    std::size_t shown_dropped_ = 0;
};

#endif
