#pragma once

#include "providers/endpoint.h"
#include "repair/model.h"

#include <QProcess>
#include <QTemporaryFile>
#include <QTimer>

#include <memory>
#include <thread>

namespace mendbench::providers {

/// Runs `llama-server` for one model on a free loopback port, and stops it when destroyed or when Mendbench dies.
class LocalServer final : public QObject {
    Q_OBJECT

public:
    enum class State { Loading, Ready, Failed };

    /// Starts at once; a failure shows in state().
    explicit LocalServer(Endpoint endpoint, QObject* parent = nullptr);
    ~LocalServer() override;

    State state() const { return m_state; }
    /// The server's latest line while it loads, or why it failed.
    QString status() const { return m_status; }
    const Endpoint& endpoint() const { return m_endpoint; }
    /// Calls made while the server loads wait for it. They fail once this object is gone.
    std::shared_ptr<repair::Model> model() const;

signals:
    void changed();

private:
    class Client;

    void start();
    void readLog();
    void setState(State state, const QString& status);

    Endpoint m_endpoint;
    State m_state = State::Loading;
    QString m_status;
    QString m_lastError;
    /// A file, not a pipe, so that the server never waits for an event loop to read it.
    QTemporaryFile m_log;
    QTimer m_logTimer;
    QProcess m_process;
    std::shared_ptr<Client> m_client;
    std::jthread m_poller;
};

} // namespace mendbench::providers
