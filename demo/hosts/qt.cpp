/* frameloop as the guest of Qt 6. A timer counts laps and a ball swings on animation frames, also
 * while a modal dialog is open. */
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <QApplication>
#include <QKeyEvent>
#include <QMessageBox>
#include <QPainter>

#include "qt_host.hpp"

static const char USAGE[] = "usage: floop-qt\n"
                            "Space starts and stops the laps. Q asks whether to quit.\n";
static const double LAP_MS = 250;
static const unsigned LAPS_BEFORE_ASKING = 6;

static struct {
    floop *loop;
    QtHost *host;
    QWidget *window;
    floop_id lap_timer;
    floop_id frame_request;
    unsigned laps;
    unsigned frames;
    double time;
} app;

/* This blocks until the user answers. */
static bool ask(const char *question)
{
    return QMessageBox::question(app.window, question, question, QMessageBox::Yes | QMessageBox::No,
                                 QMessageBox::Yes) == QMessageBox::Yes;
}

static void stop()
{
    floop_cancel(app.loop, app.lap_timer);
    floop_cancel(app.loop, app.frame_request);
    app.lap_timer = 0;
    puts("Stopped");
}

static floop_result offer_to_stop(floop *loop, void *data)
{
    const floop_result answer = floop_await(app.host->modal([] { return ask("Stop now?"); }));
    if (answer.error != 0)
        return answer;
    if (answer.number != 0)
        stop();
    else
        puts("Going on");
    return floop_nothing();
}

static void on_lap(floop *loop, void *data)
{
    printf("Lap %u, %u frames\n", ++app.laps, app.frames);
    if (app.laps == LAPS_BEFORE_ASKING)
        floop_async(loop, offer_to_stop, nullptr);
}

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    app.time += frame->delta;
    app.frames++;
    app.frame_request = floop_request_animation_frame(loop, on_frame, data);
}

static void start()
{
    app.laps = app.frames = 0;
    app.lap_timer = floop_set_interval(app.loop, on_lap, LAP_MS, nullptr);
    app.frame_request = floop_request_animation_frame(app.loop, on_frame, nullptr);
}

class Window : public QWidget {
    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->isAutoRepeat())
            return;
        /* Qt's own handlers may open a dialog directly, as long as it is outside floop_enter. */
        if (event->key() == Qt::Key_Q && ask("Quit?"))
            close();
        if (event->key() == Qt::Key_Space) {
            floop_enter(app.loop, "Space");
            if (app.lap_timer != 0)
                stop();
            else
                start();
            floop_leave(app.loop);
        }
    }

    void paintEvent(QPaintEvent *event) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(rect(), QColor(14, 17, 23));
        painter.setPen(QColor(230, 235, 240));
        painter.drawText(16, 26, QString("Lap %1. Space starts and stops; Q quits.").arg(app.laps));
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(70, 215, 150));
        const double x = width() * (0.5 + 0.4 * std::sin(app.time / 500));
        painter.drawEllipse(QPointF(x, height() - 40), 20, 20);
    }
};

static int run_host()
{
    QtHost host(app.loop, app.window->windowHandle());
    app.host = &host;
    const int error = host.start();
    const int status = error != 0 ? error : QApplication::exec();
    app.host = nullptr;
    return status;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--help") != 0) {
        fprintf(stderr, "floop-qt: unrecognized argument '%s'\n%s", argv[1], USAGE);
        return 2;
    }
    setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    fputs(USAGE, stdout);
    if (argc > 1)
        return EXIT_SUCCESS;

    const QApplication qt(argc, argv);
    Window window;
    window.setWindowTitle("frameloop in Qt");
    window.resize(560, 280);
    window.show(); /* A widget has no QWindow until it is shown. */
    app.window = &window;

    app.loop = floop_create(nullptr);
    const bool failed = app.loop == nullptr || run_host() < 0;
    if (failed)
        fprintf(stderr, "floop-qt: %s\n", floop_last_error_message());
    floop_destroy(app.loop);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
