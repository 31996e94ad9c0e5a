#include "providers/recorded_model.h"

namespace mendbench::providers {

const Recording* RecordedModel::find(const repair::Request& request) const
{
    const auto found = std::ranges::find_if(m_recordings, [&](const Recording& recording) {
        return recording.attempt == request.attempt && recording.prompt == request.transcript();
    });
    return found == m_recordings.end() ? nullptr : &*found;
}

repair::Reply RecordedModel::complete(const repair::Request& request, const repair::Listener& /*listener*/,
                                      const std::stop_token& /*stop*/)
{
    const Recording* recording = find(request);
    return recording
               ? recording->reply
               : repair::Reply::failure(
                     "this prompt differs from the recorded one, so no recorded reply answers it; choose a live model");
}

} // namespace mendbench::providers
