#pragma once

#include "providers/http_model.h"
#include "providers/local_server.h"
#include "providers/recorded_model.h"
#include "store/key_ring.h"

namespace mendbench::ui {

class Session;

/// The models that the user has set up, and which one is chosen. They belong to the user's settings, never to a
/// workspace.
class Models final : public QObject {
    Q_OBJECT

public:
    using ModelPtr = std::shared_ptr<repair::Model>;

    Models(Session& session, bool useKeychain);

    const std::vector<providers::Endpoint>& endpoints() const { return m_endpoints; }
    /// Reports a failure to store them.
    void setEndpoints(std::vector<providers::Endpoint> endpoints);
    const providers::Endpoint* find(const std::string& label) const;
    store::KeyRing& keys() { return m_keys; }

    /// Null for Manual, or while an example's recording is chosen.
    const providers::Endpoint* chosen() const { return m_useRecording ? nullptr : find(m_chosen); }
    /// An empty label chooses Manual.
    void choose(const std::string& label);

    const std::shared_ptr<providers::RecordedModel>& recording() const { return m_recording; }
    bool usesRecording() const { return m_useRecording; }
    /// Offers a recording and chooses it; null withdraws it.
    void setRecording(std::shared_ptr<providers::RecordedModel> recording);

    /// Finds the key or starts the server, then gives the model, unless `receiver` is gone by then.
    void acquire(const providers::Endpoint& endpoint, QObject* receiver, const std::function<void(ModelPtr)>& ready);
    /// The same for several labels; one that is empty or unknown gives null.
    void acquireAll(const std::vector<std::string>& labels, QObject* receiver,
                    const std::function<void(std::vector<ModelPtr>)>& ready, std::vector<ModelPtr> found = {});

signals:
    void changed();

private:
    struct Client {
        providers::Endpoint endpoint;
        std::string key;
        ModelPtr model;
    };

    ModelPtr localModel(const providers::Endpoint& endpoint);

    Session& m_session;
    store::KeyRing m_keys;
    std::vector<providers::Endpoint> m_endpoints;
    std::string m_chosen;
    std::shared_ptr<providers::RecordedModel> m_recording;
    bool m_useRecording = false;
    /// Kept by label, so that connections and servers are reused.
    std::map<std::string, Client> m_clients;
    std::map<std::string, std::unique_ptr<providers::LocalServer>> m_servers;
};

} // namespace mendbench::ui
