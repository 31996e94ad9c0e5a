#include "providers/local_server.h"

#include "providers/http_model.h"
#include "runner/parallel.h"
#include "system/platform.h"

#include <QFileInfo>
#include <QStandardPaths>
#include <QUuid>

namespace mendbench::providers {

using namespace std::chrono_literals;

class LocalServer::Client final : public repair::Model {
public:
    Client(const Endpoint& endpoint, const std::string& key)
        : m_model(endpoint, key)
    {
    }

    std::string name() const override { return m_model.name(); }
    std::string fingerprint(const repair::Request& request) const override { return m_model.fingerprint(request); }

    repair::Reply complete(const repair::Request& request, const repair::Listener& listener,
                           const std::stop_token& stop) override
    {
        std::unique_lock lock(m_mutex);
        if (m_state == State::Loading && listener.notice)
            listener.notice("Waiting for the local model to load");
        if (!m_settled.wait(lock, stop, [this] { return m_state != State::Loading && !m_busy; }))
            return {.ending = repair::Ending::Stopped};
        if (m_state == State::Failed)
            return repair::Reply::failure(m_failure);
        m_busy = true;
        lock.unlock();
        repair::Reply reply = m_model.complete(request, listener, stop);
        lock.lock();
        m_busy = false;
        m_settled.notify_all();
        return reply;
    }

    void settle(State state, const QString& failure)
    {
        const std::scoped_lock lock(m_mutex);
        m_state = state;
        m_failure = failure.toStdString();
        m_settled.notify_all();
    }

private:
    HttpModel m_model;
    std::mutex m_mutex;
    std::condition_variable_any m_settled;
    State m_state = State::Loading;
    /// Calls wait their turn here, where their time-out does not run.
    bool m_busy = false;
    std::string m_failure;
};

LocalServer::LocalServer(Endpoint endpoint, QObject* parent)
    : QObject(parent)
    , m_endpoint(std::move(endpoint))
{
    start();
}

LocalServer::~LocalServer()
{
    m_client->settle(State::Failed, tr("the local model was stopped"));
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

std::shared_ptr<repair::Model> LocalServer::model() const
{
    return m_client;
}

void LocalServer::setState(State state, const QString& status)
{
    m_state = state;
    m_status = status;
    m_client->settle(state, status);
    if (state != State::Loading) {
        m_poller.request_stop();
        m_logTimer.stop();
    }
    emit changed();
}

void LocalServer::readLog()
{
    const QStringList lines = QString::fromUtf8(m_log.readAll()).replace('\r', '\n').split('\n', Qt::SkipEmptyParts);
    if (const QStringList errors = lines.filter("error", Qt::CaseInsensitive);
        !errors.isEmpty() && m_lastError.isEmpty())
        m_lastError = errors.first().left(300);
    if (m_state == State::Loading && !lines.isEmpty())
        setState(State::Loading, lines.last().left(300));
}

void LocalServer::start()
{
    const QString source = QString::fromStdString(m_endpoint.localModel);
    const bool isFile = source.endsWith(".gguf", Qt::CaseInsensitive) || QFileInfo::exists(source);
    const QString name = isFile ? QFileInfo(source).completeBaseName() : source;
    const QString port = QString::number(system::freeLoopbackPort());
    // A key keeps other users and web pages on this machine from using the server.
    const QString key = QUuid::createUuid().toString(QUuid::Id128);
    Endpoint served = m_endpoint;
    served.baseUrl = "http://127.0.0.1:" + port.toStdString();
    served.model = name.toStdString();
    m_client = std::make_shared<Client>(served, key.toStdString());

    const QString program = QStandardPaths::findExecutable("llama-server");
    if (program.isEmpty()) {
        return setState(State::Failed,
                        tr("llama-server is not on the PATH. Install llama.cpp from "
                           "github.com/ggml-org/llama.cpp/releases and start Mendbench again, or use Ollama"));
    }
    if (isFile && !QFileInfo(source).isFile())
        return setState(State::Failed, tr("there is no model file at %1").arg(source));

    if (m_log.open())
        m_process.setStandardOutputFile(m_log.fileName());
    connect(&m_logTimer, &QTimer::timeout, this, &LocalServer::readLog);
    m_logTimer.start(200ms);
    connect(&m_process, &QProcess::finished, this, [this] {
        readLog();
        setState(State::Failed, tr("llama-server stopped: %1").arg(m_lastError.isEmpty() ? m_status : m_lastError));
    });
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            setState(State::Failed, tr("llama-server could not start: %1").arg(m_process.errorString()));
    });
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LLAMA_API_KEY", key);
    m_process.setProcessEnvironment(environment);
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    system::tieToThisProcess(m_process);
    // With one slot, each call has the whole context.
    m_process.start(program, {isFile ? "-m" : "-hf", source, "--alias", name, "--host", "127.0.0.1", "--port", port,
                              "-c", QString::number(m_endpoint.context.value_or(8192)), "-np", "1"});

    m_poller = std::jthread([this, health = HttpRequest{served.baseUrl + "/health"}](const std::stop_token& stop) {
        HttpClient client;
        while (!client.send(health, stop).succeeded()) {
            if (!runner::sleepUntil(std::chrono::steady_clock::now() + 100ms, stop))
                return;
        }
        QMetaObject::invokeMethod(this, [this] {
            if (m_state == State::Loading)
                setState(State::Ready, {});
        });
    });
}

} // namespace mendbench::providers
