#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace mendbench::ui {

/// Background work in which the latest wins. Work must hold copies of its input, never pointers into its owner. Declare
/// it after the members that its callbacks use: its destructor cancels the work and waits for it.
class LatestJob final {
public:
    /// What the work gets, on its own thread.
    struct Context {
        std::stop_token stop;
        /// Runs a function on the GUI thread, unless the job is stale by then.
        std::function<void(std::function<void()>)> post;

        /// For the engine's news: a callback for any thread that posts its text to `show`.
        std::function<void(const std::string&)> relay(std::function<void(const QString&)> show) const
        {
            return [post = post, show = std::move(show)](const std::string& text) {
                post([show, text] { show(QString::fromStdString(text)); });
            };
        }
    };

    /// Gets the message of an exception that ended the work.
    explicit LatestJob(std::function<void(const QString&)> failed)
        : m_failed(std::move(failed))
    {
        m_thread.setMaxThreadCount(1);
    }
    ~LatestJob()
    {
        cancel();
        m_thread.waitForDone();
    }

    /// `done` gets the result of `work` on the GUI thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        cancel();
        m_stop = {};
        m_running = true;
        const auto post = [this, number = m_number](std::function<void()> function) {
            QMetaObject::invokeMethod(
                &m_receiver,
                [this, number, function = std::move(function)] {
                    if (number == m_number)
                        function();
                },
                Qt::QueuedConnection);
        };
        m_thread.start([this, work = std::move(work), done = std::move(done),
                        context = Context{m_stop.get_token(), post}]() mutable {
            try {
                const auto result = std::make_shared<decltype(work(context))>(work(context));
                context.post([this, result, done] {
                    m_running = false;
                    done(std::move(*result));
                });
            } catch (const std::exception& error) {
                context.post([this, message = QString::fromUtf8(error.what())] {
                    m_running = false;
                    m_failed(message);
                });
            }
        });
    }

    bool running() const { return m_running; }
    /// Asks the work to end early; what it returns is still delivered.
    void requestStop() { m_stop.request_stop(); }
    void cancel()
    {
        m_stop.request_stop();
        m_thread.clear();
        m_running = false;
        ++m_number;
    }
    void wait() { m_thread.waitForDone(); }

private:
    std::function<void(const QString&)> m_failed;
    QObject m_receiver;
    QThreadPool m_thread;
    std::stop_source m_stop;
    unsigned m_number = 0;
    bool m_running = false;
};

} // namespace mendbench::ui
