/* GLib locks with futexes, which ThreadSanitizer cannot see. The linker sends Stirry's calls here,
 * where each tells it of just the ordering that GLib promises. */
#include <glib.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's and the sanitizer's names */
void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(name, ...)                    \
    extern __typeof__(name) __real_##name; \
    extern __typeof__(name) __wrap_##name; \
    __VA_ARGS__

WRAP(g_mutex_lock, void __wrap_g_mutex_lock(GMutex *mutex))
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(g_mutex_unlock, void __wrap_g_mutex_unlock(GMutex *mutex))
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(g_cond_wait, void __wrap_g_cond_wait(GCond *cond, GMutex *mutex))
{
    __tsan_release(mutex);
    __real_g_cond_wait(cond, mutex);
    __tsan_acquire(mutex);
}

WRAP(g_cond_wait_until, gboolean __wrap_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end))
{
    __tsan_release(mutex);
    const gboolean signalled = __real_g_cond_wait_until(cond, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

WRAP(g_async_queue_push, void __wrap_g_async_queue_push(GAsyncQueue *queue, void *data))
{
    __tsan_release(data);
    __real_g_async_queue_push(queue, data);
}

WRAP(g_async_queue_pop, void *__wrap_g_async_queue_pop(GAsyncQueue *queue))
{
    void *data = __real_g_async_queue_pop(queue);
    __tsan_acquire(data);
    return data;
}

/* The macro in front of it reads the location atomically, which acquires it. */
WRAP(g_once_init_enter, gboolean __wrap_g_once_init_enter(volatile void *location))
{
    const gboolean first = __real_g_once_init_enter(location);
    __tsan_acquire((void *)location);
    return first;
}

WRAP(g_once_init_leave, void __wrap_g_once_init_leave(volatile void *location, gsize result))
{
    __tsan_release((void *)location);
    __real_g_once_init_leave(location, result);
}

static _Thread_local GDestroyNotify owners_clear;

static void clear_box(void *box)
{
    __tsan_acquire(box);
    if (owners_clear)
        owners_clear(box);
}

WRAP(g_atomic_rc_box_release_full,
     void __wrap_g_atomic_rc_box_release_full(void *box, GDestroyNotify clear))
{
    owners_clear = clear;
    __tsan_release(box);
    __real_g_atomic_rc_box_release_full(box, clear_box);
}

/* So that freeing what another thread still uses counts as Stirry's doing, and not GLib's. */
WRAP(g_free, void __wrap_g_free(void *memory))
{
    free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */
