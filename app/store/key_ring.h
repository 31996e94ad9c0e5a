#pragma once

#include <QObject>

#include <functional>
#include <map>

namespace mendbench::store {

/// Keys by the server that they were set for, in the system keychain or, where there is none, in memory only.
/// Use it on the main thread; answers come through the event loop, and not at all once `receiver` is gone.
class KeyRing final : public QObject {
public:
    explicit KeyRing(bool useKeychain = true)
        : m_useKeychain(useKeychain)
    {
    }

    /// Gives an empty key if there is none.
    void find(const std::string& baseUrl, QObject* receiver, const std::function<void(const std::string&)>& found);
    /// An empty key forgets the old one. `done` learns whether the keychain took it.
    void set(const std::string& baseUrl, const std::string& key, QObject* receiver,
             const std::function<void(bool)>& done);

private:
    bool m_useKeychain;
    std::map<std::string, std::string> m_keys;
};

} // namespace mendbench::store
