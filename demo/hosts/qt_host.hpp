/* Drives a loop from Qt 6's event loop, with frames from a window. It needs no moc. */
#ifndef DEMO_QT_HOST_HPP
#define DEMO_QT_HOST_HPP

#include <memory>

#include <QEvent>
#include <QScreen>
#include <QWindow>

#include <frameloop/frameloop.h>

/* Destroy it before its loop and its window. */
class QtHost : public QObject {
public:
    QtHost(floop *loop, QWindow *window) : loop_(loop), window_(window) {}

    ~QtHost() override
    {
        floop_set_wake_callback(loop_, nullptr, nullptr);
        floop_set_frame_clock(loop_, nullptr, nullptr);
    }

    /* Returns 0, or an error code. */
    int start()
    {
        window_->installEventFilter(this);
        const int error = floop_set_wake_callback(loop_, wake, this);
        return error != 0 ? error : floop_set_frame_clock(loop_, on_frame_wanted, window_);
    }

    /* A dialog that blocks in one of the loop's callbacks would stop the loop. So this calls
     * `dialog` later, from Qt's event loop, and returns a borrowed promise for its number. */
    template <class Dialog> floop_promise *modal(Dialog dialog)
    {
        const std::shared_ptr<floop_promise> answer(floop_promise_create_lent(loop_),
                                                    floop_promise_release_lent);
        if (answer)
            post([answer, dialog] { floop_resolve(answer.get(), floop_number(dialog())); });
        return answer.get();
    }

private:
    floop *loop_;
    QWindow *window_;

    template <class Function> void post(Function function)
    {
        QMetaObject::invokeMethod(this, function, Qt::QueuedConnection);
    }

    /* This runs on any thread. */
    static void wake(void *data)
    {
        auto *host = static_cast<QtHost *>(data);
        host->post([host] { floop_dispatch(host->loop_, 4); });
    }

    static void on_frame_wanted(floop *loop, void *window)
    {
        static_cast<QWindow *>(window)->requestUpdate();
    }

    /* The event goes on to the window, so a widget is painted just after each frame. */
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (event->type() == QEvent::UpdateRequest)
            floop_frame_tick(loop_, -1, 1000 / window_->screen()->refreshRate());
        return false;
    }
};

#endif
