#include "store/key_ring.h"

#include "providers/endpoint.h"

#include <QTimer>

#include <qt6keychain/keychain.h>

namespace mendbench::store {
namespace {

template <typename Job>
Job* jobFor(const std::string& origin)
{
    auto* job = new Job("Mendbench"); // deletes itself
    job->setKey(QString::fromStdString(origin));
    job->setInsecureFallback(false);
    return job;
}

} // namespace

void KeyRing::find(const std::string& baseUrl, QObject* receiver, const std::function<void(const std::string&)>& found)
{
    const std::string origin = providers::originOf(baseUrl);
    if (m_keys.contains(origin) || !m_useKeychain)
        return QTimer::singleShot(0, receiver, [found, key = m_keys[origin]] { found(key); });
    auto* job = jobFor<QKeychain::ReadPasswordJob>(origin);
    connect(job, &QKeychain::Job::finished, this, [this, job, origin] {
        // A keychain that was locked may be open the next time.
        if (job->error() != QKeychain::AccessDeniedByUser && job->error() != QKeychain::AccessDenied)
            m_keys.try_emplace(origin, job->textData().toStdString());
    });
    connect(job, &QKeychain::Job::finished, receiver, [job, found] { found(job->textData().toStdString()); });
    job->start();
}

void KeyRing::set(const std::string& baseUrl, const std::string& key, QObject* receiver,
                  const std::function<void(bool)>& done)
{
    const std::string origin = providers::originOf(baseUrl);
    m_keys[origin] = key;
    if (!m_useKeychain)
        return QTimer::singleShot(0, receiver, [done] { done(false); });
    QKeychain::Job* job = nullptr;
    if (key.empty()) {
        job = jobFor<QKeychain::DeletePasswordJob>(origin);
    } else {
        auto* write = jobFor<QKeychain::WritePasswordJob>(origin);
        write->setTextData(QString::fromStdString(key));
        job = write;
    }
    connect(job, &QKeychain::Job::finished, receiver, [job, done] { done(job->error() == QKeychain::NoError); });
    job->start();
}

} // namespace mendbench::store
