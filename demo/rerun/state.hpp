/* All that the window shows. The runner and the watcher write it, and the view reads it. */
#ifndef RERUN_STATE_HPP
#define RERUN_STATE_HPP

#include <chrono>
#include <set>
#include <string>

#include "output.hpp"

enum class phase {
    RUNNING,
    STOPPING,
    STOPPED,
    PASSED,
    FAILED,
};

/* The latest run. */
struct run_state {
    int number = 0;
    phase now = phase::STOPPED;
    std::string cause;                          /* such as "main.c changed" */
    std::string summary = "Reading the folder"; /* such as "Exit code 2 after 0.31 s" */
    std::chrono::system_clock::time_point started, ended;
    output printed;

    bool is_going() const { return now == phase::RUNNING || now == phase::STOPPING; }
};

struct watch_state {
    std::string problem;
    std::set<std::string> own_files; /* The command writes these, so they start no run. */
};

#endif
