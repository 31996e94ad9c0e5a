#include "providers/recorded_model.h"

#include "schema/problem.h"

namespace mendbench::providers {
namespace {

/// Examples that were saved by version 0.1.0 have errors without this note, and must still play.
std::string withoutOptionalKeyNotes(std::string prompt)
{
    for (size_t at = 0; (at = prompt.find(schema::optionalKeyNote, at)) != std::string::npos;)
        prompt.erase(at, schema::optionalKeyNote.size());
    return prompt;
}

} // namespace

const Recording* RecordedModel::find(const repair::Request& request) const
{
    const auto found = std::ranges::find_if(m_recordings, [&](const Recording& recording) {
        const std::string prompt =
            (recording.reply.constraint.empty() ? request.unconstrained() : request).transcript();
        return recording.attempt == request.attempt &&
               (recording.prompt == prompt || recording.prompt == withoutOptionalKeyNotes(prompt));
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
