/* Reruns a command after each save in a folder, and shows its output in a window. */
#include <csignal>

#include "imgui_window.hpp"
#include "runner.hpp"
#include "view.hpp"
#include "watcher.hpp"

namespace {

class tool {
public:
    tool(fl::loop_ref loop, const options &chosen)
        : loop_(loop), quit_(loop), runner_(loop, chosen.command, [this] { window_.redraw(); }),
          watcher_(loop, chosen, runner_, [this] { window_.redraw(); }),
          window_(loop, ("Rerun " + chosen.command[0]).c_str(), 900, 560,
                  [this] { obey(view_.draw(runner_.state(), watcher_.state())); }),
          view_(chosen)
    {
    }

    void run()
    {
        window_.sdl().listen(SDL_KEYDOWN, [this](const SDL_Event &event) { press(event.key); });
        window_.sdl().listen(SDL_QUIT, [this] { quit_.resolve(); });
        /* The command has a process group of its own, so the terminal's signals miss it. */
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
            loop_.on_os_signal(number, [quit = quit_] { quit.resolve(); });

        loop_.run_until(quit_.promise());
        loop_.run_until(runner_.close());
    }

private:
    void press(const SDL_KeyboardEvent &key)
    {
        if (key.repeat != 0)
            return;
        switch (key.keysym.sym) {
        case SDLK_r:
            return obey(request::RERUN);
        case SDLK_s:
            return obey(request::STOP);
        case SDLK_c:
            return obey(request::COPY);
        case SDLK_q:
            return quit_.resolve();
        }
    }

    void obey(request asked)
    {
        switch (asked) {
        case request::RERUN:
            return runner_.rerun("you asked");
        case request::STOP:
            return runner_.stop();
        case request::COPY:
            return ImGui::SetClipboardText(runner_.state().printed.text().c_str());
        case request::FORGET_OWN_FILES:
            return watcher_.forget_own_files();
        case request::NONE:
            return;
        }
    }

    const fl::loop_ref loop_;
    const fl::resolver<> quit_;
    runner runner_;
    watcher watcher_;
    imgui_window window_;
    view view_;
};

} // namespace

int main(int argc, char **argv)
{
    const options chosen = parse_options(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    /* To die of a closed standard output would leave the command running. */
    std::signal(SIGPIPE, SIG_IGN);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    try {
        const fl::loop loop;
        tool(loop, chosen).run();
    } catch (const std::exception &why) {
        std::fprintf(stderr, "floop-rerun: %s\n", why.what());
        return EXIT_FAILURE;
    }
}
