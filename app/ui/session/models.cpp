#include "ui/session/models.h"

#include "store/folders.h"
#include "store/model_settings.h"
#include "ui/common/widgets.h"
#include "ui/session/session.h"

#include <QSettings>

namespace mendbench::ui {

using providers::Endpoint;
using providers::LocalServer;

Models::Models(Session& session, bool useKeychain)
    : m_session(session)
    , m_keys(useKeychain)
    , m_chosen(QSettings().value("model").toString().toStdString())
{
    m_session.attempt([this] { m_endpoints = store::loadEndpoints(store::settingsPath("models.json")); });
}

void Models::setEndpoints(std::vector<Endpoint> endpoints)
{
    m_endpoints = std::move(endpoints);
    std::erase_if(m_servers, [this](const auto& entry) {
        return !find(entry.first) || *find(entry.first) != entry.second->endpoint();
    });
    m_session.attempt([this] { store::saveEndpoints(store::settingsPath("models.json"), m_endpoints); });
    emit changed();
}

const Endpoint* Models::find(const std::string& label) const
{
    const auto found = std::ranges::find(m_endpoints, label, &Endpoint::label);
    return found == m_endpoints.end() ? nullptr : &*found;
}

void Models::choose(const std::string& label)
{
    m_chosen = label;
    m_useRecording = false;
    QSettings().setValue("model", toQString(label));
    emit changed();
}

void Models::setRecording(std::shared_ptr<providers::RecordedModel> recording)
{
    if (!recording && !m_recording)
        return;
    m_recording = std::move(recording);
    m_useRecording = m_recording != nullptr;
    emit changed();
}

Models::ModelPtr Models::localModel(const Endpoint& endpoint)
{
    auto& server = m_servers[endpoint.label];
    if (!server || server->endpoint() != endpoint || server->state() == LocalServer::State::Failed) {
        server = std::make_unique<LocalServer>(endpoint);
        connect(server.get(), &LocalServer::changed, this, [this, started = server.get()] {
            const QString name = toQString(started->endpoint().label);
            if (started->state() == LocalServer::State::Failed)
                m_session.report(started->status());
            else
                m_session.inform(started->state() == LocalServer::State::Ready
                                     ? QString()
                                     : tr("Loading %1: %2").arg(name, started->status()));
        });
    }
    return server->model();
}

void Models::acquire(const Endpoint& endpoint, QObject* receiver, const std::function<void(ModelPtr)>& ready)
{
    if (!endpoint.localModel.empty())
        return ready(localModel(endpoint));
    const auto withKey = [this, endpoint, ready](const std::string& stored) {
        const std::string key = stored.empty() ? keyFromEnvironment(endpoint) : stored;
        Client& client = m_clients[endpoint.label];
        if (!client.model || client.endpoint != endpoint || client.key != key)
            client = {endpoint, key, std::make_shared<providers::HttpModel>(endpoint, key)};
        ready(client.model);
    };
    if (endpoint.keyVariable.empty())
        m_keys.find(endpoint.baseUrl, receiver, withKey);
    else
        withKey({});
}

void Models::acquireAll(const std::vector<std::string>& labels, QObject* receiver,
                        const std::function<void(std::vector<ModelPtr>)>& ready, std::vector<ModelPtr> found)
{
    while (found.size() < labels.size() && !find(labels[found.size()]))
        found.emplace_back();
    if (found.size() == labels.size())
        return ready(std::move(found));
    acquire(*find(labels[found.size()]), receiver, [this, labels, receiver, ready, found](ModelPtr model) {
        std::vector<ModelPtr> more = found;
        more.push_back(std::move(model));
        acquireAll(labels, receiver, ready, std::move(more));
    });
}

} // namespace mendbench::ui
