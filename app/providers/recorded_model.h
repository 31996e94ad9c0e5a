#pragma once

#include "repair/model.h"

namespace mendbench::providers {

struct Recording {
    std::string prompt;
    repair::Reply reply;
    int attempt = 1;
};

/// Plays back replies, each only for the very prompt that it answered.
class RecordedModel final : public repair::Model {
public:
    RecordedModel(std::string name, std::vector<Recording> recordings)
        : m_name(std::move(name))
        , m_recordings(std::move(recordings))
    {
    }

    std::string name() const override { return m_name; }
    repair::Reply complete(const repair::Request& request, const repair::Listener& listener,
                           const std::stop_token& stop) override;
    bool answers(const repair::Request& request) const { return find(request) != nullptr; }

private:
    const Recording* find(const repair::Request& request) const;

    std::string m_name;
    std::vector<Recording> m_recordings;
};

} // namespace mendbench::providers
