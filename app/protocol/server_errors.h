#pragma once

#include "repair/model.h"
#include "json/tree.h"

namespace mendbench::protocol {

/// Why a call failed, and whether waiting could help.
struct ServerFault {
    /// What happened and how to put it right.
    std::string message;
    bool temporary = false;
    bool rateLimit = false;
    /// The prompt is too long for the context.
    bool overflow = false;
    /// The request might be taken without its constraint.
    bool mayBeConstraint = false;
    /// What the server asked for.
    std::optional<double> waitSeconds;
};

/// The error object of any known server's body, or else the body itself.
json::Json errorIn(std::string_view body);
/// The status that an error under HTTP 200 would have had on its own.
long impliedStatus(const std::string& body);
ServerFault explainStatus(long status, const std::string& body, std::string_view url);
/// The model's reply, if an error's body only says that the server would not pass it on. That is the model's failure,
/// so it counts as an attempt.
std::optional<repair::Reply> rejectedGeneration(std::string_view body);
/// The message in an error body of any known server, or else the start of the body.
std::string serverMessage(std::string_view body);

} // namespace mendbench::protocol
