// Preloaded into tests under ThreadSanitizer, which cannot see the locks inside a Qt that was built without it. This
// tells it that a pool's task follows its start, and a queued call its posting. The symbols are those of Qt 6.4.

#include <QThreadPool>

#include <sanitizer/tsan_interface.h>

#include <cstdarg>
#include <dlfcn.h>
#include <sys/syscall.h>

// Other programs that a test starts get this library too, but not the sanitizer.
#pragma weak __tsan_acquire
#pragma weak __tsan_release

namespace {

template <typename Function>
Function* original(const char* symbol)
{
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

class OrderedCall final : public QtPrivate::QSlotObjectBase {
public:
    explicit OrderedCall(QSlotObjectBase* inner)
        : QSlotObjectBase(&dispatch)
        , m_inner(inner)
    {
        __tsan_release(this);
    }

private:
    static void dispatch(int operation, QSlotObjectBase* base, QObject* receiver, void** arguments, bool* /*equal*/)
    {
        auto* self = static_cast<OrderedCall*>(base);
        __tsan_acquire(self);
        if (operation == Call) {
            self->m_inner->call(receiver, arguments);
        } else if (operation == Destroy) {
            self->m_inner->destroyIfLastRef();
            delete self;
        }
    }

    QSlotObjectBase* m_inner;
};

} // namespace

void QThreadPool::start(std::function<void()> functionToRun, int priority)
{
    const auto task = std::make_shared<std::function<void()>>(std::move(functionToRun));
    std::function<void()> ordered = [task, this] {
        __tsan_acquire(task.get());
        __tsan_acquire(this); // each pool here has one thread, so its tasks follow each other
        std::exchange(*task, nullptr)();
        __tsan_release(this);
    };
    __tsan_release(task.get());
    original<void(QThreadPool*, std::function<void()>, int)>("_ZN11QThreadPool5startESt8functionIFvvEEi")(
        this, std::move(ordered), priority);
}

bool QThreadPool::waitForDone(int msecs)
{
    const bool done = original<bool(QThreadPool*, int)>("_ZN11QThreadPool11waitForDoneEi")(this, msecs);
    __tsan_acquire(this);
    return done;
}

bool QMetaObject::invokeMethodImpl(QObject* object, QtPrivate::QSlotObjectBase* slot, Qt::ConnectionType type,
                                   void* ret)
{
    return original<bool(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv")(
        object, new OrderedCall(slot), type, ret);
}

/// Hides pidfd from QProcess, which then uses fork() rather than a bare clone() that the sanitizer cannot follow.
extern "C" [[gnu::visibility("default")]] long syscall(long number, ...) noexcept
{
    constexpr long byPidfd = 3;
    std::array<long, 6> given{};
    va_list list;
    va_start(list, number);
    for (long& argument : given)
        argument = va_arg(list, long);
    va_end(list);
    if (number == SYS_waitid && given[0] == byPidfd) {
        errno = EINVAL;
        return -1;
    }
    return original<long(long, ...)>("syscall")(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}
