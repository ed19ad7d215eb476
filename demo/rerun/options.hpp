/* The command line. */
#ifndef RERUN_OPTIONS_HPP
#define RERUN_OPTIONS_HPP

#include <string>
#include <vector>

struct options {
    std::string folder = ".";
    std::vector<std::string> command;
    /* Vim makes a file named 4913 to find out whether it may write to a folder. */
    std::vector<std::string> skip = {
        ".git", ".hg",  ".svn",       ".*.sw?",      "*~",  ".#*",
        "#*#",  "4913", "*.kate-swp", "__pycache__", "*.o",
    };
    int delay_ms = 150;
};

/* Exits after --help, and after explaining a mistake. */
options parse_options(int argc, char **argv);

#endif
