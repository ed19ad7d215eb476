#include "device.h"

#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "narrate.h"

static struct {
    int fd;
    floop_id watch;
    void (*fn)(floop *loop);
} device;

static void become_ready(floop *loop, void *data)
{
    eventfd_write(device.fd, 1);
}

static void on_io(floop *loop, int fd, unsigned events, void *data)
{
    floop_cancel(loop, device.watch);
    close(fd);
    device.fn(loop);
}

void when_device_is_ready(floop *loop, double ms, void (*fn)(floop *loop))
{
    device.fn = fn;
    device.fd = eventfd(0, EFD_CLOEXEC);
    if (device.fd < 0) {
        give_up(loop, strerror(errno));
        return;
    }
    device.watch = floop_watch(loop, device.fd, FLOOP_READABLE, on_io, NULL);
    if (ms > 0)
        floop_set_timeout(loop, become_ready, ms, NULL);
    else
        become_ready(loop, NULL);
}
