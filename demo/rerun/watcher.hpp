/* Watches the folder, and reruns the command after each burst of saves. */
#ifndef RERUN_WATCHER_HPP
#define RERUN_WATCHER_HPP

#include "options.hpp"
#include "runner.hpp"

class watcher {
public:
    /* Starts the first run once it can hear every save. Throws if it cannot watch. */
    watcher(fl::loop_ref loop, const options &chosen, runner &runs, std::function<void()> changed);

    void forget_own_files();

    const watch_state &state() const { return state_; }

private:
    using paths = std::set<std::string>;

    void hear(const floop_change &change);
    fl::promise<> judge(paths burst);
    fl::promise<paths> drop_what_git_ignores(paths burst) const;
    fl::promise<bool> has_changed_outside_run(std::string path) const;
    bool repeats_itself();
    void set_problem(std::string problem);

    const fl::loop_ref loop_;
    const std::string folder_;
    const int delay_ms_;
    runner &runs_;
    const std::function<void()> changed_;

    watch_state state_;
    bool is_folder_gone_ = false;
    paths burst_;
    double burst_began_ = 0;
    paths edited_;          /* These have changed between runs, so a person edits them. */
    double echo_age_s_ = 0; /* How old the last run was when a change during it was heard. */
    int echoes_ = 0;        /* How many runs in a row had such a change at about that age. */
    fl::scoped_id burst_end_;
    fl::scoped<fl::source> tree_;
};

#endif
