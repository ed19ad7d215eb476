#include "runner.hpp"

#include <array>
#include <cstring>

namespace {

std::string describe(const floop_exit &exit)
{
    if (exit.signal_number == 0)
        return "Exit code " + std::to_string(exit.code);
    return "Signal " + std::to_string(exit.signal_number) + " (" + strsignal(exit.signal_number) +
           ")";
}

} // namespace

runner::runner(fl::loop_ref loop, fl::string_list command, std::function<void()> changed)
    : loop_(loop), command_(std::move(command)), changed_(std::move(changed)), stopper_(loop),
      runs_(fl::resolved(loop))
{
}

void runner::rerun(std::string cause)
{
    if (is_closed_)
        return;
    stop();
    next_cause_ = std::move(cause);
    if (!runs_.is_pending())
        runs_ = run_while_wanted();
}

void runner::stop()
{
    next_cause_.reset();
    if (state_.now != phase::RUNNING)
        return;
    state_.now = phase::STOPPING;
    state_.summary = "Stopping";
    stopper_.abort();
    changed_();
}

fl::promise<> runner::close()
{
    is_closed_ = true;
    stop();
    return runs_;
}

fl::promise<> runner::run_while_wanted()
{
    while (next_cause_)
        co_await run_once();
}

fl::promise<> runner::run_once()
{
    const int number = state_.number + 1;
    state_ = {};
    state_.number = number;
    state_.now = phase::RUNNING;
    state_.cause = *std::exchange(next_cause_, std::nullopt);
    state_.summary = "Running";
    state_.started = std::chrono::system_clock::now();
    std::printf("run %d: %s\n", state_.number, state_.cause.c_str());
    changed_();

    stopper_ = fl::abort_controller(loop_);
    const fl::process_options how{.input = FLOOP_STDIO_NULL,
                                  .output = FLOOP_STDIO_PIPE,
                                  .errors = FLOOP_STDIO_MERGE,
                                  .signal = stopper_.signal(),
                                  .kill_leftovers = true};
    try {
        const fl::child child = fl::spawn(loop_, command_, how);
        /* The pipe closes with this block, so nothing that comes late can reach the next run. */
        const fl::scoped<fl::stream> pipe = child.output;
        pipe->on<std::string_view>("data", [this](std::string_view data) {
            state_.printed.append(data);
            changed_();
        });
        const fl::held<floop_exit> exit = co_await child.exit;
        finish(exit->ok ? phase::PASSED : phase::FAILED, describe(*exit));
    } catch (const fl::error &why) {
        if (why.code() == FLOOP_EABORTED)
            finish(phase::STOPPED, "Stopped");
        else
            finish(phase::FAILED, why.what());
    }
}

void runner::finish(phase result, const std::string &how)
{
    state_.now = result;
    state_.ended = std::chrono::system_clock::now();
    const std::chrono::duration<double> taken = state_.ended - state_.started;
    const std::size_t lines = state_.printed.dropped() + state_.printed.size();
    std::array<char, 64> figures{};
    std::snprintf(figures.data(), figures.size(), ", %.2f s, %zu line%s", taken.count(), lines,
                  lines == 1 ? "" : "s");
    state_.summary = how + figures.data();
    std::printf("run %d: %s\n", state_.number, state_.summary.c_str());
    changed_();
}
