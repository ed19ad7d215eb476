#include "watcher.hpp"

#include <cmath>

namespace {

/* A folder that never comes to rest must not put a run off for ever. */
constexpr double longest_burst_ms = 2000;
constexpr std::chrono::seconds coarsest_file_clock(2);
constexpr int most_echoes = 3;

std::string describe(const std::set<std::string> &saved)
{
    const std::string others = " and " + std::to_string(saved.size() - 1) + " more";
    return *saved.begin() + (saved.size() > 1 ? others : "") + " changed";
}

} // namespace

watcher::watcher(fl::loop_ref loop, const options &chosen, runner &runs,
                 std::function<void()> changed)
    : loop_(loop), folder_(chosen.folder), delay_ms_(chosen.delay_ms), runs_(runs),
      changed_(std::move(changed))
{
    tree_ = fl::watch_tree(loop, folder_, {.skip = chosen.skip, .quiet = 50});
    tree_->on("ready", [this] { runs_.rerun("first run"); });
    tree_->on<const floop_change *>("change", [this](const floop_change *it) { hear(*it); });
    tree_->on("unreadable", [this](const fl::event &it) { set_problem(it.error().what()); });
    tree_->on("error", [this](const fl::event &it) {
        set_problem(std::string("No longer watching: ") + it.error().what());
    });
}

void watcher::forget_own_files()
{
    state_.own_files.clear();
    echoes_ = 0;
    changed_();
}

void watcher::hear(const floop_change &change)
{
    const bool is_the_folder = *change.relative == '\0';
    if (is_the_folder) {
        is_folder_gone_ = change.kind == FLOOP_CHANGE_REMOVED;
        set_problem(is_folder_gone_ ? folder_ + " has gone. Waiting for it to come back." : "");
    } else if (change.is_directory) {
        return; /* Each file in it is reported too. */
    }

    if (burst_.empty())
        burst_began_ = loop_.now();
    burst_.insert(is_the_folder ? "." : change.relative);
    if (loop_.now() - burst_began_ < longest_burst_ms)
        burst_end_ = loop_.set_timeout([this] { judge(std::exchange(burst_, {})); }, delay_ms_);
}

/* The system does not say who has changed a file, so this has to guess which changes are the
 * command's own. Without that, a command that writes into the folder would rerun itself for ever.
 */
fl::promise<> watcher::judge(paths burst)
{
    const paths changes = co_await drop_what_git_ignores(std::move(burst));
    const run_state &run = runs_.state();
    paths saved;
    paths doubtful;
    for (const std::string &path : changes) {
        if (co_await has_changed_outside_run(path)) {
            saved.insert(path);
            edited_.insert(path);
            state_.own_files.erase(path);
        } else if (!run.is_going() && !edited_.contains(path)) {
            /* It was written in the run's last moments, as a build's product is. */
            state_.own_files.insert(path);
        } else if (!state_.own_files.contains(path)) {
            doubtful.insert(path);
        }
    }

    if (!saved.empty())
        echoes_ = 0;
    else if (!doubtful.empty() && repeats_itself())
        state_.own_files.merge(doubtful);
    saved.merge(doubtful);
    if (!saved.empty() && !is_folder_gone_)
        runs_.rerun(describe(saved));
    else if (!changes.empty())
        changed_();
}

fl::promise<watcher::paths> watcher::drop_what_git_ignores(paths burst) const
{
    std::string names = std::string(".") + '\0';
    for (const std::string &path : burst)
        names += "./" + path + '\0';
    const fl::process_options how{.directory = folder_, .input_bytes = std::move(names)};
    const fl::string_list command = {"git", "check-ignore", "-z", "--stdin"};
    const auto answer = co_await fl::run_command(loop_, command, how).settled();
    if (!answer)
        co_return burst; /* Git need not be installed. */

    const fl::held<floop_exit> git = answer.value();
    const char *end = git->output + git->output_size;
    for (const char *name = git->output; name < end; name += std::strlen(name) + 1) {
        if (std::string_view(name) == ".")
            break; /* Git ignores the whole folder, and yet the user wants it watched. */
        burst.erase(name + std::strlen("./"));
    }
    co_return burst;
}

/* A change is heard late, so only the file's own time tells whether a run was going then. */
fl::promise<bool> watcher::has_changed_outside_run(std::string path) const
{
    const run_state &run = runs_.state();
    if (run.is_going())
        co_return false;
    const auto started = run.started - coarsest_file_clock;
    const auto ended = run.ended;
    const std::string file = folder_ + "/" + path;
    const auto info = co_await fl::file_info(loop_, file).settled();
    if (!info)
        co_return !state_.own_files.contains(path); /* A removed file has no time. */
    /* Unlike the time of modification, this is renewed by `mv` and `cp -p`. */
    const std::chrono::duration<double, std::milli> changed(info.value()->changed);
    co_return changed < started.time_since_epoch() || ended.time_since_epoch() < changed;
}

/* A command writes at about the same point in every run, and a person does not. */
bool watcher::repeats_itself()
{
    const std::chrono::duration<double> age =
        std::chrono::system_clock::now() - runs_.state().started;
    const bool is_echo = std::abs(age.count() - echo_age_s_) < 0.25 + 0.15 * echo_age_s_;
    echo_age_s_ = age.count();
    echoes_ = is_echo ? echoes_ + 1 : 1;
    return echoes_ > most_echoes;
}

void watcher::set_problem(std::string problem)
{
    state_.problem = std::move(problem);
    if (!state_.problem.empty())
        std::puts(state_.problem.c_str());
    changed_();
}
