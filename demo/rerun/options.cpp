#include "options.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <getopt.h>
#include <optional>
#include <string_view>
#include <unistd.h>

namespace {

constexpr const char *usage =
    "usage: floop-rerun [OPTION...] [FOLDER] [-- COMMAND...]\n"
    "Runs COMMAND in the current folder, and again after each save in FOLDER, and shows its\n"
    "output. FOLDER is . by default, and COMMAND is git status, or ls -lt if FOLDER has no .git.\n"
    "R reruns, S stops, C copies the output and Q quits.\n"
    "\n"
    "  --skip PATTERN  do not watch these, such as '*.log' or /build; may be repeated\n"
    "  --delay MS      saves that are closer together than this make one run; default 150\n"
    "  --help          show this\n";

[[noreturn]] void refuse(const std::string &why)
{
    std::fprintf(stderr, "floop-rerun: %s\n", why.c_str());
    std::exit(2);
}

int parse_delay(std::string_view text)
{
    int ms = -1;
    const char *end = text.data() + text.size();
    if (std::from_chars(text.data(), end, ms).ptr != end || ms < 0 || ms > 60000)
        refuse("--delay takes a whole number from 0 to 60000, not '" + std::string(text) + "'");
    return ms;
}

std::vector<std::string> default_command(const std::string &folder)
{
    if (access((folder + "/.git").c_str(), F_OK) == 0)
        return {"git", "-C", folder, "-c", "color.status=always", "status"};
    return {"ls", "-lt", folder};
}

} // namespace

options parse_options(int argc, char **argv)
{
    static const std::array<option, 4> flags = {{
        {"skip", required_argument, nullptr, 's'},
        {"delay", required_argument, nullptr, 'd'},
        {"help", no_argument, nullptr, 'h'},
        {},
    }};
    /* After the "-" below, getopt_long returns this for a plain argument, and stops at "--". */
    constexpr int plain_argument = 1;

    options chosen;
    std::optional<std::string> folder;
    for (int flag; (flag = getopt_long(argc, argv, "-h", flags.data(), nullptr)) != -1;) {
        switch (flag) {
        case 's':
            chosen.skip.emplace_back(optarg);
            break;
        case 'd':
            chosen.delay_ms = parse_delay(optarg);
            break;
        case plain_argument:
            if (folder)
                refuse("unexpected argument '" + std::string(optarg) +
                       "'; put -- before a command");
            folder = optarg;
            break;
        case 'h':
            std::fputs(usage, stdout);
            std::exit(std::fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
        default:
            refuse("try --help");
        }
    }
    chosen.folder = folder.value_or(chosen.folder);
    if (access((chosen.folder + "/").c_str(), F_OK) != 0)
        refuse("there is no folder '" + chosen.folder + "'");
    chosen.command.assign(argv + optind, argv + argc);
    if (chosen.command.empty())
        chosen.command = default_command(chosen.folder);
    return chosen;
}
