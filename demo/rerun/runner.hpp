/* Runs the command, one run at a time. */
#ifndef RERUN_RUNNER_HPP
#define RERUN_RUNNER_HPP

#include <functional>
#include <optional>

#include <frameloop/frameloop.hpp>

#include "state.hpp"

namespace fl = frameloop;

class runner {
public:
    /* `changed` is called whenever the state has changed. */
    runner(fl::loop_ref loop, fl::string_list command, std::function<void()> changed);

    /* Ends the run that is going, if there is one, and starts another once all of it has gone. */
    void rerun(std::string cause);
    void stop();

    /* Stops for good. The promise fulfils once no child is left. */
    fl::promise<> close();

    const run_state &state() const { return state_; }

private:
    fl::promise<> run_while_wanted();
    fl::promise<> run_once();
    void finish(phase result, const std::string &how);

    const fl::loop_ref loop_;
    const fl::string_list command_;
    const std::function<void()> changed_;

    run_state state_;
    std::optional<std::string> next_cause_;
    bool is_closed_ = false;
    fl::abort_controller stopper_;
    fl::promise<> runs_;
};

#endif
